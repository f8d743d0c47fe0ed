"""Tracking a watched film, and labelling the tracker's questions from the truth."""

from __future__ import annotations

import math
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from models.training.watching import Fact, Watched
from vision.fitted import NAMES, Columns, Features, Fitted, Judge
from vision.landing.looks import Look
from vision.landing.tracks import Track
from vision.landing.verdict import Question
from vision.players.bearings import SEATS
from vision.quads import Vector
from vision.reading.readings import FACES
from vision.tracker import Tracker

# Seconds before a landing.
_EARLY = 0.06  # the card is as good as down
_THERE = 0.15  # it is as good as seen there
_GLIMPSED = 0.35  # it was last seen in flight
_OLD = 0.5  # seconds for which a card has been covered, before it is too late to report it
_BEARING_SPREAD = math.radians(6)
_DOUBT = 0.0025  # that the truth leaves when it answers for a model


@dataclass
class Examples:
    """Each feature's values, with their labels. A bearing has a row for each seat."""

    columns: dict[str, Vector] = field(default_factory=dict)
    labels: Vector = field(default_factory=lambda: np.zeros(0, np.float32))

    @classmethod
    def joined(cls, parts: Sequence[Examples]) -> Examples:
        def column(part: Examples, name: str) -> Vector:
            return part.columns.get(name, np.zeros(len(part.labels), np.float32))

        names = sorted({name for part in parts for name in part.columns})
        return cls(
            {name: np.concatenate([column(part, name) for part in parts]) for name in names},
            np.concatenate([cls().labels, *(part.labels for part in parts)]),
        )


@dataclass(frozen=True, eq=False)
class _Noting:
    """Answers as ``model`` does, or else from the truth, and keeps the labelled question."""

    model: Judge | None
    label: Callable[[Any], Any]  # gives None where the truth has no answer
    rows: list[Features] = field(default_factory=list)
    labels: list[float] = field(default_factory=list)
    choices: list[Examples] = field(default_factory=list)

    def chances(self, rows: Sequence[Features], about: Sequence[object]) -> list[float]:
        labels = [self.label(each) for each in about]
        self.rows.extend(row for row, label in zip(rows, labels, strict=True) if label is not None)
        self.labels.extend(label for label in labels if label is not None)
        truths = [1 - _DOUBT if label else _DOUBT for label in labels]
        return self.model.chances(rows, about) if self.model else truths

    def choice(self, columns: Columns, options: int, about: object) -> Vector:
        label = self.label(about) if about else None
        if label is not None:
            filled = {name: np.full(options, each, np.float32) for name, each in columns.items()}
            self.choices.append(Examples(filled, label.astype(np.float32)))
        truth = np.full(options, 1 / options) if label is None else label
        return self.model.choice(columns, options, about) if self.model else truth

    def examples(self) -> Examples:
        names = {name for row in self.rows for name in row}
        columns = {n: np.array([row.get(n, 0) for row in self.rows], np.float32) for n in names}
        return Examples.joined(
            [Examples(columns, np.array(self.labels, np.float32)), *self.choices]
        )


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
                fact, weight = self._facts.get(step), step.reading and step.reading.odds.weight
                face = fact.face if fact else None
                votes[face] += (0.1 + (weight or 0)) * 0.8**age
                latest.setdefault(face, fact)
            self._known[key] = latest[max(votes, key=votes.__getitem__)]
        return self._known[key]

    def same_card(self, pair: tuple[Track, Track]) -> bool | None:
        old, new = map(self.card, pair)
        return bool(old and new and old.face == new.face) if old or new else None

    def landed(self, question: Question) -> bool:
        """Of the tracks of a card that lands, the first that shows it there is the one."""
        track, stack, card = question.track, question.stack, self.card(question.track)
        if not card or not (landing := card.landing) or card.pile is not stack.pile.name:
            return False
        twins = [
            each
            for each in {*question.tracks, *stack.cards} - {track}
            if (other := self.card(each)) and other.landing == landing
        ]
        reported = any(
            each.report
            and self._moments[each.last.time] > landing.time - _THERE
            and (each.first.time < track.first.time or not track.report)
            and (self._is_named(each) or not self._is_named(track))
            for each in twins
        )
        followed = any(each.first.time > track.last.time and each.odds for each in twins)
        early = _GLIMPSED if not followed else _THERE if track.report else 0
        seen = self._moments[track.last.time] > landing.time - early
        timely = track.first.time < min(landing.until - _THERE, card.covered_at + _OLD)
        down = landing.time - _EARLY <= self._moments[question.look.time]
        return down and seen and timely and not reported

    def read(self, about: tuple[Track, int]) -> bool | None:
        track, face = about
        card, said = self.card(track), FACES[face]
        true = card and FACES[card.face]
        return bool(said and said.rank == true.rank) if true else None

    def _is_named(self, track: Track) -> bool:
        return bool(track.odds and self.read((track, track.odds.best)))

    def bearing(self, track: Track) -> Vector | None:
        card = self.card(track)
        if not card or not card.landing or card.landing.is_flip:
            return None
        chances = np.exp((np.cos(np.angle(SEATS / card.seat)) - 1) / _BEARING_SPREAD**2)
        return np.asarray(chances / chances.sum())

    def flipped(self, track: Track) -> bool | None:
        card = self.card(track)
        return card.landing.is_flip if card and card.landing else None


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
        yield replace(look, faces=kept)


def examples_in(
    watched: Watched, fitted: Fitted | None, missed: float = 0, seed: int = 0
) -> dict[str, Examples]:
    """Without ``fitted``, the tracker is told the true answer to each question."""
    truth, tracker = Truth(watched), None
    models = {name: _Noting(getattr(fitted, name, None), getattr(truth, name)) for name in NAMES}
    for look in _thinned(watched.looks, missed, random.Random(seed)):
        tracker = tracker or Tracker(Fitted(**models), look)
        list(tracker.observe(look))
    return {name: model.examples() for name, model in models.items()}
