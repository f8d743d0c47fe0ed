"""A report: one game that people corrected, with nothing that tells who they are or where."""

from __future__ import annotations

import zipfile
from collections.abc import Iterable
from dataclasses import dataclass, replace
from importlib import metadata
from pathlib import Path

import msgspec
from msgspec import Struct

from referee.events import LANDINGS, RESULTS, Action, Call, Command, Event, Kind, Pile, Sighting
from referee.rules import Rules
from referee.summary import in_order
from session.pipeline.refereeing import shifted
from session.recording.table_video import Stretch, write_table_video
from session.sightings_csv import format_sightings
from session.storage.entries import Log
from session.storage.games import find_game
from session.storage.sessions import find_session, read_log
from session.storage.store import Store
from session.storage.videos import videos_of
from vision.reading.networks import Networks

FORMAT = 1
FACTS, SIGHTINGS, VIDEO = "report.json", "sightings.csv", "table.mp4"
_BEFORE, _AFTER = 3.0, 6.0  # seconds of video around the game; a late win needs what follows it
_NOT_FIXES = (Action.PAUSE, Action.RESUME, Action.SPEED)


class Line(Struct, frozen=True):
    """A call. ``fixed`` means that a person's word was about it."""

    time: float
    call: Kind
    pile: Pile | None
    card: str | None
    player: int | None
    reason: str
    withdrawn: bool = False
    fixed: bool = False


class Said(Struct, frozen=True, omit_defaults=True):
    """One fix, and the call that it was about."""

    action: Action
    about: Line | None = None
    card: str | None = None
    pile: Pile | None = None
    player: int | None = None
    count: int | None = None


class Facts(Struct, frozen=True):
    """``called`` is every call ever made in the game. Times are on the video's clock."""

    format: int
    version: str
    rules: Rules
    called: list[Line]
    said: list[Said]
    against_computer: bool = False


@dataclass(frozen=True)
class Report:
    facts: Facts
    sightings: str  # as `judge` reads them, without the fixes
    stretch: Stretch


def gather(store: Store, game_id: int) -> Report:
    with store.reading() as db:
        game = find_game(db, game_id)
        session = find_session(db, game.session)
        log = read_log(db, session.id)
    zero, end = max(game.start - _BEFORE, 0), game.finish + _AFTER
    places = _places_of(log, game.number)
    fixes = _fixes_of(log, game.number, places)
    calls = in_order(call for call in log.made() if call.game == game.number)
    lines = {
        call.id: _line(call, zero, call.id in log.withdrawn, _is_fixed(call, fixes, log))
        for call in calls
    }
    seen = [log.events[place] for place in places if place not in fixes]
    facts = Facts(
        FORMAT,
        metadata.version("speedref"),
        replace(session.rules, name="reported"),  # house rules are often named after a family
        list(lines.values()),
        [_said(fix, lines.get(fix.call or 0)) for fix in fixes.values()],
        any(isinstance(event, Sighting) and event.virtual for event in seen),
    )
    stretch = Stretch(videos_of(store, session.id, zero, end), zero, end)
    return Report(facts, _as_sightings(seen, zero), stretch)


def contents(report: Report, has_video: bool) -> list[str]:
    """What it holds, for the person who is to save it."""
    facts, seconds = report.facts, report.stretch.end - report.stretch.start
    video = f"About {seconds:.0f} seconds of video, of the centre piles only"
    return [
        video if has_video else "No video, since none of the piles was kept",
        f"The cards that were seen, the {len(facts.called)} calls, and the rules",
        f"What you said: {', '.join(_in_words(each) for each in facts.said) or 'nothing yet'}",
        f"The version of speedref, {facts.version}",
    ]


def write_report(report: Report, networks: Networks, path: Path) -> None:
    """The video is made beside ``path`` first. No file in the ZIP has a date."""
    video = path.with_name(VIDEO)
    files = {
        FACTS: msgspec.json.format(msgspec.json.encode(report.facts)),
        SIGHTINGS: report.sightings.encode(),
    }
    if write_table_video(report.stretch, networks, video):
        files[VIDEO] = video.read_bytes()
        video.unlink()
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)


def _places_of(log: Log, game: int) -> range:
    later = (call.game for call in log.standing() if call.game > game)
    return range(game, min(later, default=len(log.events)))


def _fixes_of(log: Log, game: int, places: range) -> dict[int, Command]:
    """By their place in the log, which may be long after the game."""
    fixes = {}
    for place, event in enumerate(log.events):
        if isinstance(event, Command) and event.action not in _NOT_FIXES:
            about = log.calls.get(event.call or 0)
            if about.game == game if about else place in places:
                fixes[place] = event
    return fixes


def _is_fixed(call: Call, fixes: dict[int, Command], log: Log) -> bool:
    """Whether a fix made it, or was about it or its card."""
    named = [
        log.calls[fix.call]
        for fix in fixes.values()
        if fix.call in log.calls and fix.action not in (Action.ADD_CARD, Action.UNDO)
    ]
    kinds = next((each for each in (LANDINGS, RESULTS) if call.kind in each), {call.kind})
    return call.cause in fixes or any(
        each.cause == call.cause and each.kind in kinds for each in named
    )


def _line(call: Call, zero: float, withdrawn: bool, fixed: bool) -> Line:
    time, card = round(call.time - zero, 3), str(call.card) if call.card else None
    return Line(time, call.kind, call.pile, card, call.player, call.reason, withdrawn, fixed)


def _said(fix: Command, about: Line | None) -> Said:
    card = str(fix.card) if fix.card else None
    return Said(fix.action, about, card, fix.pile, fix.player, fix.count)


def _in_words(said: Said) -> str:
    return " ".join(filter(None, [said.action.replace("_", " "), said.card]))


def _as_sightings(events: Iterable[Event], zero: float) -> str:
    """A fix that was given during this game may be about an earlier one."""
    seen = (each for each in events if not isinstance(each, Command) or each.action in _NOT_FIXES)
    return format_sightings(shifted(each, -zero) for each in seen if each.time >= zero)
