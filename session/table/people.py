"""Following two people through a change of the names at the table. Nothing is guessed."""

from __future__ import annotations

from dataclasses import dataclass

from session.names import Names, same_name
from session.storage import games, matches, players
from session.storage.database import Database
from session.storage.matches import Match


@dataclass(frozen=True)
class NameChange:
    """A seat has another name than before. ``seat`` is where the old name sat, from 0."""

    seat: int
    old: str | None
    new: str | None


@dataclass(frozen=True)
class Seating:
    swapped: bool
    changes: tuple[NameChange, ...]

    @classmethod
    def between(cls, old: Names, new: Names) -> Seating:
        """The seats were swapped if either name is now in the other one."""
        swapped = any(map(same_name, old, new[::-1]))
        pairs = enumerate(zip(old, new[::-1] if swapped else new, strict=True))
        return cls(swapped, tuple(NameChange(seat, a, b) for seat, (a, b) in pairs if a != b))


def may_be_somebody_else(
    db: Database, match: Match | None, swapped: bool, change: NameChange
) -> bool:
    """Not if only the letter case differs, or if a player who had no name is given one.

    ``swapped`` is how the two sat before the change, here and below.
    """
    if change.old is not None:
        return not same_name(change.old, change.new)
    # The seat of a player who was deleted is blank too, but their games are still their own.
    side = [_seat_in(game, swapped, change) for game in _games_of(db, match)]
    return any(side)


def rename(db: Database, match: Match | None, swapped: bool, change: NameChange) -> None:
    """The same person has a new name. If that is another player's, only this match moves."""
    if change.new is None:
        return
    old, new = (players.find_player(db, name) for name in (change.old, change.new))
    if old and new in (None, old):
        players.rename_player(db, old, change.new)
    elif match:
        person = players.player_id(db, change.new)
        for game in _games_of(db, match):
            one, two = game.players
            in_first_seat = change.seat ^ swapped ^ game.swapped == 0
            one, two = (person, two) if in_first_seat else (one, person)
            if one != two:
                games.seat_players(db, game, (one, two))
        matches.regroup(db, [match.id])


def _games_of(db: Database, match: Match | None) -> list[games.StoredGame]:
    return games.games_of_match(db, match.id) if match else []


def _seat_in(game: games.StoredGame, swapped: bool, change: NameChange) -> int | None:
    return game.players[change.seat ^ swapped ^ game.swapped]
