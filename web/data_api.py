"""Routes for the data folder as a whole: where it is, backing it up and restoring it."""

from __future__ import annotations

from datetime import date
from functools import partial

from flask import Response, request
from msgspec import Struct

from session.exchange.backups import Restored, restore_backup, write_backup
from session.exchange.uploads import Job, received
from session.limits import BACKUP_BYTES
from session.replaying import Saving, last_written
from session.storage.tidying import stray_videos
from session.table import commands
from web.context import parts, store
from web.files_api import FileQuery, UploadList, download, list_uploads, vacate
from web.routes import Routes, query

routes = Routes("data")


class DataFolder(Struct, frozen=True):
    """``stray_videos`` counts the recordings in it that the history does not know."""

    folder: str
    stray_videos: int


@routes.get("/data", phones=False)
def data_folder() -> DataFolder:
    return DataFolder(str(store().folder), len(stray_videos(store())))


@routes.post("/data/stray-videos")
def take_in_stray_videos() -> UploadList:
    settings = parts().live.table.setup.settings
    for path in stray_videos(store()):
        saving = Saving(store(), modified=last_written(path))
        job = Job(f"{path.parent.name} {path.name}", settings.rules, saving, None, settings.letters)
        with path.open("rb") as file:
            parts().uploads.add(file, job)
    return list_uploads()


@routes.get("/backup.zip", phones=False)
def backup() -> Response:
    return download(f"speedref-backup-{date.today()}.zip", partial(write_backup, store()))


@routes.post("/restore")
def restore() -> Restored:
    request.max_content_length = BACKUP_BYTES
    with received(store(), request.stream) as path:
        restored = restore_backup(store(), path, query(FileQuery).shown_name, vacate)
    parts().live.ask(commands.follow_history)
    return restored
