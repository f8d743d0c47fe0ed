"""The commands that move sessions and whole histories: export, import, backup and restore."""

from __future__ import annotations

import json
from collections.abc import Callable
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from referee.errors import InputError
from session.exchange import archives, backups
from session.exchange.documents import session_document
from session.exchange.writing import whole_file
from session.sightings_csv import format_sightings
from session.storage.games import count_games
from session.storage.sessions import find_session, read_log
from session.storage.store import Store
from speedref.options import DataDir, open_store
from speedref.printing import say
from vision.sources.paths import pasted_path


class Format(StrEnum):
    CSV = "csv"
    JSON = "json"
    ARCHIVE = "archive"
    CLIP = "clip"


def export(
    session: Annotated[str, typer.Argument(help="A session's id, or `last`.")],
    form: Annotated[
        Format,
        typer.Option(
            "--format", help="Sightings, the whole log, an archive with video, or one call."
        ),
    ] = Format.CSV,
    call: Annotated[
        int | None,
        typer.Option(help="For a clip: the call's number, as `replay SESSION` prints it."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The file to write; it must not exist.")
    ] = None,
    data_dir: DataDir = None,
) -> None:
    """Write a session as CSV, JSON or an archive, or a call as a clip."""
    if (form is Format.CLIP) != (call is not None):
        raise InputError("--format clip and --call go together.")
    with open_store(data_dir) as store:
        with store.reading() as db:
            session = find_session(db, session).id
        if call is not None:
            from session.recording.clips import write_clip  # only a clip needs the video libraries

            name = Path(f"{session}-call-{call}.mp4")
            _write(output or name, partial(write_clip, store, session, call))
        elif form is Format.ARCHIVE:
            _write(
                output or Path(f"{session}.zip"), partial(archives.write_archive, store, session)
            )
        elif output:
            _write(output, lambda path: path.write_text(_text(store, session, form), "utf-8"))
        else:
            print(_text(store, session, form), end="")


def import_archives(
    files: Annotated[list[Path], typer.Argument(metavar="ARCHIVE...")], data_dir: DataDir = None
) -> None:
    """Add sessions that `export --format archive` wrote."""
    failed = False
    with open_store(data_dir) as store:
        for file in files:
            try:
                print(f"Imported session {archives.import_archive(store, pasted_path(file))}.")
            except InputError as error:
                say(str(error))
                failed = True
    raise typer.Exit(1 if failed else 0)


def backup(
    file: Annotated[Path, typer.Argument(help="The file to write; it must not exist.")],
    data_dir: DataDir = None,
) -> None:
    """Write every game, video, player and setting to one file. Play may go on meanwhile."""
    with open_store(data_dir) as store:
        _write(file, partial(backups.write_backup, store))
        with store.reading() as db:
            say(f"Games in the backup: {count_games(db)}, from {store.folder}.")


def restore(file: Path, data_dir: DataDir = None) -> None:
    """Add what the history lacks from a file that `backup` wrote. Nothing is removed."""
    with open_store(data_dir) as store:
        restored = backups.restore_backup(store, pasted_path(file))
    print(f"Games in the backup: {restored.games}. Added to this history: {restored.added}.")


def _text(store: Store, session: str, form: Format) -> str:
    with store.reading() as db:
        if form is Format.JSON:
            return json.dumps(msgspec.to_builtins(session_document(store, db, session))) + "\n"
        log = read_log(db, session)
        return format_sightings(log.events, log.calls)


def _write(typed: Path, write: Callable[[Path], object]) -> None:
    output = pasted_path(typed)
    if output.exists():
        raise InputError(f"{output} exists already; choose another name.")
    with whole_file(output, "free some space, or choose another place") as part:
        write(part)
    say(f"Wrote {output}.")
