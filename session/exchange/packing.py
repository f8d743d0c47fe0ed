"""Sessions inside a ZIP file, as archives and backups both hold them."""

from __future__ import annotations

import contextlib
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec

from referee.errors import InputError
from session.exchange.documents import Document, Header
from session.exchange.merging import Ids, add_document, adds_to_the_log, numbered, offshoot
from session.limits import ARCHIVE_LOG_BYTES
from session.storage import folders
from session.storage.database import PATIENCE
from session.storage.duplicates import same_file
from session.storage.schema import FORMAT
from session.storage.sessions import has_session
from session.storage.store import Store

DOCUMENT = "session.json"
MANIFEST = "backup.json"  # only a backup has one
_MOST_SWELLING = 3  # video and pictures are compressed already, so they unpack to about their size
_SLACK = 1_000_000  # bytes beyond that, for a short video of a still table
_CHUNK = 1 << 20  # bytes
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    KeyError,
    ValueError,
    EOFError,
    RuntimeError,
    OverflowError,
)

H = TypeVar("H", bound=Header)
Vacate = Callable[[str], None]  # asks whoever is refereeing that session to let go of it


@dataclass(frozen=True)
class Packed:
    """One session in an open ZIP file. ``members`` are its files, by their own names."""

    file: zipfile.ZipFile
    members: Mapping[str, zipfile.ZipInfo]

    def document(self) -> Document:
        return numbered(read_json(self.file, self.members[DOCUMENT], Document))

    def check(self) -> None:
        """zipfile never reads past a member's stated size, so the stated sizes can be trusted."""
        swelling = 0
        for name, member in self.members.items():
            if folders.VIDEO_NAME.fullmatch(name) or folders.PICTURE_NAME.fullmatch(name):
                swelling += member.file_size - _MOST_SWELLING * member.compress_size
            elif name != DOCUMENT:
                raise InputError(f"it holds {name[:60]!r}, which is no part of a session.")
        if swelling > _SLACK:
            raise InputError("it unpacks to far more than any video would.")


def pack(store: Store, document: Document, file: zipfile.ZipFile, within: str = "") -> None:
    folder = store.files_of(document.session)
    file.writestr(within + DOCUMENT, msgspec.json.encode(document), zipfile.ZIP_DEFLATED)
    videos = [folder / video.file for video in document.videos]
    for path in (*videos, *folders.files_named(folder, folders.PICTURE_NAME)):
        with contextlib.suppress(FileNotFoundError):  # the cap on video may act meanwhile
            file.write(path, within + path.name)


@contextlib.contextmanager
def opened(path: Path, name: str, what: str, verb: str) -> Iterator[zipfile.ZipFile]:
    """Whatever goes wrong is told of the file ``name``, a ``what`` that was to be ``verb``."""
    try:
        with zipfile.ZipFile(path) as file:
            # Other methods unpack without bound in one step.
            methods = {member.compress_type for member in file.infolist()}
            if methods - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
                raise InputError("it is packed in a way that speedref does not write.")
            yield file
    except InputError as error:
        raise InputError(f"{name} cannot be {verb}: {error}") from error
    except _DAMAGE as error:
        raise InputError(
            f"{name} is not a speedref {what}, or is damaged; make it again."
        ) from error
    except OSError as error:
        raise InputError(
            f"{name} cannot be {verb} ({error.strerror}); check the path and the free space."
        ) from error


def read_json(file: zipfile.ZipFile, member: zipfile.ZipInfo, kind: type[H]) -> H:
    if member.file_size > ARCHIVE_LOG_BYTES:
        raise InputError("it unpacks to more than the limits allow.")
    text = file.read(member)
    if msgspec.json.decode(text, type=Header).format > FORMAT:
        raise InputError("it was made by a newer speedref; upgrade this one.")
    return msgspec.json.decode(text, type=kind)


def read_through(file: zipfile.ZipFile, member: zipfile.ZipInfo) -> None:
    """Raises BadZipFile if the member fails its checksum."""
    with file.open(member) as content:
        while content.read(_CHUNK):
            pass


def brought_already(store: Store, document: Document) -> str | None:
    """Another session of this history that was made from the very same video."""
    with store.reading() as db:
        if has_session(db, document.session):
            return None
        return next(iter(same_file(db, document.as_session())), None)


def unpack(
    store: Store, packed: Packed, document: Document, ids: Mapping[int, Ids], vacate: Vacate
) -> list[str]:
    """Add whatever the history lacks of a session. Returns the sessions that gained by it."""
    with store.reading() as db:
        branch = offshoot(db, document)
    documents = [document]
    if branch:
        kept = store.files_of(document.session)
        own = [video for video in document.videos if not (kept / video.file).exists()]
        shared = [video for video in document.videos if video not in own]
        documents = [
            msgspec.structs.replace(document, videos=shared),
            msgspec.structs.replace(branch, videos=own),
        ]
    return [each.session for each in documents if _unpack(store, packed, each, ids, vacate)]


def _unpack(
    store: Store, packed: Packed, document: Document, ids: Mapping[int, Ids], vacate: Vacate
) -> bool:
    if not _is_news(store, packed, document):
        return False
    vacate(document.session)
    folder = store.files_of(document.session)
    lock = store.claim(document.session, PATIENCE)
    try:
        # Another import of the same session may have held the lock.
        if is_news := _is_news(store, packed, document):
            _add(store, packed, document, ids)
            folders.keep(folder)
    finally:
        lock.release()
        if folders.is_unsaved(folder):
            folders.remove_if_empty(folder)
    return is_news


def _is_news(store: Store, packed: Packed, document: Document) -> bool:
    with store.reading() as db:
        if adds_to_the_log(db, document):
            return True
    return any(map(folders.VIDEO_NAME.fullmatch, _lacking(store, packed, document)))


def _lacking(store: Store, packed: Packed, document: Document) -> list[str]:
    """A video that was still being recorded when we got it is shorter than theirs."""
    folder, videos = store.files_of(document.session), {video.file for video in document.videos}
    return [
        name
        for name, member in packed.members.items()
        if (name in videos and folders.size_of(folder / name) < member.file_size)
        or (folders.PICTURE_NAME.fullmatch(name) and not (folder / name).exists())
    ]


def _add(store: Store, packed: Packed, document: Document, ids: Mapping[int, Ids]) -> None:
    """Whole, or not at all: a failure removes only the files that this has made."""
    folder, names = store.files_of(document.session), _lacking(store, packed, document)
    if sum(packed.members[name].file_size for name in names) > shutil.disk_usage(folder).free:
        raise InputError("there is not enough free space for it.")
    with store.scratch("incoming") as scratch, contextlib.ExitStack() as undoing:
        for name in names:
            with packed.file.open(packed.members[name]) as old, (scratch / name).open("wb") as new:
                shutil.copyfileobj(old, new)
        with store.writing() as db:
            add_document(db, document, ids)
            for name in names:
                if not (folder / name).exists():
                    undoing.callback((folder / name).unlink, missing_ok=True)
                shutil.move(scratch / name, folder / name)
        undoing.pop_all()
