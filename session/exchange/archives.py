"""A session with its video and pictures as one ZIP file, for another computer."""

from __future__ import annotations

import zipfile
from pathlib import Path

from referee.errors import InputError
from session.exchange import packing
from session.exchange.documents import session_document
from session.limits import ARCHIVE_FILES, UPLOAD_BYTES
from session.storage.store import Store


def write_archive(store: Store, name: str, path: Path) -> None:
    with store.reading() as db:
        document = session_document(store, db, name)
    with zipfile.ZipFile(path, "w", strict_timestamps=False) as file:
        packing.pack(store, document, file)


def import_archive(
    store: Store, path: Path, name: str | None = None, vacate: packing.Vacate = lambda session: None
) -> str:
    """Add what the history lacks of an archive's session, and return the session's id."""
    with packing.opened(path, name or str(path), "archive", "imported") as file:
        members = {member.filename: member for member in file.infolist()}
        if packing.MANIFEST in members:
            raise InputError("it is a whole backup; restore it instead.")
        size = sum(member.file_size for member in members.values())
        if size > UPLOAD_BYTES or len(members) > ARCHIVE_FILES:
            raise InputError("it unpacks to more than the limits allow.")
        packed = packing.Packed(file, members)
        packed.check()
        document = packed.document()
        if twin := packing.brought_already(store, document):
            raise InputError(f"its video is already in this history, as session {twin}.")
        gained = packing.unpack(store, packed, document, {}, vacate)
        if not gained:
            raise InputError(f"session {document.session} is already in this history.")
        return gained[-1]
