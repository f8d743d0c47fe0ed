"""Association: which of these tracks, and of the cards just spotted, are the same card."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import TypeAlias

from vision.fitted import Model
from vision.landing.looks import Look
from vision.landing.tracks import LIKELY, TRAVELLED, Track
from vision.reading.readings import JOKER_FACE

Depths: TypeAlias = Mapping[Track, int | None]  # in its pile; None for a card that has not landed

_COASTING = 0.1  # seconds for which a card is expected to keep its speed
_NEAR, _JUST_THERE = 1.6, 0.12  # card lengths: for a card that may move, and for a buried one
_AWAY = 0.5  # seconds out of sight, after which a card's earlier path may be another approach
_DEEP = 3  # a card under this many is not followed on, lest a new one be taken for it
_ALIKE = 0.02  # the agreement that makes any other card worth considering
_NEW = 8  # a track's links are weighed again with each of this many readings
_FAINT = 0.02  # a link with less chance is dropped


def _features(old: Track, depth: int | None, new: Track, agreement: float | None) -> list[float]:
    last, first, velocity = old.last, new.first, old.velocity()
    elapsed, step = max(first.time - last.time, 0), first.place - last.place
    faces = [0.0] * 7
    if agreement is not None and old.belief and new.belief:
        faces = [
            1,
            math.log(agreement + 1e-5) + 4,
            math.log(new.belief.rank_chance(old.belief.best) + 1e-4) + 2.5,
            agreement,
            old.belief.best == JOKER_FACE,
            math.log(min(old.belief.weight, new.belief.weight, 2)),
            min(old.belief.best_rank_chance, new.belief.best_rank_chance),
        ]
    return [
        *faces,
        math.log(abs(step) + 0.03),
        math.log(abs(step - velocity * min(elapsed, _COASTING)) + 0.03),
        math.log(new.last.gap(last) + 0.02),
        math.log(min(elapsed, 3) + 0.02),
        math.log(abs(velocity) + 0.5),
        abs(math.log(first.size / last.size)),
        abs(first.place) - abs(last.place),
        math.log(abs(new.travel) + 0.1),
        min(new.rest.looks, 3),
        math.log(min(old.rested, 1) + 0.03),
        min(old.rest.free_looks, 2),
        *(math.log1p(each.belief.weight) if each.belief else -0.5 for each in (old, new)),
        *(each.reading.handled if each.reading else 0 for each in (old, new)),
        min(old.score, new.score),
        depth is not None,
        min(depth or 0, 2),
        old.is_down,
    ]


def link(model: Model, depths: Depths, tracks: Sequence[Track]) -> None:
    """Weigh, for each of ``tracks``, which earlier ones are of its card."""
    pairs, rows = [], []
    for new in tracks:
        new.earlier, first, belief = {}, new.first, new.belief
        for old, depth in depths.items():
            there = abs(new.last.place - old.last.place) < _JUST_THERE
            ended = old.last.time < (new.last.time if there else first.time)
            if old.first.time >= first.time or not ended:
                continue
            agreement = old.belief.agreement(belief) if old.belief and belief else None
            near = (depth or 0) < 1 and abs(first.place - old.last.place) < _NEAR
            if near or (there and (depth or 0) < _DEEP) or (agreement or 0) > _ALIKE:
                pairs.append((old, new))
                rows.append(_features(old, depth, new, agreement))
    for chance, (old, new) in zip(model.chances(rows, pairs) if rows else [], pairs, strict=True):
        if chance > _FAINT:
            new.earlier[old] = chance
    for new in tracks:
        before = new.before
        starts = [new.first]
        if before and not before.is_down:
            came_afresh = new.first.time - before.last.time > _AWAY and abs(new.travel) > TRAVELLED
            starts += [] if came_afresh else [before.start]
        new.start = max(starts, key=lambda start: abs(start.place - new.last.place))


def associate(model: Model, depths: Depths, look: Look) -> list[Track]:
    """Add each card to the track that it likeliest goes on with. Returns tracks for the others."""
    ends = {track.last: track for track in depths} if look.unmoved else {}
    new, went_on = [], []
    for card in look.faces:
        if card in look.unmoved and (track := ends.get(look.unmoved[card])):
            track.add(card)
        else:
            new.append(Track(card, look.opening))
    link(model, depths, new)
    ways = [(chance, old, each) for each in new for old, chance in each.earlier.items()]
    # Of two tracks of one card, the claimed one goes on, so that the other is forgotten.
    for chance, old, each in sorted(ways, key=lambda way: -way[0] - bool(way[1].claim) / 10):
        free = each in new and old.last.time < look.time and (depths[old] or 0) < _DEEP
        if chance > LIKELY and free and old.may_reach(each.first):
            old.add(each.first)
            new.remove(each)
            went_on.append(old)
    reread = (each for each in went_on if each.last.reading and not each.is_down)
    link(model, depths, [each for each in reread if each.readings <= _NEW or not each.claim])
    return new
