"""The small picture of a pile that is kept with each card."""

from __future__ import annotations

import contextlib

from session.storage.folders import HALF_WRITTEN_PICTURE
from session.storage.store import Store
from vision.frames import Frame, to_jpeg

_SIDE = 200  # px


def save_picture(store: Store, session: str, cause: int, pile: Frame) -> None:
    """A call stands without its picture, so a full disk is left for the journal to report."""
    path = store.picture_of(session, cause)
    part = path.with_name(HALF_WRITTEN_PICTURE)
    try:
        part.write_bytes(to_jpeg(pile.bgr(_SIDE)))
        part.replace(path)
    except OSError:
        with contextlib.suppress(OSError):
            part.unlink()
