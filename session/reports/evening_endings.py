"""All of an evening: its results, and the best moments that the camera saw."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec import Struct, structs

from session.reports.call_words import counted
from session.reports.endings import closest_finish, fastest_run
from session.reports.evenings import EveningReport, PairingLine, evening_report, pairing_line
from session.reports.review import GameDetails, game_details
from session.storage.evenings import StoredEvening
from session.storage.store import Store


class Highlight(Struct, frozen=True):
    title: str
    value: str
    text: str
    game: int


class EveningDetails(EveningReport, frozen=True, kw_only=True):
    """``results`` are in the order drawn. There are no ``highlights`` until it is finished."""

    results: list[PairingLine]
    highlights: list[Highlight]


def evening_details(
    store: Store, stored: StoredEvening, report: EveningReport | None = None
) -> EveningDetails:
    report = report or evening_report(stored)
    filmed = [game for games in stored.games.values() for game in games if not game.typed]
    games = [game_details(store, game.id) for game in filmed] if report.finished else []
    return EveningDetails(
        **structs.asdict(report),
        results=[pairing_line(stored, result) for result in stored.evening.results],
        highlights=[*_fastest_run(games), *_closest_finish(games), *_photo_finish(games)],
    )


def _fastest_run(games: list[GameDetails]) -> Iterator[Highlight]:
    if runs := [(run, game) for game in games if (run := fastest_run(game))]:
        run, game = min(runs, key=lambda each: each[0].slowness)
        name = game.players[(run.plays[0].player or 1) - 1]
        yield Highlight("Fastest run", run.words, name, game.id)


def _closest_finish(games: list[GameDetails]) -> Iterator[Highlight]:
    if counted_out := [game for game in games if game.points and game.winner_seat]:
        game = min(counted_out, key=lambda each: each.points or 0)
        text = f"{game.winner} beat {game.players[game.winner_seat == 1]}"
        yield Highlight("Closest finish", f"By {counted(game.points or 0, 'card')}", text, game.id)


def _photo_finish(games: list[GameDetails]) -> Iterator[Highlight]:
    if races := [(race, game) for game in games if (race := closest_finish(game))]:
        race, game = min(races, key=lambda each: each[0].margin or 0)
        text = f"{game.players[race.player == 1]} got there first"
        yield Highlight("Closest photo finish", f"{race.margin:.2f} s", text, game.id)
