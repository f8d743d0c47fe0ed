"""What a player's record says of them, in sentences."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from statistics import mean, median

from msgspec import Struct

from session.reports.call_words import counted
from session.storage.records import GameFigures, HeadToHead, PlayerRecord

_LATELY = 10  # games at most; they are compared with as many before them
_ENOUGH = 6  # games; between fewer, the luck of the deal makes most of the difference
_NOTICEABLE = 0.05  # share by which a figure must move to have changed
_NOTICEABLE_FOULS = 0.25  # a game


class Trend(Struct, frozen=True):
    """``values`` has one for each game that gave the figure, oldest first."""

    title: str
    unit: str
    sentence: str
    values: list[float]


class Rivalry(Struct, frozen=True):
    opponent: HeadToHead
    sentence: str


class Progress(Struct, frozen=True):
    headline: str
    trends: list[Trend]
    rivalries: list[Rivalry]


def progress(record: PlayerRecord) -> Progress:
    def values(figure: Callable[[GameFigures], float | None]) -> list[float]:
        return [value for game in record.trend if (value := figure(game)) is not None]

    pace, reaction = values(lambda g: g.cards_a_minute), values(lambda g: g.median_reaction)
    fouls = values(lambda game: game.fouls)
    trends = [
        Trend("Pace", "cards a minute", _pace(pace), pace),
        Trend("Reaction time", "seconds", _reaction(reaction), reaction),
        Trend("Fouls", "a game", _fouls(fouls), fouls),
    ]
    rivalries = [Rivalry(each, _rivalry(record.name, each)) for each in record.head_to_head]
    return Progress(_headline(record.name, pace, reaction), trends, rivalries)


def _then_and_now(
    values: Sequence[float], typical: Callable[[Sequence[float]], float] = median
) -> tuple[float, float]:
    count = min(len(values) // 2, _LATELY)
    return typical(values[-2 * count : -count]), typical(values[-count:])


def _direction(then: float, now: float) -> int:
    return 0 if abs(now - then) <= _NOTICEABLE * then else 1 if now > then else -1


def _headline(name: str, pace: list[float], reaction: list[float]) -> str:
    """It must not gainsay either of the sentences below it."""
    if len(pace) < _ENOUGH:
        more = counted(_ENOUGH - len(pace), "more game")
        return f"After {more}, this page will show {name}’s progress."
    quicker = -_direction(*_then_and_now(reaction)) if len(reaction) >= _ENOUGH else 0
    faster = _direction(*_then_and_now(pace))
    if faster * quicker < 0:
        return f"{name}’s pace and reactions have moved opposite ways."
    return {
        1: f"{name} is getting faster.",
        0: f"{name} is holding a steady pace.",
        -1: f"{name} has slowed down a little.",
    }[faster]


def _pace(values: list[float]) -> str:
    if len(values) < _ENOUGH:
        return "Too few games to tell yet."
    then, now = _then_and_now(values)
    if not (direction := _direction(then, now)):
        return f"Steady, at {now:.0f} cards a minute."
    return f"{'Up' if direction > 0 else 'Down'} from {then:.1f} to {now:.1f} cards a minute."


def _reaction(values: list[float]) -> str:
    if len(values) < _ENOUGH:
        return "Too few games to tell yet."
    then, now = _then_and_now(values)
    if not (direction := _direction(then, now)):
        return f"Steady, at {now:.2f} s."
    return f"{'Slower' if direction > 0 else 'Quicker'}: from {then:.2f} s to {now:.2f} s."


def _fouls(values: list[float]) -> str:
    if len(values) < _ENOUGH:
        return "Too few games to tell yet."
    if not any(values):
        return f"None in {len(values)} games."
    then, now = _then_and_now(values, mean)
    if abs(now - then) < _NOTICEABLE_FOULS:
        return f"Steady, at {now:.1f} a game."
    return f"{'More' if now > then else 'Fewer'} lately: from {then:.1f} to {now:.1f} a game."


def _rivalry(name: str, other: HeadToHead) -> str:
    if other.won == other.lost:
        return f"{name} and {other.name} are level."
    leader = name if other.won > other.lost else other.name
    return f"{leader} leads by {counted(abs(other.won - other.lost), 'game')}."
