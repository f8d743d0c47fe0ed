"""Calls and results on the terminal. Everything goes through plain text, never markup."""

from __future__ import annotations

import json
import sys
from collections.abc import Collection, Iterable, Mapping, Sequence

import msgspec
from rich.console import Console
from rich.table import Table
from rich.text import Text

from referee.events import Call, Kind
from referee.rules import Rules
from referee.summary import summarise_games
from session.names import NOBODY, Names, seat_name
from session.reports.shown import call_line, clock, verdict
from vision.sources.addresses import without_secrets


def say(text: str) -> None:
    """A message for people, kept off standard output."""
    print(without_secrets(text), file=sys.stderr, flush=True)


def print_json(lines: Iterable[object]) -> None:
    for line in lines:
        print(json.dumps(msgspec.to_builtins(line)))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(*headings, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text("" if cell is None else str(cell)) for cell in row))
    # Into a pipe, no cell is cut short or wrapped.
    Console(width=None if sys.stdout.isatty() else 1000).print(table)


_SILENT = (Kind.PLAY, Kind.FLIP, Kind.UNSURE)  # nobody hears these, so a second thought is no news


def describe(call: Call, names: Names) -> str:
    who = seat_name(names, call.player) if call.player else ""
    what = f"{call.kind:<9}  {call.pile or '':<5}  {call.card or ''!s:<5}"
    return f"{clock(call.time):>7}  {what}  {who:<8}  {call.reason}"


def print_calls(
    calls: Collection[Call],
    withdrawn: Collection[int],
    rules: Rules,
    as_json: bool,
    names: Mapping[int, Names] | None = None,
) -> None:
    """Each call once, in the order made. For people, less clutter and each verdict."""
    if as_json:
        print_json(call_line(call, call.id in withdrawn) for call in calls)
        return
    names = names or {}
    for call in calls:
        if call.id in withdrawn and call.kind in _SILENT:
            continue
        mark = " (withdrawn)" if call.id in withdrawn else ""
        print(f"{call.id:>4} {describe(call, names.get(call.game, NOBODY))}{mark}")
    games = summarise_games((call for call in calls if call.id not in withdrawn), rules)
    for number, game in enumerate(games, 1):
        print(f"\nGame {number}: " + "\n  ".join(verdict(game, names.get(game.game, NOBODY))))
    if not games:
        print("\nNo card was played, so there is no result.")
