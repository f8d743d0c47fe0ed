"""Routes for files in and out: pictures, video, exports, uploads and archives."""

from __future__ import annotations

import contextlib
import io
from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path

from flask import Response, abort, request, send_file, send_from_directory
from msgspec import Struct

from referee.errors import InputError
from session.errors import Answer, NotFoundError
from session.exchange import archives
from session.exchange.results import results_csv
from session.exchange.uploads import Job, UploadStatus, received
from session.exchange.writing import whole_file
from session.limits import UPLOAD_BYTES
from session.names import clean_names
from session.recording.clips import write_clip
from session.replaying import Saving
from session.sightings_csv import format_sightings
from session.storage import history
from session.storage.amending import checked_date
from session.storage.head_starts import rules_for
from session.storage.sessions import read_log
from session.table import commands
from vision.videos import LEAST_SLOWED, MOST_SLOWED
from web.context import parts, store
from web.history_api import session_id
from web.requests import Id, SearchQuery
from web.routes import Routes, nothing, query

routes = Routes("files")


class FileQuery(Struct, frozen=True):
    name: str = ""
    player1: str | None = None
    player2: str | None = None
    slowed: float | None = None
    filmed: datetime | None = None
    modified: datetime | None = None
    answer: Answer | None = None

    def __post_init__(self) -> None:
        if self.slowed is not None and not LEAST_SLOWED <= self.slowed <= MOST_SLOWED:
            raise InputError(f"slowed must be a number from 1/{MOST_SLOWED} to {MOST_SLOWED}.")

    @property
    def shown_name(self) -> str:
        return "".join(filter(str.isprintable, self.name))[:200] or "The file"


class UploadList(Struct, frozen=True):
    items: list[UploadStatus]


class UploadQuery(Struct, frozen=True):
    id: Id | None = None


class Imported(Struct, frozen=True):
    session: str
    games: list[int]


def download(name: str, write: Callable[[Path], object]) -> Response:
    """Send a file that is written first, so that a failure is a message and not half a file."""
    with contextlib.ExitStack() as cleanup:
        path = cleanup.enter_context(store().scratch("outgoing")) / name
        with whole_file(path, "free some space and try again") as part:
            write(part)
        response = send_file(path, as_attachment=True, conditional=False)
        # With pass-through the server would close only the file, and the folder would be left.
        response.direct_passthrough = False
        response.call_on_close(cleanup.pop_all().close)
    return response


def vacate(session: str) -> None:
    """Something is to be added to a stored session, which may be the live one."""
    if parts().live.board.read().session == session:
        parts().live.ask(commands.leave_session, session)


def download_bytes(name: str, content: bytes) -> Response:
    return send_file(io.BytesIO(content), as_attachment=True, download_name=name)


@routes.get("/results.csv")
def results() -> Response:
    with store().reading() as db:
        text = results_csv(history.list_games(db, query(SearchQuery).search))
    # Without the byte-order mark, Excel misreads names that are not ASCII.
    return download_bytes("speedref-results.csv", text.encode("utf-8-sig"))


@routes.get("/sessions/<name>/pictures/<int:cause>")
def picture(name: str, cause: int) -> Response:
    """A page may ask before the live session is first stored, or after it has been discarded."""
    try:
        # Read whole, since a surer picture may replace it at any moment.
        jpeg = store().picture_of(session_id(name), cause).read_bytes()
    except (NotFoundError, FileNotFoundError):
        return nothing()
    return Response(jpeg, mimetype="image/jpeg")


@routes.get("/sessions/<name>/videos/<file>")
def video(name: str, file: str) -> Response:
    if not file.endswith(".mp4"):
        abort(404)
    return send_from_directory(store().files_of(session_id(name)), file)


@routes.get("/sessions/<name>/clips/<int:call>")
def clip(name: str, call: int) -> Response:
    session = session_id(name)
    return download(f"{session}-call-{call}.mp4", partial(write_clip, store(), session, call))


@routes.get("/sessions/<name>/sightings.csv")
def sightings(name: str) -> Response:
    session = session_id(name)
    with store().reading() as db:
        log = read_log(db, session)
        text = format_sightings(log.events, log.calls)
    return download_bytes(f"{session}.csv", text.encode())


@routes.get("/sessions/<name>/archive.zip")
def archive(name: str) -> Response:
    session = session_id(name)
    return download(f"{session}.zip", partial(archives.write_archive, store(), session))


@routes.post("/upload", phones=True)
def upload() -> UploadStatus:
    request.max_content_length = UPLOAD_BYTES
    sent = query(FileQuery)
    names = clean_names((sent.player1, sent.player2))
    settings = parts().live.table.setup.settings
    with store().reading() as db:
        rules = rules_for(db, names, settings)
    saving = Saving(
        store(),
        names,
        answer=sent.answer,
        filmed=sent.filmed and checked_date(sent.filmed),
        modified=sent.modified,
    )
    job = Job(sent.shown_name, rules, saving, sent.slowed, settings.letters)
    return parts().uploads.add(request.stream, job)


@routes.get("/uploads")
def list_uploads() -> UploadList:
    return UploadList(parts().uploads.statuses())


@routes.get("/upload")
def upload_status() -> UploadStatus:
    return (parts().uploads.statuses() or [UploadStatus("idle")])[-1]


@routes.delete("/upload", phones=True)
def cancel_upload() -> UploadStatus:
    parts().uploads.cancel(query(UploadQuery).id)
    return upload_status()


@routes.post("/import", phones=True)
def import_archive() -> Imported:
    request.max_content_length = UPLOAD_BYTES
    with received(store(), request.stream) as path:
        session = archives.import_archive(store(), path, query(FileQuery).shown_name, vacate)
    parts().live.refresh()
    with store().reading() as db:
        return Imported(session, [game.id for game in history.games_of_session(db, session)])
