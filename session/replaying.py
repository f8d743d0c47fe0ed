"""Refereeing a video file as fast as it can be read, and keeping its games if asked."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path

from referee.errors import InputError
from referee.referee import Referee
from referee.rules import Rules
from referee.summary import summarise_games
from session.errors import Answer, Choice
from session.names import NOBODY, Names
from session.pipeline.dating import plausible, tagged_date
from session.pipeline.refereeing import Refereeing
from session.storage import duplicates
from session.storage.bringing import DuplicateError, fill_in_names, keep_video
from session.storage.journal import Journal
from session.storage.matches import Lineup
from session.storage.sessions import Session, SessionKind
from session.storage.settings import load_settings
from session.storage.store import Store
from vision.frames import Frame
from vision.health import Loss
from vision.reading.letters import Letters
from vision.reading.networks import Networks
from vision.reading.signs import DeckLetters
from vision.table import TableWatcher
from vision.videos import Video

_BURST = 15_000_000  # px that are decoded at a time: 16 frames of 720p
_LONG_HIDDEN = 2.0  # seconds behind a fan, in all, in which plays are likely to have been missed


@dataclass(frozen=True)
class Saving:
    """Where a refereed video is to be kept, and who played. ``file`` is the video's own."""

    store: Store
    names: Names = NOBODY
    file: Path | None = None
    kind: SessionKind = SessionKind.VIDEO
    answer: Answer | None = None  # what to do if the history has it already
    filmed: datetime | None = None  # when it began, on a person's word
    modified: datetime | None = None  # when the file was last written, for want of a better date


@dataclass(frozen=True)
class Replayed:
    referee: Referee
    note: str | None  # anything wrong with the file or its recording
    session: str | None
    duplicate: bool = False  # ``session`` was in the history already, and nothing was added
    choices: tuple[Choice, ...] = ()  # what could be done with a duplicate instead


def replay_video(
    video: Video,
    networks: Networks,
    rules: Rules,
    progress: Callable[[float], None] = lambda seconds: None,
    saving: Saving | None = None,
    letters: Letters | None = None,
) -> Replayed:
    """Raises InputError if it shows no game. Its games are stored all at once, or not at all."""
    watcher = TableWatcher(networks, letters=DeckLetters(letters))
    if saving is None:
        refereeing = Refereeing(watcher, Referee(rules))
        return Replayed(refereeing.referee, _watch(video, refereeing, progress), None)
    session = Session.begin(saving.kind, Path(video.name).name, rules)
    session = replace(
        session, fingerprint=duplicates.fingerprint(saving.file) if saving.file else None
    )
    journal = Journal(saving.store, session, Lineup(saving.names))
    refereeing, note = Refereeing(watcher, journal), None
    try:
        if not _is_sure_to_be_refused(saving, session):
            refereeing.record(load_settings(saving.store), lossless=True)
        note = _watch(video, refereeing, progress)
        games = summarise_games(journal.referee.standing(), rules)
        if not games:
            reason = f"{video.name} shows cards but no play, so there is no game to keep."
            raise InputError(f"{reason} {note}" if note else reason)
        journal.session = replace(session, note=note, started=_began(saving, games[-1].start))
        keep_video(journal, saving.answer, is_dated=saving.filmed is not None)
    except DuplicateError as duplicate:
        fill_in_names(saving.store, duplicate.stored, saving.names)
        twin = duplicate.stored[0].session
        return Replayed(journal.referee, note, twin, True, tuple(duplicate.choices))
    finally:
        refereeing.close_video()
        journal.close()
    return Replayed(journal.referee, note, session.id)


def last_written(path: Path) -> datetime:
    return datetime.fromtimestamp(path.stat().st_mtime, UTC)


def _watch(video: Video, refereeing: Refereeing, progress: Callable[[float], None]) -> str | None:
    """Returns what was wrong with the file or its recording."""
    hidden = last = 0.0
    for frame in _in_bursts(video.frames()):
        refereeing.see(frame)
        if refereeing.watcher.loss is Loss.FAN:
            hidden += frame.time - last
        last = frame.time
        progress(frame.time)
    refereeing.finish()
    fan = _fan_note(hidden)
    if not refereeing.referee.calls:
        reason = f"{video.name} shows no cards in play"
        raise InputError(
            f"{reason}. {fan}"
            if fan
            else f"{reason}; film both centre piles, face up and well lit."
        )
    notes = [*video.warnings, fan, refereeing.filming and refereeing.filming.trouble]
    return " ".join(each for each in notes if each) or None


def _in_bursts(frames: Iterator[Frame]) -> Iterator[Frame]:
    """Decoding and seeing each push the other out of the processor's caches, so they take turns."""
    for first in frames:
        yield from [first, *islice(frames, _BURST // first.luma.size)]


def _fan_note(hidden: float) -> str | None:
    if hidden < _LONG_HIDDEN:
        return None
    return (
        f"Cards in a hand hid the piles for {hidden:.0f} s, and nothing was judged meanwhile. "
        "Film from higher up or from one side."
    )


def _is_sure_to_be_refused(saving: Saving, session: Session) -> bool:
    with saving.store.reading() as db:
        return saving.answer is None and bool(duplicates.same_file(db, session))


def _began(saving: Saving, last_game: float) -> datetime:
    """With no better date, its last game began as the file was written, which keeps their order."""
    lead = timedelta(seconds=last_game)
    latest = datetime.now(UTC) - lead
    if saving.kind is SessionKind.DEMO:
        return latest
    written = plausible(saving.modified)
    known = saving.filmed or (saving.file and tagged_date(saving.file))
    return min(known or (written - lead if written else latest), latest)
