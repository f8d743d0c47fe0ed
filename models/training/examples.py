"""Tracking a watched film, and labelling the tracker's questions from the truth."""

from __future__ import annotations

import math
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from models.training.watching import Fact, Watched
from vision.fitted import NAMES, Fitted, Model
from vision.landing.looks import Look
from vision.landing.stacks import Stack
from vision.landing.tracks import Track
from vision.players.seats import SEATS
from vision.quads import Vector
from vision.reading.readings import FACES
from vision.tracker import Tracker

# Seconds before a landing: as good as down, as good as seen there, and last seen in flight.
_EARLY, _THERE, _GLIMPSED = 0.06, 0.15, 0.35
_OLD = 0.5  # seconds for which a card has been covered, before it is too late to report it
_BEARING_SPREAD = math.radians(6)
_SURE = 6.0  # the log-odds with which the truth answers


@dataclass
class Examples:
    """Rows of features with their labels. A bearing's rows come in blocks, one for each seat."""

    rows: list[Vector] = field(default_factory=list)
    labels: list[Vector] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class _Noting(Model):
    """Answers as ``model`` does, or else from the truth, and keeps the labelled question."""

    model: Model | None
    label: Callable[[Any], Vector]
    examples: Examples

    def logits(self, rows: Vector, about: object) -> Vector:
        labels = np.full(len(rows), np.nan) if about is None else self.label(about)
        if (known := ~np.isnan(labels)).any():
            self.examples.rows.append(rows[known].astype(np.float32))
            self.examples.labels.append(labels[known].astype(np.float32))
        if self.model:
            return self.model.logits(rows, about)
        labels = np.nan_to_num(labels) + math.exp(-_SURE)
        return np.asarray(np.log(labels / (1 - labels + 2 * math.exp(-_SURE))))


class Truth:
    """What the tracker's tracks really were. It has a method for each of the fitted models."""

    def __init__(self, watched: Watched) -> None:
        self._facts, self._moments = watched.facts, watched.moments
        self._known: dict[object, Fact | None] = {}

    def card(self, track: Track) -> Fact | None:
        if (key := (track, track.last)) not in self._known:
            votes: dict[int | None, float] = defaultdict(float)
            latest: dict[int | None, Fact | None] = {}
            for age, step in enumerate(list(track.steps)[:-7:-1]):
                fact, weight = self._facts.get(step), step.reading and step.reading.belief.weight
                face = fact.face if fact else None
                votes[face] += (0.1 + (weight or 0)) * 0.8**age
                latest.setdefault(face, fact)
            self._known[key] = latest[max(votes, key=votes.__getitem__)]
        return self._known[key]

    def same_card(self, pairs: list[tuple[Track, Track]]) -> Vector:
        cards = [(self.card(old), self.card(new)) for old, new in pairs]
        return np.array(
            [float(bool(a and b and a.face == b.face)) if a or b else np.nan for a, b in cards]
        )

    def landed(self, about: tuple[Track, Stack, Sequence[Track], float]) -> Vector:
        """Of the tracks of a card that lands, the first that shows it there is the one."""
        track, stack, tracks, time = about
        card = self.card(track)
        if not card or not (landing := card.landing) or card.pile is not stack.pile.name:
            return np.zeros(1)
        twins = [
            each
            for each in {*tracks, *stack.cards} - {track}
            if (other := self.card(each)) and other.landing == landing
        ]
        reported = any(
            each.claim
            and self._moments[each.last.time] > landing.time - _THERE
            and (each.first.time < track.first.time or not track.claim)
            and (self._is_named(each) or not self._is_named(track))
            for each in twins
        )
        followed = any(each.first.time > track.last.time and each.belief for each in twins)
        early = _GLIMPSED if not followed else _THERE if track.claim else 0
        seen = self._moments[track.last.time] > landing.time - early
        timely = track.first.time < min(landing.until - _THERE, card.covered_at + _OLD)
        down = landing.time - _EARLY <= self._moments[time]
        return np.array([float(down and seen and timely and not reported)])

    def read(self, about: tuple[Track, int]) -> Vector:
        card, face = self.card(about[0]), FACES[about[1]]
        true = card and FACES[card.face]
        return np.array([float(bool(face and face.rank == true.rank)) if true else np.nan])

    def _is_named(self, track: Track) -> bool:
        return bool(track.belief and self.read((track, track.belief.best))[0] == 1)

    def bearing(self, track: Track) -> Vector:
        card = self.card(track)
        if not card or not card.landing or card.landing.is_flip:
            return np.full(len(SEATS), np.nan)
        chances = np.exp((np.cos(np.angle(SEATS / card.seat)) - 1) / _BEARING_SPREAD**2)
        return np.asarray(chances / chances.sum())

    def flipped(self, track: Track) -> Vector:
        card = self.card(track)
        return np.array([float(card.landing.is_flip) if card and card.landing else np.nan])


def _thinned(looks: Sequence[Look], share: float, chance: random.Random) -> Iterator[Look]:
    """As the detector might do worse with other hands: it misses some cards that are held."""
    for look in looks:
        kept = [
            card
            for card in look.faces
            if card in look.unmoved
            or (card.reading and not card.reading.is_held)
            or chance.random() >= share
        ]
        yield look._replace(faces=kept)


def examples_in(
    watched: Watched, fitted: Fitted | None, missed: float = 0, seed: int = 0
) -> dict[str, Examples]:
    """Without ``fitted``, the tracker is told the true answer to each question."""
    truth, found, blank = Truth(watched), {name: Examples() for name in NAMES}, np.zeros(0)
    models = {
        name: _Noting(*[blank] * 4, 0, getattr(fitted, name, None), getattr(truth, name), each)  # type: ignore[call-arg, arg-type]
        for name, each in found.items()
    }
    tracker = None
    for look in _thinned(watched.looks, missed, random.Random(seed)):
        tracker = tracker or Tracker(Fitted(**models), look)
        list(tracker.observe(look))
    return found
