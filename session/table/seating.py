"""Following two people through a change of the names at the table."""

from __future__ import annotations

from dataclasses import dataclass

from session.names import Names, likeness
from session.storage import games, players
from session.storage.matches import Match
from session.storage.store import Database


@dataclass(frozen=True)
class NameChange:
    """One of the two has another name than before. ``seat`` is where they sat, from 0."""

    seat: int
    old: str | None
    new: str | None


@dataclass(frozen=True)
class Seating:
    swapped: bool
    changes: tuple[NameChange, ...]

    @classmethod
    def between(cls, old: Names, new: Names) -> Seating:
        """The likeliest reading: each name follows the one that it is most like."""
        straight, crossed = (sum(map(likeness, old, names)) for names in (new, new[::-1]))
        swapped = crossed > straight
        pairs = enumerate(zip(old, new[::-1] if swapped else new, strict=True))
        return cls(swapped, tuple(NameChange(seat, a, b) for seat, (a, b) in pairs if a != b))


def is_same_person(db: Database, match: Match | None, change: NameChange) -> bool:
    """Whether a name was only filled in or mended. Tim does not become Tom if both have played."""
    if change.old is None:
        return True
    if not likeness(change.old, change.new):
        return False
    old, new = (players.find_player(db, name) for name in (change.old, change.new))
    return new in (None, old) or not players.plays_outside(db, old, match.id if match else None)


def rename_in_match(db: Database, match: Match, swapped: bool, change: NameChange) -> None:
    """Give one side of a match its new name. ``swapped`` is how the two sat before the change."""
    old, new = (players.find_player(db, name) for name in (change.old, change.new))
    if old and new in (None, old) and change.new:
        players.rename_player(db, old, change.new)
    elif change.new:
        person = players.player_id(db, change.new)
        for game in games.games_of_match(db, match.id):
            seated = list(game.players)
            seated[change.seat ^ swapped ^ game.swapped] = person
            if seated[0] != seated[1]:
                games.seat_players(db, game, (seated[0], seated[1]))
