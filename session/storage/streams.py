"""The last stream's whole address, which is kept out of the database and so out of every export."""

from __future__ import annotations

import contextlib
from pathlib import Path

from session.storage.folders import write_private
from vision.sources.addresses import has_password, public_address

_FILE = "stream-address"


def remember_stream(folder: Path, address: str) -> None:
    """An address with a password is stored nowhere, and must be given again at the next start."""
    # On a full disk the stream works now, and is asked for next time.
    with contextlib.suppress(OSError):
        if has_password(address):
            (folder / _FILE).unlink(missing_ok=True)
        else:
            write_private(folder / _FILE, address.encode(errors="replace"))


def remembered_stream(folder: Path, shown: str) -> str | None:
    """The whole of the address that is ``shown``, if it was kept."""
    try:
        address = (folder / _FILE).read_text("utf-8", errors="replace")
    except OSError:
        return None
    return address if public_address(address) == shown else None
