"""In a quick run, the next card comes so soon that one track follows them both.

That looks just like a card that is misread until it is plainly seen. Vision cannot tell which it
was, so it reports the earlier part as a card that may have landed, and the referee decides.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from vision.landing.looks import CORE, PileLook, Spotted
from vision.landing.tracks import Track
from vision.reading.readings import JOKER_FACE

OF_A_RUN = 0.15  # the chance that the earlier part was a card of its own
_PLAINLY = 0.9  # the chance of its rank, at which a card is plainly read
_DRAWN_BACK = 0.12  # card lengths from where a card was laid, at which the hand shows its next
_LAID = 0.3  # card lengths from the pile's centre, within which a card may have been laid
_QUICK = 1.0  # seconds; a card that is plainly read only later had been lying there
_UNREAD = 0.02  # the chance of a rank that is only a guess


class Earlier(NamedTuple):
    """``read`` is the chance of its rank, if it was a card. The next one showed at ``until``."""

    face: int
    read: float
    until: float


def earlier_card(track: Track, pile: PileLook, since: float) -> Earlier | None:
    """What the track may have followed onto the pile, before its present card was plainly read."""
    if track.odds is None or track.odds.best_rank_chance < _PLAINLY:
        return None
    face, steps = track.odds.best, [step for step in track.steps if step.time >= since]
    shown = next((step for step in steps if _chance_of(face, step) > _PLAINLY), None)
    if shown is None or shown.time > steps[0].time + _QUICK:
        return None
    before = [step for step in steps[: steps.index(shown)] if pile.distance(step) < CORE]
    other, read = _other_face(before, face)
    if read > _PLAINLY:
        return Earlier(other, 1, shown.time)
    laid = min(map(pile.distance, before), default=_LAID)
    if laid < _LAID and pile.distance(shown) > laid + _DRAWN_BACK:
        return Earlier(*_other_face(before[-2:], face), shown.time)
    return None


def _chance_of(face: int, step: Spotted) -> float:
    return step.reading.odds.rank_chance(face) if step.reading else 0.0


def _other_face(steps: Sequence[Spotted], face: int) -> tuple[int, float]:
    """The best reading of another rank, and its chance."""
    odds = (step.reading.odds for step in steps if step.reading)
    others = [each for each in odds if each.rank_chance(face) < each.best_rank_chance]
    read = ((each.best, each.best_rank_chance) for each in others if each.best < JOKER_FACE)
    return max(read, key=lambda each: each[1], default=(face, _UNREAD))
