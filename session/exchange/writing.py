"""Writing a file whole, or not at all."""

from __future__ import annotations

import contextlib
import secrets
from collections.abc import Iterator
from pathlib import Path

from referee.errors import InputError


@contextlib.contextmanager
def whole_file(path: Path, cure: str) -> Iterator[Path]:
    """Gives the path to write to, which takes the real name only when all has gone well."""
    part = path.with_name(f"{path.name}.{secrets.token_hex(4)}.part")
    try:
        yield part
        part.replace(path)
    except OSError as error:
        raise InputError(f"{path.name} cannot be written ({error.strerror}); {cure}.") from error
    finally:
        with contextlib.suppress(OSError):
            part.unlink()
