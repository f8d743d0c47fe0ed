"""Which card a track is, and how surely."""

from __future__ import annotations

import math
from collections.abc import Collection

from referee.cards import RANKS, SUITS
from vision.fitted import Judge
from vision.landing.features import log
from vision.landing.tracks import Track
from vision.reading.readings import BACK, JOKER_FACE, FaceOdds

_TWICE = 0.02  # odds that a face is not where it was seen to land, since that was a misreading
_JOKER = 0.6  # the chance that a joker needs, since any blur looks a little like one
_LATEST = 8  # steps whose single readings are compared


def likeliest_face(odds: FaceOdds, taken: Collection[int]) -> int:
    """The likeliest of its likeliest rank. Counts against ``taken``: a deck has one of each."""
    chances = odds.chances[:BACK].copy()
    chances[[face for face in taken if face < JOKER_FACE]] *= _TWICE
    if chances[JOKER_FACE] > _JOKER:
        return JOKER_FACE
    by_suit = chances[:JOKER_FACE].reshape(len(SUITS), len(RANKS))
    rank = int(by_suit.sum(axis=0).argmax())
    return int(by_suit[:, rank].argmax()) * len(RANKS) + rank


def read_chance(model: Judge, track: Track, face: int) -> float:
    """The chance that the card has the rank of ``face``."""
    assert track.odds
    rank = track.odds.rank_chance(face)
    readings = [step.reading for step in list(track.steps)[-_LATEST:] if step.reading]
    singles = [reading.odds.rank_chance(face) for reading in readings] or [rank]
    features = {
        "log odds": log(rank, 1e-4) - log(1 - rank, 1e-4),
        "doubt of the best reading": log(1 - max(singles), 1e-3),
        "mean reading": sum(singles) / len(singles),
        "weight of readings": math.log1p(track.odds.weight),
        "free looks": min(track.still.free_looks, 2),
        "looks at rest": min(track.still.looks, 3),
    }
    return model.chances([features], [(track, face)])[0]
