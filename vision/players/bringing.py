"""Which hand brought a card: one that came with it, has its fingers on it, and holds no other.

A hand that only waits nearby says nothing. Distances are in card lengths, durations in seconds.
"""

from __future__ import annotations

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass

from vision.landing.looks import Look, PileLook, Spotted
from vision.landing.tracks import LIKELY, TRAVELLED, Track
from vision.layout.hands import Hand

_FINGER_ERROR = 0.3  # by which fingertips are found off the card that they hold
_COMING = 0.25  # in which a hand that brings a card comes most of its way
_PALM = 0.45  # half the side of the square that changes as a hand comes or goes
_WAITING = 0.15  # the share of it that changes under a hand which only waits
_MOVING = 0.35  # and the least that does when one comes
_ACROSS = 0.2  # the cosine between a card's way in and an arm, below which the arm did not move so
_SAME_MOMENT = 0.15  # between a look at hands and one at another card
_JUST_LANDED = 0.4  # for which a card on the other pile may still be what a hand came with
_STRAIGHTER = 0.5  # by this cosine, the way of another card under the fingers suits the arm better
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


@dataclass(frozen=True)
class _Company:
    """The other cards that a hand near one card may have come with."""

    fresh: list[Track]  # they arrived at about the same moment
    rivals: list[Track]  # they are still in the air, or are fresh and do not lie beneath it

    @classmethod
    def of(cls, track: Track, others: Sequence[Track], pile: PileLook) -> _Company:
        cards = [each for each in others if _is_another_card(each, track)]
        arrived = track.still.arrived
        fresh = [each for each in cards if abs(each.still.arrived - arrived) < _JUST_LANDED]
        above = [each for each in fresh if not _lies_beneath(each, track, pile)]
        return cls(fresh, [each for each in cards if not each.report or each in above])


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
        company = _Company.of(track, others, pile)
        best = self._best(track, company, look)
        while self._due and self._due[0] <= look.time and not self._is_enough(best, track):
            time = self._due.pop(0)
            self._frames.append(look.hands.near(pile.centre, _seen_at(track, time).place, time))
            best = self._best(track, company, look)
        return best

    def _is_enough(self, best: Bringer | None, track: Track) -> bool:
        """A card that flew in with no fingers on it needs no second look."""
        convinced = best is not None and best.chance > _CONVINCING
        held = any(step.reading.is_held for step in track.steps if step.reading)
        return bool(self._frames) and (convinced or (bool(track.way_in) and not held))

    def _best(self, track: Track, company: _Company, look: Look) -> Bringer | None:
        found: list[Bringer] = []
        for hands in self._frames:
            odds = [_odds(hand, track, company, look) for hand in hands]
            found += map(Bringer, hands, (each / (sum(odds) + self._no_hand) for each in odds))
        return max(found, key=lambda each: each.chance, default=None)


def _is_another_card(other: Track, track: Track) -> bool:
    linked = max(track.earlier.get(other, 0), other.earlier.get(track, 0)) > LIKELY
    return other is not track and not linked


def _lies_beneath(other: Track, track: Track, pile: PileLook) -> bool:
    return pile.distance(other.last) < abs(pile.centre) and other.first.time < track.first.time


def _seen_at(track: Track, time: float) -> Spotted:
    return min(track.steps, key=lambda step: abs(step.time - time))


def _odds(hand: Hand, track: Track, company: _Company, look: Look) -> float:
    card = _seen_at(track, hand.time)
    distance = min(card.distance_to(tip) for tip in hand.fingertips)
    odds = math.exp(-((distance / _FINGER_ERROR) ** 2)) * _has_come(hand, look)
    ruled_out = (
        _came_another_way(hand, track)
        or any(_holds(hand, each, card) for each in company.rivals)
        or any(_came_with(hand, each, rather_than=track) for each in company.fresh)
    )
    return odds * _RULED_OUT if ruled_out else odds


def _has_come(hand: Hand, look: Look) -> float:
    """From 0 for a hand that was there already, to 1."""
    changed = look.footage.change_at(hand.palm, _PALM, hand.time - _COMING, hand.time)
    return min(max((changed - _WAITING) / (_MOVING - _WAITING), 0), 1)


def _came_another_way(hand: Hand, track: Track) -> bool:
    """A hand brings a card forward or sideways, and never from beyond its fingers."""
    way, arm = track.way_in, hand.wrist - hand.knuckle
    return (way.conjugate() * arm).real < -_ACROSS * abs(way) * abs(arm)


def _came_with(hand: Hand, other: Track, rather_than: Track) -> bool:
    """When two cards meet on a pile, the fingers are on both, and their ways tell them apart."""
    if abs(rather_than.start.place - rather_than.last.place) < TRAVELLED:
        return False
    card = _seen_at(other, hand.time)
    touches = min(card.distance_to(tip) for tip in hand.fingertips) < _FINGER_ERROR
    return touches and _along_the_arm(hand, other) > _along_the_arm(hand, rather_than) + _STRAIGHTER


def _along_the_arm(hand: Hand, track: Track) -> float:
    """The cosine between the arm and the way that a card came; 0 if it was not seen to come."""
    way, arm = track.start.place - track.last.place, hand.wrist - hand.knuckle
    return math.cos(cmath.phase(way * arm.conjugate())) if abs(way) >= TRAVELLED else 0.0


def _holds(hand: Hand, rival: Track, card: Spotted) -> bool:
    """Whether its fingers are on the rival more than on the card."""
    other, fingers = _seen_at(rival, hand.time), sum(hand.fingertips) / len(hand.fingertips)
    nearer = abs(other.place - fingers) < abs(card.place - fingers)
    return nearer and abs(other.time - hand.time) < _SAME_MOMENT
