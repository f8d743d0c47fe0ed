"""The way that a card came: its own path, and where arms moved meanwhile.

It serves for a throw, and wherever no hand was seen. Distances are in card lengths, durations in
seconds.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from vision.fitted import Columns, Judge
from vision.landing.blurs import is_legible
from vision.landing.looks import Look
from vision.landing.tracks import LIKELY, TRAVELLED, Track
from vision.layout.table_map import CELLS, TableMap, cell_of
from vision.players.bearings import SEATS
from vision.quads import Image, Vector

BRINGING = 0.3  # before a landing, in which the arm that moves is the one that brings the card
WITHDRAWING = 0.3  # after it, in which the arm that moves is the one that goes back
REACHING = 0.15  # after a pile is covered, by when the hand has arrived
_ARM = np.linspace(0.8, 2.6, 7)  # where, along the way to a seat, an arm is looked for
_HELD = 0.08  # for which a card must have been over another, to have been held there
_LONG = 1.5  # a longer path shows its direction no better
_NAMED = 2  # readings that tell a card from a blur
_SURE = 0.9  # and the chance of its rank that does


@dataclass(frozen=True)
class Approach:
    """How something came to ``place``."""

    place: complex
    directions: Mapping[str, complex]  # each leads away from there
    activity: Mapping[str, Image]  # what moved, at several times
    others: Columns = field(default_factory=dict)


@dataclass(frozen=True)
class Arrival:
    """The pile as a card came to it."""

    covered_at: float | None  # when its top card was last seen; None if it had none
    company: Sequence[Track]  # other cards that were over it
    run: Vector | None  # the bearings of the card before, times how closely this one follows


def was_unseen(track: Track, arrival: Arrival) -> bool:
    """Whether it was found lying there, after something had hidden the pile."""
    return abs(track.start.place - track.last.place) < TRAVELLED and arrival.covered_at is not None


def held_over(track: Track, arrival: Arrival, others: Sequence[Track]) -> complex:
    """For a card that was found under another, which then left: toward where that was held."""
    if arrival.covered_at is None or track.way_in:
        return 0j
    rivals = (each for each in others if _was_held_over(each, track, arrival.covered_at))
    return max((each.last.place - track.last.place for each in rivals), key=abs, default=0j)


def _was_held_over(rival: Track, track: Track, since: float) -> bool:
    aside = abs(rival.last.place - track.last.place) > TRAVELLED
    left = rival.landing.chance < LIKELY and rival.last.time >= since
    if not (aside and left and rival.odds and track.odds):
        return False
    other_card = is_legible(rival) and rival.odds.chance_of_its_like(track.odds.best) < LIKELY
    hiding = [step.time for step in rival.steps if step.hides(track.last)]
    before = [time for time in hiding if time < track.first.time]
    return other_card and bool(before) and before[-1] - before[0] >= _HELD


def approach_of(track: Track, arrival: Arrival, look: Look, withdrawn: bool) -> Approach:
    """``withdrawn`` says that the hand's way back has been seen."""
    footage, arrived, time = look.footage, track.still.arrived, _coming_at(track, arrival, look)
    unseen, place = was_unseen(track, arrival), track.last.place
    directions = {
        "path": track.start.place - place,
        "last stretch": track.travel,
        "grip": 3 * _grip(track, look.table),
        **_company(track, arrival.company),
    }
    activity = {
        "setting off": footage.activity(time - BRINGING, time - BRINGING / 2),
        "bringing": footage.activity(time - BRINGING / 2, time),
    }
    if unseen:
        activity["uncovering"] = footage.activity(track.first.time - REACHING, track.first.time)
    if withdrawn:
        activity["withdrawing"] = footage.activity(arrived, min(arrived + WITHDRAWING, look.time))
    run = 0.0 if arrival.run is None else arrival.run
    return Approach(place, directions, activity, {"run": run, "unseen": unseen})


def bearings(model: Judge, approach: Approach, about: Track | None = None) -> Vector:
    """For each of ``SEATS``, the chance that the approach began there."""
    ways = (SEATS - approach.place) / np.abs(SEATS - approach.place)
    columns = dict(approach.others)
    for name, direction in approach.directions.items():
        columns.update(_pointing(name, direction, ways))
    for name, mask in approach.activity.items():
        columns.update(_along(name, mask, approach.place, ways))
    return model.choice(columns, len(SEATS), about)


def _coming_at(track: Track, arrival: Arrival, look: Look) -> float:
    """A card that waited in the air, or came under a hand, shows its way before it lands."""
    arrived, frame_gap = track.still.arrived, look.footage.frame_gap
    if arrival.covered_at is not None and was_unseen(track, arrival):
        return min(arrived, arrival.covered_at + REACHING + frame_gap)
    if arrived - track.start.time > BRINGING or track.start is not track.first:
        return track.start.time + frame_gap
    return arrived


def _grip(track: Track, table: TableMap) -> complex:
    """Toward the part of the card that a hand covered, on average."""
    held = [(step, step.reading) for step in track.steps if step.reading and step.reading.is_held]
    if not held:
        return 0j
    grips = table.on_map(np.array([each.centre + each.grip * each.length for _, each in held]))
    return (sum(grips) - sum(step.place for step, _ in held)) / len(held)


def _company(track: Track, others: Sequence[Track]) -> dict[str, complex]:
    """The paths of a rival's card, and of a blur that may have been this one."""
    paths = {"rival": 0j, "blur": 0j}
    for each in others:
        blurred = each.readings < _NAMED or not each.odds or each.odds.best_rank_chance < _SURE
        gone = each.last.time < track.first.time
        kind = "blur" if gone and (blurred or each in track.earlier) else "rival"
        paths[kind] = max(paths[kind], each.start.place - track.last.place, key=abs)
    return paths


def _pointing(name: str, direction: complex, ways: Vector) -> Columns:
    """How well a measured direction agrees with each way, and how much that is worth."""
    if not direction:
        return {}
    cosine = (ways.conjugate() * direction).real / abs(direction)
    length = min(abs(direction), _LONG)
    return {
        f"{name}: toward": cosine * length,
        f"{name}: straight at": np.exp(10 * (cosine - 1)) * length,
        f"{name}: length": length,
    }


def _along(name: str, mask: Image, place: complex, ways: Vector) -> Columns:
    """A mask's mean on the near and the far part of each way."""
    points = (complex(*cell_of(place)) + CELLS * ways[:, None] * _ARM).astype(np.complex64)
    found = cv2.remap(cv2.blur(mask, (7, 7)), points.real.copy(), points.imag.copy(), 0)
    near, far = found[:, :3].mean(axis=1), found[:, 3:].mean(axis=1)
    return {
        f"{name}: seen": 1,
        f"{name}: near": near,
        f"{name}: far": far,
        f"{name}: near, of the most": near / (near.max() + 0.05),
        f"{name}: far, of the most": far / (far.max() + 0.05),
    }
