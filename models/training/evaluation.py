"""Measuring exported models on scenes whose decks, fonts and photos training never saw."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

import numpy as np

from models.training.shards import SceneStore
from models.training.validation import GROUPS, UNKNOWN_LETTER, Photo, photos
from referee.cards import SUITS
from vision.frames import Frame
from vision.quads import corner_gap, length_of
from vision.reading.looking import VIEW_LENGTHS, CardReader
from vision.reading.networks import Networks
from vision.reading.photos import SURE, read_middle
from vision.reading.signs import DeckLetters

_FOUND = 0.1  # card lengths between true and found corners


def evaluate(networks: Networks, scenes: SceneStore) -> dict[str, float]:
    """Percentages over top cards that lie inside the scene with under a third hidden by hands."""
    tally: Counter[str] = Counter()
    for index in range(len(scenes)):
        scene, reader = scenes[index], CardReader(networks)
        frame = Frame.from_bgr(0, scene.picture)
        outlines = reader.look(
            frame, np.array([frame.width, frame.height]) / 2, frame.width / VIEW_LENGTHS
        )
        readings = [reader.read(frame, outline) for outline in outlines]
        for card in scene.cards:
            if not card.is_top or card.outside > 0.1 or card.handled > 1 / 3:
                continue
            tally["cards"] += 1
            near = (
                r for r in readings if corner_gap(r.quad, card.quad) < _FOUND * length_of(card.quad)
            )
            if reading := next(near, None):
                odds = reading.odds
                right = odds.rank_chance(card.face) == odds.rank_chance(odds.best)
                sure = odds.rank_chance(odds.best) >= SURE
                tally.update(
                    found=1,
                    rank=right,
                    rank_and_suit=odds.best == card.face,
                    sure_and_right=sure and right,
                    sure_and_wrong=sure and not right,
                )
    cards = tally.pop("cards", 0)
    names = ("found", "rank", "rank_and_suit", "sure_and_right", "sure_and_wrong")
    return {"cards": cards} | {
        f"{name}_%": round(100 * tally[name] / max(cards, 1), 1) for name in names
    }


def validate(networks: Networks, count: int) -> dict[str, dict[str, int]]:
    """How many photos are read rightly in each of the validation groups."""
    return {group: _score_photos(networks, photos(group, count)) for group in GROUPS}


def _score_photos(networks: Networks, group: Iterable[Photo]) -> dict[str, int]:
    tally = Counter(right=0, sure_and_right=0, sure_and_wrong=0)
    for photo in group:
        answer = read_middle(CardReader(networks, DeckLetters(photo.letters)), photo.picture)
        rank, sure = answer.card and answer.card.rstrip("".join(SUITS)), answer.sure
        right = not sure if photo.rank == UNKNOWN_LETTER else rank == photo.rank
        tally.update(right=right, sure_and_right=sure and right, sure_and_wrong=sure and not right)
    return dict(tally)
