"""When a card landed, and whether another could have slipped in beneath it unseen."""

from __future__ import annotations

from collections.abc import Sequence

from referee.events import View
from vision.landing.blurs import is_blur
from vision.landing.looks import CORE
from vision.landing.stacks import Stack
from vision.landing.tracks import LIKELY, Track

# Durations are in seconds.
_FOLLOWED = 0.3  # no card can slip in beneath one that was in sight, alone, for only this long
_MOMENT = 2.5  # frames; a card that is out of sight for no longer was followed without a break
_SINKING = 0.05  # from the last glimpse of a card to its landing
_REACHING = 0.15  # from the pile's hiding to a landing
_LINGERING = 0.6  # how long a card usually stays hidden, where it does for long
_LONG_HIDDEN = 0.5  # beyond this, a card that was found lying there is timed much earlier
_STIRRED = 0.12  # card lengths by which the outline of a card at rest may move under a hand


def needs_another_look(track: Track, stack: Stack, time: float) -> bool:
    """On a pile that was long hidden, one look cannot tell a card that lands from one that lay."""
    just_shown = track.first.time == time
    return just_shown and stack.top is not None and time - stack.seen_at > _LONG_HIDDEN


def landing_time(track: Track, stack: Stack, company: Sequence[Track]) -> float:
    """A card that came while the picture was lost is timed at its return, to show the gap."""
    time = track.still.arrived
    hidden = stack.view is not View.LOST and stack.was_hidden_until(time)
    if stack.top and abs(track.travel) < _STIRRED and hidden:
        time = min(time, _hidden_landing_time(track, stack, company))
    return round(max(time, stack.landed_at + 0.001), 3)


def _hidden_landing_time(track: Track, stack: Stack, company: Sequence[Track]) -> float:
    """It came under a hand or a card, some time before that moved away."""
    uncovered, before = min(track.still.arrived, stack.pile.moved_at), track.before
    guess = max(stack.seen_at + _REACHING, uncovered - _LINGERING)
    if before and before.last.time > stack.seen_at:
        glimpsed = before.last.time + _SINKING
        return glimpsed if before.still.looks == 1 else max(guess, glimpsed)
    blurs = (each.last for each in company if each.odds and is_blur(each))
    over = (blur.time + _SINKING for blur in blurs if stack.pile.distance(blur) < CORE)
    return max(over, default=guess)


def company_of(track: Track, stack: Stack, loose: Sequence[Track]) -> list[Track]:
    """The other cards that have been about since the pile was last seen."""
    doubted = (card for card in stack.cards if card.landing.chance < LIKELY)
    others = (each for each in (*loose, *doubted) if each not in (track, track.before))
    return [each for each in others if each.last.time >= stack.seen_at]


def is_crowded(stack: Stack, company: Sequence[Track]) -> bool:
    """A top card that may only have been held there could have hidden another's landing too."""
    over = any(stack.pile.distance(step) < CORE for each in company for step in each.steps)
    return over or (stack.top is not None and stack.top.landing.chance < LIKELY)


def was_followed(track: Track, stack: Stack, frame_gap: float) -> bool:
    moment = _MOMENT * frame_gap
    unbroken = track.first.time <= stack.seen_at + moment and track.longest_gap <= moment
    return unbroken and track.still.arrived - stack.seen_at < _FOLLOWED
