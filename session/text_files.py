"""Reading a text file that a person typed or a spreadsheet saved."""

from __future__ import annotations

from pathlib import Path

import webencodings

from referee.errors import InputError
from vision.sources.paths import pasted_path


def read_text(path: Path, most_bytes: int) -> str:
    """The text of a UTF-8 file, or of a UTF-16 one with its byte-order mark.

    Raises InputError if it is anything else, or is missing, empty or too big.
    """
    try:
        with pasted_path(path).open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}); check the path.") from error
    if len(data) > most_bytes:
        raise InputError(f"{path} is over the limit of {most_bytes:,} bytes; split it up.")
    try:
        text, _ = webencodings.decode(data, "utf-8", errors="strict")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path}, line {line}, is not UTF-8 or UTF-16 text; save the file with the UTF-8 "
            'encoding (in Excel, as "CSV UTF-8").'
        ) from error
    if "\0" in text:
        raise InputError(f"{path} is not a text file; save it as UTF-8 text.")
    if not text.strip():
        raise InputError(f"{path} is empty.")
    return text.replace("\r\n", "\n").replace("\r", "\n")
