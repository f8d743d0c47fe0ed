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
from referee.summary import in_order, summarise_games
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
    """For people, the standing calls as things happened, and each verdict. As JSON, every call in
    the order made."""
    if as_json:
        print_json(call_line(call, call.id in withdrawn) for call in calls)
        return
    names, standing = names or {}, in_order(call for call in calls if call.id not in withdrawn)
    for call in standing:
        print(f"{call.id:>4} {describe(call, names.get(call.game, NOBODY))}")
    games = summarise_games(standing, rules)
    for number, game in enumerate(games, 1):
        print(f"\nGame {number}: " + "\n  ".join(verdict(game, names.get(game.game, NOBODY))))
    if not games:
        lost = any(call.kind is Kind.LOST_TRACK for call in standing)
        what = "The cards made no game" if lost else "No card was played"
        print(f"\n{what}, so there is no result.")
