"""Checks one setting of a rules file, and says what is wrong with it."""

from __future__ import annotations

import difflib
import re
import reprlib
from collections.abc import Mapping, Sequence
from typing import Any

from referee.errors import InputError

_RANGES = {
    "side_pile": (0, 25),
    "stock": (1, 25),
    "stall_seconds": (1, 120),
    "match_target": (1, 999),
}
_TYPE_WORDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}
_LONGEST_TEXT = 60  # characters, so that a name fits on a page
_LARGEST = 10**9  # beyond this, a number cannot even be shown in a message
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def checked(key: str, value: Any, defaults: Mapping[str, Any], choices: Sequence[str]) -> Any:
    """The value as the rules hold it, or InputError. ``choices`` is empty if any will do."""
    if key not in defaults:
        near = difflib.get_close_matches(key, defaults, n=1)
        cure = f"did you mean {near[0]}?" if near else f"the settings are {', '.join(defaults)}."
        raise InputError(f"There is no setting called {key[:_LONGEST_TEXT]!r}; {cure}")
    items = value if isinstance(value, list | tuple) else [value]
    if any(isinstance(item, int) and abs(item) > _LARGEST for item in items):
        raise InputError(f"The number given for {key} is far too large.")
    if key == "cards":
        return _cards(value)
    if choices:
        return _choice(key, value, choices)
    return _plain(key, value, type(defaults[key]))


def _cards(value: Any) -> tuple[int, ...]:
    pair = list(value) if isinstance(value, list | tuple) else [value, value]
    if len(pair) != 2 or any(type(count) is not int or count < 1 for count in pair):
        raise InputError(
            f"cards must be a number above 0, or two such as [18, 22], not {reprlib.repr(value)}."
        )
    return tuple(pair)


def _choice(key: str, value: Any, choices: Sequence[str]) -> str:
    choice = re.sub(r"[ _]", "-", value.strip().lower()) if isinstance(value, str) else ""
    if choice not in choices:
        raise InputError(f"{key} must be one of {', '.join(choices)}, not {reprlib.repr(value)}.")
    return choice


def _plain(key: str, value: Any, wanted: type) -> Any:
    shown = reprlib.repr(value)
    given = type(value)
    if given is not wanted and (given, wanted) != (int, float):
        raise InputError(f"{key} must be {_TYPE_WORDS[wanted]}, not {shown}.")
    if key in _RANGES and not _RANGES[key][0] <= value <= _RANGES[key][1]:
        raise InputError(f"{key} must be from {_RANGES[key][0]} to {_RANGES[key][1]}, not {shown}.")
    if key == "name" and not (0 < len(value) <= _LONGEST_TEXT and not _UNPRINTABLE.search(value)):
        raise InputError(f"name must be 1 to {_LONGEST_TEXT} printable characters.")
    return wanted(value)
