"""Has it landed? This is the one place that answers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from vision.fitted import Judge
from vision.landing.blurs import is_legible, turned_out_to_be
from vision.landing.features import landing_features
from vision.landing.looks import Look
from vision.landing.runs import OF_A_RUN
from vision.landing.stacks import Stack
from vision.landing.tracks import LIKELY, TRAVELLED, Landing, Track

LANDED = Landing(1.0, certain=True)
_READABLE = 0.3  # the chance of its rank below which an outline may be of no card at all
_READABLE_ONCE = 0.6  # unless one reading gave this
_AGREED = 0.8  # the model's chance at which a card that was seen to be let go is certain
_STILL_HELD = 0.995  # the most that is said for a card which may yet be in a hand
_LAY = 0.98  # a card that was once this likely to have landed may since have been picked up
_ONCE_IT_LAY = 0.9  # so no less than this is said for it
_LONG_REST = 1.5  # seconds; no hand keeps a card in one place for longer
_HIDES = 0.3  # the share of a card that another must cover, for the detector to miss it
_UNCOVERING = 0.03  # seconds for which a buried card must show, where the top card would hide it
_SHOWING_BESIDE = 1.0  # and where it might show beside the top card


@dataclass(frozen=True)
class Question:
    """``tracks`` are all those of late."""

    track: Track
    stack: Stack
    tracks: Sequence[Track]
    look: Look


def weigh_landing(model: Judge, question: Question) -> Landing:
    """Whether the card was let go on the pile there, and had not been reported before."""
    track = question.track
    if not (track.report or _is_a_card(track)):
        return Landing()
    if track.landing.certain or _plainly_lies(track):
        return LANDED
    features = landing_features(track, question.stack, question.tracks, question.look)
    [chance] = model.chances([features], [question])
    if any(turned_out_to_be(track, later) for later in question.tracks):
        return Landing(min(chance, OF_A_RUN * is_legible(track)))
    if track.still.let_go and chance > _AGREED:
        return LANDED
    lay = track.landing.lay or (chance > _LAY and track.report is not None)
    return Landing(min(max(chance, _ONCE_IT_LAY * lay), _STILL_HELD), lay=lay)


def _is_a_card(track: Track) -> bool:
    """The detector takes some hands for cards, but a hand reads as no card in particular."""
    if track.odds is None:
        return False
    once = (step.reading.odds.best_rank_chance for step in track.steps if step.reading)
    return track.odds.best_rank_chance > _READABLE or max(once, default=0) > _READABLE_ONCE


def _plainly_lies(track: Track) -> bool:
    """The model is asked only about cards of which there can be doubt."""
    twin = track.reported_twin
    told = twin is not None and track.earlier[twin] * twin.landing.chance > LIKELY
    new = bool(track.report) or not told or abs(track.travel) > 2 * TRAVELLED
    return new and track.still.let_go and track.rested > _LONG_REST


def uncovered_at(buried: Track, stack: Stack, tracks: Sequence[Track]) -> float | None:
    """Since when a buried card shows because those above it have gone, if it does."""
    top, odds, time = stack.cards[-1], buried.odds, buried.last.time
    shown = [step for step in buried.steps if step.time > top.last.time]
    plain = (step.reading for step in shown if step.reading and step.reading.is_plain)
    if odds is None:
        return None
    # One look can mistake a suit, and so the top card for a buried one of its rank.
    same_rank = top.odds is not None and top.odds.rank_chance(odds.best) > LIKELY
    if sum(odds.agreement(each.odds) > LIKELY for each in plain) <= same_rank:
        return None
    since = shown[0].time
    top_has_left = any(
        each.earlier.get(top, 0) > LIKELY and top.last.hides(each.last) < 1 - _HIDES
        for each in tracks
    )
    if top_has_left or top.last.hides(buried.last) > _HIDES:
        return since if time - since >= _UNCOVERING else None
    return since if time - max(since, stack.pile.moved_at) > _SHOWING_BESIDE else None
