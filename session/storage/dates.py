"""Dates and times as people type them into a search."""

from __future__ import annotations

import calendar
import functools
import re
from datetime import date, datetime, timedelta

from dateutil import parser

_WEEKDAYS = [name.lower() for name in calendar.day_name]
_FORMAT = "%Y-%m-%d %H:%M"
# The parser fills in whatever was not typed. These differ in every field, which shows what was.
_FILLERS = (datetime(2004, 1, 1, 1, 1), datetime(2008, 3, 3, 3, 3))
_YEARS = range(2000, 2100)


def moments_meant(text: str, today: date) -> set[str]:
    """Patterns such as ``????-12-25 ??:??`` for what lower-case text may mean, if anything.

    ``01/02`` gives both of its readings: to find a game too many is better than to miss one.
    """
    if days := _days_back(text.strip(",."), today):
        return {f"{today - timedelta(days=back)} ??:??" for back in days}
    if re.fullmatch(r"\d{1,3}\W*", text):
        return set()
    begins_with_a_year = re.match(r"\d{4}", text)
    orders = [False] if begins_with_a_year else [False, True]
    return {pattern for day_first in orders if (pattern := _pattern(text, day_first))}


def _days_back(text: str, today: date) -> range:
    """How many days ago the days are that a word such as "yesterday" means."""
    monday, first = today.weekday(), today.day - 1
    last_month = (today - timedelta(days=today.day)).day
    spans = {
        "today": range(1),
        "tonight": range(1),
        "yesterday": range(1, 2),
        "last night": range(1, 2),
        "this week": range(monday + 1),
        "last week": range(monday + 1, monday + 8),
        "this month": range(first + 1),
        "last month": range(first + 1, first + 1 + last_month),
    }
    for weekday, name in enumerate(_WEEKDAYS):
        back = (monday - weekday) % 7
        spans[name] = spans[name[:3]] = range(back, back + 1)
        spans[f"last {name}"] = range(back or 7, (back or 7) + 1)
    return spans.get(text, range(0))


@functools.lru_cache(maxsize=256)
def _pattern(text: str, day_first: bool) -> str | None:
    dashed = re.sub(
        r"(?<=\d)\.(?=\d)", "-", text.rstrip(".,")
    )  # or 25.12 would be read as one number
    try:
        one, two = (
            parser.parse(dashed, default=filler, dayfirst=day_first, ignoretz=True)
            for filler in _FILLERS
        )
    except (ValueError, ArithmeticError):
        return None
    if one.year not in _YEARS:
        return None
    fields = (re.split(r"(\W)", f"{moment:{_FORMAT}}") for moment in (one, two))
    return "".join(a if a == b else "?" * len(a) for a, b in zip(*fields, strict=True))
