"""A quick card is a blur in one frame, which can read as any card, and is sharp in the next.

Distances are in card lengths, durations in seconds.
"""

from __future__ import annotations

from vision.landing.looks import REACH, Look, Spotted
from vision.landing.tracks import LIKELY, Track

_GLIMPSE = 0.11  # a card that was followed for longer is known by its readings
_NEXT_LOOK = 0.11  # nobody lays a second card on a pile this soon after their first
_UNDER_A_HAND = 0.5  # for which the hand that has laid a card may hide it
_LEGIBLE = 0.98  # the chance of its rank, above which one reading was of no blur
_LEGIBLE_TWICE = 0.9  # and above which two were
_SAME_SPOT = 0.35  # from a blur to where its card comes down
_SETTLING = 0.12  # by which a card slides after that
_OVERSHOOT = 0.08  # a card that shows further from the pile than this is another, on its way


def is_blur(track: Track) -> bool:
    """Whether it never kept its place, and was never read for sure."""
    return track.still.looks == 1 and not is_legible(track)


def is_legible(track: Track) -> bool:
    chances = [step.reading.odds.best_rank_chance for step in track.steps if step.reading]
    return max(chances, default=0) > _LEGIBLE or sum(each > _LEGIBLE_TWICE for each in chances) > 1


def comes_into_focus(glimpse: Track, card: Spotted, look: Look) -> bool:
    """Whether ``card`` is where a card that was only seen in flight has come down."""
    last, elapsed = glimpse.last, card.time - glimpse.last.time
    if not (0 < elapsed < _UNDER_A_HAND and glimpse.odds and card.reading):
        return False
    pile = min(look.piles, key=lambda each: each.distance(card))
    onward = pile.distance(card) < pile.distance(last) + _OVERSHOOT
    if not (onward and abs(card.place - last.place) < REACH and glimpse.still.looks == 1):
        return False
    odds, face = card.reading.odds, glimpse.odds.best
    brief = _is_brief(glimpse)
    if elapsed < _NEXT_LOOK:
        return brief and (is_blur(glimpse) or odds.rank_chance(face) > LIKELY)
    return (brief or is_blur(glimpse)) and odds.chance_of_its_like(face) > LIKELY


def flew_in_as(glimpse: Track, card: Spotted) -> bool:
    """Whether a card of that rank was on its way there, so that this is no buried one."""
    if not (glimpse.odds and card.reading and 0 < card.time - glimpse.last.time < _NEXT_LOOK):
        return False
    nearer = abs(glimpse.first.place - card.place) - abs(glimpse.last.place - card.place)
    return nearer > _SETTLING and card.reading.odds.rank_chance(glimpse.odds.best) > LIKELY


def turned_out_to_be(glimpse: Track, later: Track) -> bool:
    """Whether a card that was read surely, but only in flight, was ``later`` after all.

    A second card that comes so soon is still in the hand, and moves before it is let go.
    """
    at_once = 0 < later.first.time - glimpse.last.time < _NEXT_LOOK
    there = abs(later.first.place - glimpse.last.place) < _SAME_SPOT
    lay_still = later.still.free_looks > 0 and abs(later.travel) < _SETTLING
    another = _came_sharp(glimpse) and _suit_of(glimpse) != _suit_of(later)
    return _is_brief(glimpse) and at_once and there and lay_still and not another


def _suit_of(track: Track) -> str | None:
    """A moving hand can hide a pip, and so change the rank that is read, but not the suit."""
    card = track.odds and track.odds.card
    return card.suit if card else None


def _came_sharp(track: Track) -> bool:
    """Whether it was followed in, and was read for sure as it slowed."""
    reading = track.last.reading
    return len(track.steps) > 1 and reading is not None and reading.odds.best_rank_chance > _LEGIBLE


def _is_brief(track: Track) -> bool:
    return track.last.time - track.first.time < _GLIMPSE
