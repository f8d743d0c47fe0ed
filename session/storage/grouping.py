"""The one function that works out matches from games, whatever has changed."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from referee.matches import GameResult, match_score
from session.storage.players import Players

_ONE_EVENING = timedelta(hours=6)  # videos that were filmed further apart are not of one match


@dataclass(frozen=True)
class Length:
    form: str
    target: int


@dataclass(frozen=True)
class PlayedGame:
    """``match`` is where it stood so far. ``swapped`` says that side 0 sat as player 2."""

    id: int
    session: str
    match: int
    length: Length
    ended: bool  # somebody ended that match
    started: datetime
    players: Players
    swapped: bool
    winner: int | None  # a seat
    points: int | None

    @property
    def sides(self) -> Players:
        one, two = self.players
        return (two, one) if self.swapped else (one, two)

    @property
    def result(self) -> GameResult:
        return GameResult(self.winner and (self.winner - 1) ^ self.swapped, self.points)


@dataclass
class _Match:
    games: list[PlayedGame] = field(default_factory=list)
    sides: Players = (None, None)

    def add(self, game: PlayedGame) -> None:
        one, two = game.sides
        self.games.append(game)
        self.sides = self.sides[0] or one, self.sides[1] or two

    def seated(self, game: PlayedGame, filmed: bool) -> PlayedGame:
        """The seats follow the names. With none, the table knew of a swap, and a video did not."""
        for side, person in enumerate(self.sides):
            if person and person in game.players:
                return replace(game, swapped=game.players.index(person) != side)
        return replace(game, swapped=self.games[-1].swapped) if filmed else game

    def has_the_people_of(self, game: PlayedGame, filmed: bool) -> bool:
        """Somebody with no name may be anybody, but another video must have the very same names."""
        game = self.seated(game, filmed)
        if filmed and game.session != self.games[-1].session:
            return game.sides == self.sides
        pairs = zip(self.sides, game.sides, strict=True)
        return all(known is None or person in (None, known) for known, person in pairs)

    def goes_on_with(self, game: PlayedGame, filmed: bool) -> bool:
        last = self.games[-1]
        results = (each.result for each in self.games)
        is_won = match_score(last.length.form, last.length.target, results).winner is not None
        is_stale = filmed and game.started - last.started > _ONE_EVENING
        return game.length == last.length and not is_won and not is_stale


def group_into_matches(games: Iterable[PlayedGame], filmed: bool) -> list[list[PlayedGame]]:
    """Each game, in the order of play, carries on its players' last match if that is undecided."""
    matches: list[_Match] = []
    for game in games:
        last = next(
            (each for each in reversed(matches) if each.has_the_people_of(game, filmed)), None
        )
        if last and last.goes_on_with(game, filmed):
            last.add(last.seated(game, filmed))
        else:
            matches.append(_Match())
            matches[-1].add(replace(game, swapped=False) if filmed else game)
    return [match.games for match in matches]
