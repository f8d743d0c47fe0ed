"""When a video file was filmed."""

from __future__ import annotations

from contextlib import suppress
from datetime import datetime
from pathlib import Path

from referee.errors import InputError
from session.storage.amending import checked_date
from vision.sources.containers import open_file

# An iPhone's own tag outlasts trimming and sharing, which set the usual one afresh.
_TAGS = ("com.apple.quicktime.creationdate", "creation_time")


def tagged_date(path: Path) -> datetime | None:
    """When the file says that filming began, if that can be true."""
    with open_file(path, path.name) as container:
        sources = [container.metadata, *(stream.metadata for stream in container.streams.video)]
        tags = [metadata[tag] for tag in _TAGS for metadata in sources if tag in metadata]
    for tag in tags:
        with suppress(ValueError):
            if moment := plausible(datetime.fromisoformat(tag)):
                return moment
    return None


def plausible(moment: datetime | None) -> datetime | None:
    """A camera's clock may never have been set, or be ahead."""
    try:
        return moment and checked_date(moment)
    except InputError:
        return None
