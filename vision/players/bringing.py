"""Which hand brought a card: one that came with it, has its fingers on it, and holds no other.

A hand that only waits nearby says nothing. Distances are in card lengths, durations in seconds.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from vision.landing.looks import Look, PileLook, Spotted
from vision.landing.tracks import LIKELY, Track
from vision.layout.hands import Hand

_FINGER_ERROR = 0.3  # by which fingertips are found off the card that they hold
_COMING = 0.25  # in which a hand that brings a card comes most of its way
_PALM = 0.45  # half the side of the square that changes as a hand comes or goes
_WAITING = 0.15  # the share of it that changes under a hand which only waits
_MOVING = 0.35  # and the least that does when one comes
_ACROSS = 0.2  # the cosine between a card's way in and an arm, below which the arm did not move so
_SAME_MOMENT = 0.15  # between a look at hands and one at another card
_JUST_LANDED = 0.4  # for which a card on the other pile may still be what a hand came with
_RULED_OUT = 0.005  # the odds for a hand that came another way, or with another card
_NO_HAND = 0.02  # the odds that the card was thrown, or that its hand was not found
_QUICK = 0.15  # a card that shows this soon after its pile was hidden has only just landed
_NO_HAND_IF_HIDDEN = 0.3  # the odds for a later one, since another's hand may have hidden it
_CONVINCING = 0.8  # the chance at which no other frame is looked at
_LATER = 0.08  # after the landing, when hands are looked for again if that is in doubt
_IN_SIGHT = 0.1  # before a hidden card first shows, when the hand is still over it


@dataclass(frozen=True)
class Bringer:
    """A hand, and the chance that it brought the card."""

    hand: Hand
    chance: float


class HandsAtLanding:
    """Those that were by one card as it landed."""

    def __init__(self, track: Track, hidden_for: float) -> None:
        """``hidden_for`` is how long its pile was out of sight, if it was not seen to come."""
        hidden = hidden_for > _QUICK
        landed = track.first.time - _IN_SIGHT if hidden else track.still.arrived
        self._due = [landed, landed + _LATER]
        self._no_hand = _NO_HAND_IF_HIDDEN if hidden else _NO_HAND
        self._frames: list[list[Hand]] = []

    def bringer(
        self, track: Track, others: Sequence[Track], pile: PileLook, look: Look
    ) -> Bringer | None:
        """The likeliest one. ``others`` are the cards of late."""
        rivals = [each for each in others if _is_rival(each, track, pile)]
        best = self._best(track, rivals, look)
        while self._due and self._due[0] <= look.time and not self._is_enough(best, track):
            time = self._due.pop(0)
            self._frames.append(look.hands.near(pile.centre, _seen_at(track, time).place, time))
            best = self._best(track, rivals, look)
        return best

    def _is_enough(self, best: Bringer | None, track: Track) -> bool:
        """A card that flew in with no fingers on it needs no second look."""
        convinced = best is not None and best.chance > _CONVINCING
        held = any(step.reading.is_held for step in track.steps if step.reading)
        return bool(self._frames) and (convinced or (bool(track.way_in) and not held))

    def _best(self, track: Track, rivals: Sequence[Track], look: Look) -> Bringer | None:
        found: list[Bringer] = []
        for hands in self._frames:
            odds = [_odds(hand, track, rivals, look) for hand in hands]
            found += map(Bringer, hands, (each / (sum(odds) + self._no_hand) for each in odds))
        return max(found, key=lambda each: each.chance, default=None)


def _is_rival(other: Track, track: Track, pile: PileLook) -> bool:
    """Whether it is another card that a hand may have been bringing just then."""
    if other is track or max(track.earlier.get(other, 0), other.earlier.get(track, 0)) > LIKELY:
        return False
    beneath = pile.distance(other.last) < abs(pile.centre) and other.first.time < track.first.time
    fresh = abs(other.still.arrived - track.still.arrived) < _JUST_LANDED
    return not other.report or (fresh and not beneath)


def _seen_at(track: Track, time: float) -> Spotted:
    return min(track.steps, key=lambda step: abs(step.time - time))


def _odds(hand: Hand, track: Track, rivals: Sequence[Track], look: Look) -> float:
    card = _seen_at(track, hand.time)
    distance = min(card.distance_to(tip) for tip in hand.fingertips)
    odds = math.exp(-((distance / _FINGER_ERROR) ** 2)) * _has_come(hand, look)
    ruled_out = _came_another_way(hand, track) or any(_holds(hand, each, card) for each in rivals)
    return odds * _RULED_OUT if ruled_out else odds


def _has_come(hand: Hand, look: Look) -> float:
    """From 0 for a hand that was there already, to 1."""
    changed = look.footage.change_at(hand.palm, _PALM, hand.time - _COMING, hand.time)
    return min(max((changed - _WAITING) / (_MOVING - _WAITING), 0), 1)


def _came_another_way(hand: Hand, track: Track) -> bool:
    """A hand brings a card forward or sideways, and never from beyond its fingers."""
    way, arm = track.way_in, hand.wrist - hand.knuckle
    return (way.conjugate() * arm).real < -_ACROSS * abs(way) * abs(arm)


def _holds(hand: Hand, rival: Track, card: Spotted) -> bool:
    """Whether its fingers are on the rival more than on the card."""
    other, fingers = _seen_at(rival, hand.time), sum(hand.fingertips) / len(hand.fingertips)
    nearer = abs(other.place - fingers) < abs(card.place - fingers)
    return nearer and abs(other.time - hand.time) < _SAME_MOMENT
