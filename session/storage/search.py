"""What a search asks for, as a condition on the history's games."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from session.names import unaccented
from session.storage.database import Database
from session.storage.dates import moments_meant
from session.storage.sessions import SessionKind, storable

_MOST_WORDS = 16  # of a search; more would only slow it
_LONGEST_DATE = 7  # words, as in "Friday, 25th of December 2026, 1:54 pm"
_STARS = ("starred", "star", "stars", "★", "⭐", "*")
_VERSUS = ("v", "v.", "vs", "vs.", "versus", "·")
_NAMELESS = {"player 1": "a.player", "player 2": "b.player"}
_PART_OF_AN_ID = re.compile(r"(?=.*\d)[0-9a-f-]{4,}")


@dataclass(frozen=True)
class Search:
    """Every one of the ``words`` must be in a game's names, date, session or rules."""

    words: str = ""
    player: int | None = None
    starred: bool = False


@dataclass(frozen=True)
class _Way:
    """One way for a game to match a term: SQL, and the value for its one parameter."""

    condition: str
    value: object


EVERYTHING = Search()


def condition_for(db: Database, search: Search) -> tuple[str, list[object]]:
    """SQL over games ``g``, their sessions ``s`` and seats ``a`` and ``b``; and its values."""
    conditions: list[str] = ["g.starred"] if search.starred else []
    values: list[object] = []
    if search.player is not None:
        conditions.append("? IN (a.player, b.player)")
        values.append(search.player)
    words = storable(search.words).casefold().split()[:_MOST_WORDS]
    players = db.execute("SELECT id, name FROM players").fetchall() if words else []
    names = {player: unaccented(name) for player, name in players}
    for term in _terms(words):
        ways = list(_ways_to_match(term, names))
        conditions.append(f"({' OR '.join(way.condition for way in ways)})")
        values += [way.value for way in ways]
    return " AND ".join(conditions) or "1", values


def _terms(words: list[str]) -> Iterator[str]:
    """Single words, and runs of words that make a date or stand for a nameless player."""
    today, last = date.today(), len(words) - 1
    words = [word for n, word in enumerate(words) if word not in _VERSUS or n in (0, last)]
    while words:
        runs = (" ".join(words[:n]) for n in range(min(_LONGEST_DATE, len(words)), 1, -1))
        term = next((run for run in runs if run in _NAMELESS or _is_a_date(run, today)), words[0])
        yield term
        words = words[len(term.split()) :]


def _is_a_date(run: str, today: date) -> bool:
    """In "May 25 Dec" the first word is a name, and so are both in "May April"."""
    has_a_day = re.search(r"\d|^(last|this) ", run)
    return bool(has_a_day and moments_meant(run, today))


def _ways_to_match(term: str, names: dict[int, str]) -> Iterator[_Way]:
    """May is a name and a month, so a term may match in more ways than one."""
    plain = unaccented(term.rstrip(",")) or term
    players = ", ".join(str(player) for player, name in names.items() if plain in name)
    # Rules are found by whole words, since "speed" holds Ed.
    rules = "'-' || replace(lower(json_extract(s.rules, '$.name')), ' ', '-') || '-'"
    named = f"a.player IN ({players}) OR b.player IN ({players}) OR s.ghost IN ({players})"
    yield _Way(f"{named} OR instr({rules}, ?)", f"-{term}-")
    if term in _NAMELESS:
        deleted = "".join(f", {player}" for player, name in names.items() if not name)
        yield _Way(f"coalesce({_NAMELESS[term]}, ?) IN (0{deleted})", 0)
    else:
        for moment in sorted(moments_meant(term, date.today())):
            yield _Way("strftime('%Y-%m-%d %H:%M', g.started, 'localtime') GLOB ?", moment)
    if term in (SessionKind.COMPUTER, SessionKind.DEMO, SessionKind.TYPED):
        yield _Way("s.kind = ?", term)
    if term in ("ghost", "of"):
        yield _Way("s.against = ?", "ghost")
    if term in _STARS:
        yield _Way("g.starred = ?", True)
    if _PART_OF_AN_ID.fullmatch(term):
        yield _Way("instr(g.session, ?)", term)
