"""The story of a finished game, as its result screen and its highlight video tell it."""

from __future__ import annotations

from dataclasses import dataclass

from msgspec import Struct

from referee.events import LANDINGS, Kind, opponent
from session.opponent.opponents import COMPUTER
from session.reports.bests import Best, personal_bests
from session.reports.call_words import counted
from session.reports.review import GameDetails, game_details
from session.reports.shown import CallReport, MomentReport
from session.storage.history import MatchLine
from session.storage.store import Store

_IN_ONE_GO = 2.0  # seconds between two cards of a run
_PROPER_RUN = 3  # cards; a quick pair counts only in a game with nothing longer


class Fact(Struct, frozen=True):
    """``call`` is the moment to replay. ``seat`` is whose it is."""

    title: str
    value: str
    text: str
    seat: int | None = None
    call: int | None = None


class Ending(Struct, frozen=True):
    """``disputed_seat`` went out, if the players are to say whether that wins. ``uncounted_seat``
    lost, if points hang on how many cards they have left."""

    game: int
    players: tuple[str, str]
    winner_seat: int | None
    title: str
    margin: str
    match: str | None
    facts: list[Fact]
    bests: list[Best]
    moments: list[MomentReport]
    disputed_seat: int | None
    uncounted_seat: int | None


@dataclass(frozen=True)
class Run:
    plays: tuple[CallReport, ...]

    @property
    def seconds(self) -> float:
        return self.plays[-1].time - self.plays[0].time

    @property
    def slowness(self) -> tuple[bool, float]:
        """Sorts the fastest first."""
        return len(self.plays) < _PROPER_RUN, self.seconds / (len(self.plays) - 1)

    @property
    def words(self) -> str:
        return f"{len(self.plays)} cards in {self.seconds:.1f} s"


def standing_calls(game: GameDetails) -> list[CallReport]:
    return [call for call in game.calls if not call.withdrawn]


def fastest_run(game: GameDetails) -> Run | None:
    """One player's cards in one go, with the least time from each to the next."""
    runs: list[list[CallReport]] = [[]]
    for call in (call for call in standing_calls(game) if call.call in LANDINGS):
        last = runs[-1][-1] if runs[-1] else None
        if not (last and call.player == last.player and call.time - last.time <= _IN_ONE_GO):
            runs.append([])
        if call.call is Kind.PLAY and call.player:
            runs[-1].append(call)
        else:
            runs.append([])
    return min(
        (Run(tuple(run)) for run in runs if len(run) > 1),
        key=lambda run: run.slowness,
        default=None,
    )


def closest_finish(game: GameDetails) -> CallReport | None:
    """The race that was lost by least."""
    races = (call for call in standing_calls(game) if call.call is Kind.LATE and call.player)
    timed = [call for call in races if call.margin is not None]
    return min(timed, key=lambda call: call.margin or 0, default=None)


def title_of(game: GameDetails) -> str:
    if game.winner:
        return f"{game.winner} wins"
    if game.result is Kind.DISPUTED:
        return "Does the win stand?"
    return "Game abandoned" if game.result is Kind.ABANDON else "No winner"


def margin_of(game: GameDetails) -> str:
    if game.winner_seat is None or not game.moments:
        return game.verdict[0].removesuffix(f" {title_of(game)}")
    end = game.moments[-1]
    loser = opponent(game.winner_seat)
    if game.rule_settings.rounds:
        return f"Out of cards after {counted(game.moments[-1].round, 'round')}."
    if game.points:
        return f"By {counted(game.points, 'card')}."
    if end.left is None or end.fewest is None or not end.left[loser - 1]:
        return "The cards left could not be counted."
    fewest, most = end.fewest[loser - 1], end.left[loser - 1]
    if fewest == most or (game.against and loser == COMPUTER):
        return f"By {counted(most, 'card')}."
    return f"By {fewest} {'or' if most - fewest == 1 else 'to'} {most} cards."


def match_words(match: MatchLine) -> str | None:
    if match.form == "single":
        return None
    high, low = sorted(match.score, reverse=True)
    if match.winner:
        return f"{match.winner} takes the match, {high}–{low}"
    leader = match.players[match.score.index(high)]
    return f"All square at {high}–{low}" if high == low else f"{leader} leads {high}–{low}"


def _facts(game: GameDetails) -> list[Fact]:
    run, race, names = fastest_run(game), closest_finish(game), game.players
    facts = [Fact("Fastest run", "None", "Nobody played two cards in one go")]
    if run and (seat := run.plays[0].player):
        facts = [Fact("Fastest run", run.words, names[seat - 1], seat, run.plays[0].id)]
    if race and race.player:
        first = opponent(race.player)
        text = f"{names[first - 1]} got there first"
        facts.append(Fact("Closest photo finish", f"{race.margin:.2f} s", text, first, race.id))
    else:
        facts.append(Fact("Closest photo finish", "None", "No two cards raced for a pile"))
    reactions = [(own.best_reaction, n) for n, own in enumerate(game.figures) if own.best_reaction]
    if reactions:
        seconds, index = min(reactions)
        facts.append(Fact("Quickest reaction", f"{seconds:.2f} s", names[index], index + 1))
    return facts


def _uncounted_seat(game: GameDetails) -> int | None:
    doubtful = game.rule_settings.match == "points" and game.points is None
    return opponent(game.winner_seat) if game.winner_seat and doubtful else None


def ending(store: Store, game_id: int) -> Ending:
    game = game_details(store, game_id)
    with store.reading() as db:
        bests = personal_bests(db, game_id, game.players)
    return Ending(
        game.id,
        game.players,
        game.winner_seat,
        title_of(game),
        margin_of(game),
        match_words(game.match) if game.match.games[-1:] == [game.id] else None,
        _facts(game),
        bests,
        game.moments,
        next((call.player for call in standing_calls(game) if call.call is Kind.DISPUTED), None),
        _uncounted_seat(game),
    )
