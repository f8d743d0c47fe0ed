"""Refereeing a video file as fast as it can be read, and keeping its games if asked."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from referee.errors import InputError
from referee.referee import Referee
from referee.rules import Rules
from referee.summary import summarise_games
from session.names import NOBODY, Names
from session.pipeline.refereeing import Refereeing
from session.storage import duplicates
from session.storage.games import games_in, name_players
from session.storage.journal import Journal
from session.storage.matches import Lineup
from session.storage.sessions import Session, SessionKind
from session.storage.settings import load_settings
from session.storage.store import Store
from vision.reading.networks import Networks
from vision.table import TableWatcher
from vision.videos import Video


@dataclass(frozen=True)
class Saving:
    """Where a refereed video is to be kept, and who played. ``file`` is the video's own."""

    store: Store
    names: Names = NOBODY
    file: Path | None = None
    kind: SessionKind = SessionKind.VIDEO


@dataclass(frozen=True)
class Replayed:
    referee: Referee
    note: str | None  # anything wrong with the file or its recording
    session: str | None
    duplicate: bool = False  # ``session`` was in the history already, and nothing was added


def replay_video(
    video: Video,
    networks: Networks,
    rules: Rules,
    progress: Callable[[float], None] = lambda seconds: None,
    saving: Saving | None = None,
) -> Replayed:
    """Raises InputError if it shows no game. Its games are stored all at once, or not at all."""
    if saving is None:
        refereeing = Refereeing(TableWatcher(networks), Referee(rules))
        return Replayed(refereeing.referee, _watch(video, refereeing, progress), None)
    session = replace(
        Session.begin(saving.kind, Path(video.name).name, rules), fingerprint=_fingerprint(saving)
    )
    with saving.store.reading() as db:
        twin = duplicates.same_file(db, session)
    journal = Journal(saving.store, session, Lineup(saving.names))
    refereeing = Refereeing(TableWatcher(networks), journal)
    try:
        if twin is None:
            refereeing.record(load_settings(saving.store), lossless=True)
        note = _watch(video, refereeing, progress)
        games = summarise_games(refereeing.referee.standing(), rules)
        if not games:
            raise InputError(f"{video.name} shows cards but no play, so there is no game to keep.")
        with saving.store.reading() as db:
            twin = twin or duplicates.same_play(
                db, session, games[0], refereeing.referee.standing()
            )
        if twin:
            _fill_in_names(saving, twin)
        else:
            journal.session = replace(session, note=note)
            journal.write()
    finally:
        refereeing.close_video()
        journal.close()
    return Replayed(refereeing.referee, note, twin or session.id, twin is not None)


def _watch(video: Video, refereeing: Refereeing, progress: Callable[[float], None]) -> str | None:
    """Returns what was wrong with the file or its recording."""
    for frame in video.frames():
        refereeing.see(frame)
        progress(frame.time)
    refereeing.finish()
    if not refereeing.referee.calls:
        raise InputError(
            f"{video.name} shows no cards in play; film both centre piles, face up and well lit."
        )
    notes = [*video.warnings, refereeing.filming and refereeing.filming.trouble]
    return " ".join(each for each in notes if each) or None


def _fingerprint(saving: Saving) -> str | None:
    if saving.file is None:
        return None
    with saving.file.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _fill_in_names(saving: Saving, session: str) -> None:
    """People often bring a video again because they left the names out the first time."""
    with saving.store.writing() as db:
        for game in games_in(db, session):
            if game.id and any(saving.names) and not any(game.players):
                name_players(db, game.id, saving.names)
