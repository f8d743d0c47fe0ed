"""The sightings file that ``judge`` reads and ``export`` writes."""

from __future__ import annotations

import contextlib
import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from referee.cards import Card
from referee.errors import InputError
from referee.events import Action, Call, Command, Event, Kind, Origin, Pile, Sighting, Tick, View
from referee.referee import Referee
from referee.rules import Rules
from session.limits import SIGHTING_ROWS, TEXT_FILE_BYTES
from session.sightings_fixes import About, Fix
from session.text_files import read_text

_REQUIRED = ("time", "pile", "card")
_FLAGS = ("doubtful", "followed", "found", "revises")
_ORIGINS = ("from_1", "from_2", "from_side")
_CHANCES = ("landed", "read", *_ORIGINS)
_SEEN = (*_REQUIRED, "player", "origin", *_FLAGS, "seen_at", "frame", *_CHANCES, "virtual")
COLUMNS = (*_SEEN, "fix", "call", "call_time", "call_pile", "count", "last")
_ENDED = "ended"  # in the fix column: the recording stopped here, and its waiting calls settled
_HEADER_WITHIN = 30  # lines; room for a title and notes
_TIME = re.compile(
    r"(?:(?:(\d{1,3}):)?(\d{1,4}):)?((?:\d{1,7}(?:\.\d*)?|\.\d+)(?:e[-+]?0?\d)?) ?s?", re.ASCII
)
_YES, _NO = ("1", "true", "yes", "x"), ("", "0", "false", "no")

Row: TypeAlias = Sighting | Fix | Tick


def parse_time(text: str) -> float:
    """Seconds from ``62.5``, ``62,5``, ``1:02.5`` or ``0:01:02.5``."""
    match = _TIME.fullmatch(text.replace(",", "."))
    if not match or (match[2] and float(match[3]) >= 60):
        raise ValueError(f"{text[:20]!r} is not a time; write seconds like 62.5 or 1:02.5")
    return round(int(match[1] or 0) * 3600 + int(match[2] or 0) * 60 + float(match[3]), 6)


def _one_of(row: Mapping[str, str], column: str, choices: Iterable[str]) -> str:
    value, allowed = row.get(column, ""), list(choices)
    if value not in allowed:
        listed = ", ".join(choice or "blank" for choice in allowed)
        raise ValueError(f"{column} is {value[:20]!r}, but must be one of {listed}")
    return value


def _chance(row: Mapping[str, str], column: str) -> float | None:
    """From ``0.95``, ``0,95`` or ``95%``; None if the cell is blank."""
    if not (text := row.get(column, "")):
        return None
    with contextlib.suppress(ValueError):
        chance = float(text.replace(",", ".").removesuffix("%")) / (100 if "%" in text else 1)
        if 0 <= chance <= 1:
            return chance
    raise ValueError(f"{column} is {text[:20]!r}, but must be a chance from 0 to 1")


def _origins(row: Mapping[str, str]) -> tuple[float, float, float] | None:
    one, two, side = (_chance(row, column) for column in _ORIGINS)
    if one is None and two is None and side is None:
        return None
    if one is None or two is None or side is None:
        raise ValueError(f"{', '.join(_ORIGINS)} go together; fill in all three or none")
    return one, two, side


def _whole(row: Mapping[str, str], column: str) -> str:
    """A spreadsheet may have saved 1 as 1.0."""
    return row.get(column, "").removesuffix(".0").removesuffix(",0")


def _pile(row: Mapping[str, str], column: str) -> Pile | None:
    return Pile(row[column]) if _one_of(row, column, (*Pile, "")) else None


def _row(row: Mapping[str, str]) -> Row:
    action = _one_of(row, "fix", (*Action, _ENDED, ""))
    if action == _ENDED:
        return Tick(parse_time(row.get("time", "")), final=True)
    return _fix(row, Action(action)) if action else _sighting(row)


def _fix(row: Mapping[str, str], action: Action) -> Fix:
    player = _one_of({"player": _whole(row, "player")}, "player", ("1", "2", ""))
    count = _whole(row, "count")
    if count and not (count.isdecimal() and len(count) <= 3):
        raise ValueError(f"count is {count[:20]!r}, but must be a number of cards")
    command = Command(
        parse_time(row.get("time", "")),
        action,
        card=Card.parse(row["card"]) if row.get("card") else None,
        pile=_pile(row, "pile"),
        player=int(player) if player else None,
        count=int(count) if count else None,
        last=_one_of(row, "last", _YES + _NO) in _YES,
    )
    if not (kind := _one_of(row, "call", (*Kind, ""))):
        return Fix(command)
    return Fix(
        command, About(Kind(kind), parse_time(row.get("call_time", "")), _pile(row, "call_pile"))
    )


def _known_at(row: Row) -> float:
    return row.time if isinstance(row, Tick) else row.known_at


def _sighting(row: Mapping[str, str]) -> Sighting:
    shown = row.get("card", "")
    view = View(shown) if shown in set(View) - {View.CARD} else View.CARD
    player = _one_of({"player": _whole(row, "player")}, "player", ("1", "2", "side", ""))
    origin = Origin(_one_of(row, "origin", (*Origin, "")) or Origin.UNKNOWN)
    flags = {flag: _one_of(row, flag, _YES + _NO) in _YES for flag in (*_FLAGS, "virtual")}
    sighting = Sighting(
        parse_time(row.get("time", "")),
        Pile(_one_of(row, "pile", Pile)),
        view,
        Card.parse(shown) if view is View.CARD else None,
        int(player) if player.isdigit() else None,
        Origin.SIDE if player == "side" else origin,
        flags["doubtful"],
        flags["followed"],
        flags["found"],
        flags["revises"],
        landed=_chance(row, "landed"),
        read=_chance(row, "read"),
        origins=_origins(row),
        virtual=flags["virtual"],
    )
    seen_at, frame = (
        parse_time(row[key]) if row.get(key) else None for key in ("seen_at", "frame")
    )
    return replace(sighting, seen_at=seen_at, frame=frame)


def _cells(row: list[str]) -> list[str]:
    return [unicodedata.normalize("NFKC", cell).strip().lower() for cell in row]


def _find_header(lines: list[str]) -> tuple[int, str] | None:
    for number, line in enumerate(lines[:_HEADER_WITHIN]):
        for delimiter in ",;\t|":
            if set(_REQUIRED) <= {cell.strip('" ') for cell in _cells(line.split(delimiter))}:
                return number, delimiter
    return None


def parse_sightings(text: str, name: str) -> list[Row]:
    """Raises InputError, with the line number, at the first wrong row."""
    lines = text.split("\n")
    found = _find_header(lines)
    if found is None:
        raise InputError(
            f"{name} has no header row; it needs the columns time, pile, card and player."
        )
    skipped, delimiter = found
    reader = csv.reader(lines[skipped:], delimiter=delimiter, skipinitialspace=True)
    sightings: list[Row] = []
    try:
        header = _cells(next(reader))
        if twice := [column for column in COLUMNS if header.count(column) > 1]:
            raise ValueError(f"there are two columns called {twice[0]}")
        for cells in map(_cells, reader):
            if (
                not any(cells)
                or cells == header
                or (cells[0].startswith("#") and not any(cells[1:3]))
            ):
                continue
            if any(cells[len(header) :]):
                raise ValueError("the row has more values than the header; quote a decimal comma")
            sightings.append(_row(dict(zip(header, cells, strict=False))))
            if len(sightings) > 1 and _known_at(sightings[-1]) < _known_at(sightings[-2]):
                raise ValueError("the time is earlier than on the row above; sort the rows by time")
            if len(sightings) > SIGHTING_ROWS:
                raise ValueError(
                    f"the file is over the limit of {SIGHTING_ROWS:,} rows; split it up"
                )
    except (ValueError, csv.Error) as error:
        raise InputError(f"{name}, line {skipped + reader.line_num}: {error}.") from error
    if not sightings:
        raise InputError(f"{name} has a header but no sightings.")
    return sightings


def judge_file(path: Path, rules: Rules) -> Referee:
    """Referee a sightings file to its end, with the corrections that it carries."""
    rows = parse_sightings(read_text(path, TEXT_FILE_BYTES), str(path))
    referee = Referee(rules)
    keeps_time = any(isinstance(row, Sighting) and row.seen_at is not None for row in rows)
    for row in rows:
        if row.seen_at is None if isinstance(row, Sighting) else not keeps_time:
            referee.run_clock_to(_known_at(row))
        if isinstance(row, Fix):
            row.apply(referee)
        else:
            referee.feed(row)
    referee.feed(Tick(_known_at(rows[-1]), final=True))
    return referee


def format_sightings(events: Iterable[Event], calls: Mapping[int, Call] | None = None) -> str:
    """``calls`` are those that the log's commands are about, by id."""
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS, lineterminator="\n")
    writer.writeheader()
    writer.writerows(_written(events, calls or {}))
    return text.getvalue()


def _written(events: Iterable[Event], calls: Mapping[int, Call]) -> Iterator[dict[str, object]]:
    """Each logged tick is a row that repeats what the left pile shows."""
    view = View.CLEAR
    for event in events:
        if isinstance(event, Tick):
            repeated = _sighting_cells(Sighting(event.time, Pile.LEFT, view, seen_at=event.time))
            yield repeated | {"fix": _ENDED if event.final else ""}
        elif isinstance(event, Command):
            yield _fix_cells(event, calls.get(event.call or 0))
        else:
            unchanged = event.view is View.REACH or event.virtual or (event.revises and event.card)
            if event.pile is Pile.LEFT and not unchanged:
                view = event.view if event.view in (View.COVERED, View.LOST) else View.CLEAR
            yield _sighting_cells(event)


def _sighting_cells(row: Sighting) -> dict[str, object]:
    side = row.origin is Origin.SIDE
    return {
        "time": row.time,
        "pile": row.pile,
        "card": row.card or row.view,
        "player": "side" if side else row.player,
        "origin": "" if side or row.origin is Origin.UNKNOWN else row.origin,
        **{flag: "1" if getattr(row, flag) else "" for flag in (*_FLAGS, "virtual")},
        **{column: getattr(row, column) for column in ("seen_at", "frame", "landed", "read")},
        **dict(zip(_ORIGINS, row.origins or (), strict=False)),
    }


def _fix_cells(command: Command, call: Call | None) -> dict[str, object]:
    about = {"call": call.kind, "call_time": call.time, "call_pile": call.pile} if call else {}
    details = {name: getattr(command, name) for name in ("time", "pile", "card", "player", "count")}
    return {**details, **about, "fix": command.action, "last": "1" if command.last else ""}
