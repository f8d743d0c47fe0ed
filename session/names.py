"""People's names: which are acceptable, and when two are the same."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from anyascii import anyascii

from referee.errors import InputError
from session.limits import NAME_LENGTH

Names: TypeAlias = tuple[str | None, str | None]  # by seat; None is an unknown player
NOBODY: Names = (None, None)

# These show nothing, and only come along when a name is pasted. Joiners are kept: scripts use them.
_STOWAWAYS = dict.fromkeys(
    [0xAD, 0x200B, 0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2060, 0x206A), 0xFEFF]
)
_BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"  # letters and signs that are drawn as nothing
# Latin, Greek and Cyrillic. Other scripts are left alone, or 李 would find Oliver.
_ACCENTED = re.compile("[\u0080-\u052f\u1e00-\u1fff]+")


def is_visible(name: str) -> bool:
    return any(
        unicodedata.category(letter)[0] not in "CMZ" and letter not in _BLANK_LETTERS
        for letter in name
    ) or "Cn" in map(unicodedata.category, name)  # an emoji newer than this Python


def clean_name(name: str | None) -> str | None:
    """A name with its spacing tidied, or None for a blank one."""
    if not name or name.isspace():
        return None
    tidy = unicodedata.normalize("NFC", " ".join(name.translate(_STOWAWAYS).split()))
    if len(tidy) > NAME_LENGTH or {"Cc", "Cs"} & set(map(unicodedata.category, tidy)):
        raise InputError(
            f"A name can have at most {NAME_LENGTH} characters, all of them printable."
        )
    if not is_visible(tidy):
        raise InputError("That name has only invisible characters; type it again.")
    return tidy


def clean_names(names: Names) -> Names:
    one, two = map(clean_name, names)
    if same_name(one, two):
        raise InputError(f"Both players are called {one}; add an initial to one of them.")
    return one, two


def clean_roster(names: Iterable[str]) -> list[str]:
    """Blank lines are passed over. Two people of one name could not be told apart."""
    roster: dict[str, str] = {}
    for name in filter(None, map(clean_name, names)):
        if name.casefold() in roster:
            raise InputError(f"{name} is on the list twice; add an initial if they are two people.")
        roster[name.casefold()] = name
    return list(roster.values())


def seat_name(names: Sequence[str | None], seat: int) -> str:
    return names[seat - 1] or f"Player {seat}"


def unaccented(text: str) -> str:
    """In lower case, as it would be typed on a keyboard with no accents."""
    return _ACCENTED.sub(lambda letters: anyascii(letters[0]), text.casefold()).casefold()


def same_name(one: str | None, other: str | None) -> bool:
    """Only letter case is overlooked. However alike two names are, they may be two people."""
    return one is not None and other is not None and one.casefold() == other.casefold()
