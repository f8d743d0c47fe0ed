"""Association: which of these tracks, and of the cards just spotted, are the same card."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import TypeAlias

from vision.fitted import Features, Judge
from vision.landing.blurs import comes_into_focus, flew_in_as
from vision.landing.looks import Look
from vision.landing.tracks import LIKELY, TRAVELLED, Track
from vision.reading.readings import JOKER_FACE, FaceOdds

Depths: TypeAlias = Mapping[Track, int | None]  # in its pile; None for a card that has not landed

_COASTING = 0.1  # seconds for which a card is expected to keep its speed
_NEAR = 1.6  # card lengths within which a card that may move is looked for
_JUST_THERE = 0.12  # the same for a buried one
_AWAY = 0.5  # seconds out of sight, after which a card's earlier path may be another approach
_DEEP = 3  # a card under this many is not followed on, lest a new one be taken for it
_TAKING_BACK = 6.0  # seconds within which a misfit is taken off the card that it covered
_ALIKE = 0.02  # the agreement that makes any other card worth considering
_WRONG_SUIT = 0.01  # the odds that a real card's suit is misread, however sure the reader is
_NEW = 8  # a track's links are weighed again with each of this many readings
_FAINT = 0.02  # a link with less chance is dropped
_REPORTED_FIRST = 0.1  # of two tracks of one card, the reported one goes on: its head start


def _same_rank(one: FaceOdds, other: FaceOdds) -> float:
    return one.best_rank_chance * other.rank_chance(one.best)


def _faces(old: Track, new: Track) -> Features:
    if not (old.odds and new.odds):
        return {}
    agreement = max(old.odds.agreement(new.odds), _WRONG_SUIT * _same_rank(old.odds, new.odds))
    return {
        "both read": 1,
        "agreement": agreement,
        "log agreement": math.log(agreement + 1e-5) + 4,
        "log chance of the old rank": math.log(new.odds.rank_chance(old.odds.best) + 1e-4) + 2.5,
        "old is a joker": old.odds.best == JOKER_FACE,
        "least weight": math.log(min(old.odds.weight, new.odds.weight, 2)),
        "least sure": min(old.odds.best_rank_chance, new.odds.best_rank_chance),
    }


def _features(old: Track, depth: int | None, new: Track) -> Features:
    last, first, velocity = old.last, new.first, old.velocity()
    elapsed, step = max(first.time - last.time, 0), first.place - last.place
    return {
        **_faces(old, new),
        "step": math.log(abs(step) + 0.03),
        "swerve": math.log(abs(step - velocity * min(elapsed, _COASTING)) + 0.03),
        "corner gap": math.log(new.last.gap(last) + 0.02),
        "elapsed": math.log(min(elapsed, 3) + 0.02),
        "speed": math.log(abs(velocity) + 0.5),
        "resized": abs(math.log(first.size / last.size)),
        "outward": abs(first.place) - abs(last.place),
        "new travel": math.log(abs(new.travel) + 0.1),
        "new looks": min(new.still.looks, 3),
        "old rested": math.log(min(old.rested, 1) + 0.03),
        "old free looks": min(old.still.free_looks, 2),
        "old weight": math.log1p(old.odds.weight) if old.odds else -0.5,
        "new weight": math.log1p(new.odds.weight) if new.odds else -0.5,
        "old handled": old.reading.handled if old.reading else 0,
        "new handled": new.reading.handled if new.reading else 0,
        "least score": min(old.score, new.score),
        "old reported": depth is not None,
        "old depth": min(depth or 0, 2),
        "old certain": old.landing.certain,
    }


def _may_be_one_card(old: Track, depth: int, new: Track) -> bool:
    there = abs(new.last.place - old.last.place) < _JUST_THERE
    ended = old.last.time < (new.last.time if there else new.first.time)
    if old.first.time >= new.first.time or not ended or old.is_plainly_not(new):
        return False
    if (there and depth < _DEEP) or (depth < 1 and abs(new.first.place - old.last.place) < _NEAR):
        return True
    return bool(old.odds and new.odds and old.odds.agreement(new.odds) > _ALIKE)


def _extend_start(new: Track) -> None:
    """A card's way to the pile may have begun with an earlier track."""
    before, starts = new.before, [new.first]
    if before and not before.landing.certain:
        came_afresh = new.first.time - before.last.time > _AWAY and abs(new.travel) > TRAVELLED
        starts += [] if came_afresh else [before.start]
    new.start = max(starts, key=lambda start: abs(start.place - new.last.place))


def link(model: Judge, depths: Depths, tracks: Sequence[Track]) -> None:
    """Weigh, for each of ``tracks``, which earlier ones are of its card."""
    pairs = [
        (old, new)
        for new in tracks
        for old, depth in depths.items()
        if _may_be_one_card(old, depth or 0, new)
    ]
    rows = [_features(old, depths[old], new) for old, new in pairs]
    for new in tracks:
        new.earlier = {}
    for chance, (old, new) in zip(model.chances(rows, pairs) if rows else [], pairs, strict=True):
        if chance > _FAINT:
            new.earlier[old] = chance
    for new in tracks:
        _extend_start(new)


def associate(model: Judge, depths: Depths, look: Look) -> list[Track]:
    """Add each card to the track that it likeliest goes on with. Returns tracks for the others."""
    ends = {track.last: track for track in depths} if look.unmoved else {}
    new = []
    for card in look.faces:
        if card in look.unmoved and (track := ends.get(look.unmoved[card])):
            track.add(card)
        else:
            new.append(Track(card, look.opening))
    link(model, depths, new)
    went_on = _carry_on(depths, new, look) + _bring_into_focus(depths, new, look)
    reread = (each for each in went_on if each.last.reading and not each.landing.certain)
    link(model, depths, [each for each in reread if each.readings <= _NEW or not each.report])
    return new


def _carry_on(depths: Depths, new: list[Track], look: Look) -> list[Track]:
    """Take from ``new`` the cards that older tracks are linked to. Returns those tracks."""
    in_the_air = [track for track, depth in depths.items() if depth is None]
    merits = {
        (old, each): chance + _REPORTED_FIRST * bool(old.report)
        for each in new
        for old, chance in each.earlier.items()
        if chance > LIKELY and _may_show_again(old, depths[old] or 0, look.time)
        if not (depths[old] and any(flew_in_as(loose, each.first) for loose in in_the_air))
    }
    went_on = []
    for old, each in sorted(merits, key=merits.__getitem__, reverse=True):
        if each in new and old.last.time < look.time and old.may_go_on_with(each.first):
            old.add(each.first)
            new.remove(each)
            went_on.append(old)
    return went_on


def _may_show_again(old: Track, depth: int, time: float) -> bool:
    """One that never lay free may have been held or misread, and a card like it be a new one."""
    if depth == 0 or old.landing.certain:
        return depth < _DEEP
    return depth == 1 and time - old.last.time < _TAKING_BACK


def _bring_into_focus(depths: Depths, new: list[Track], look: Look) -> list[Track]:
    """The same for blurs, whose readings are too wrong to link them to anything."""
    went_on = []
    for each in list(new):
        blurs = {
            old: old.last.gap(each.first)
            for old in depths
            if comes_into_focus(old, each.first, look)
        }
        if blurs:
            nearest = min(blurs, key=blurs.__getitem__)
            nearest.come_into_focus(each.first)
            new.remove(each)
            went_on.append(nearest)
    return went_on
