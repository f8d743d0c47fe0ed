"""What is measured of a card, for the model that says whether it has landed."""

from __future__ import annotations

import math
from collections.abc import Sequence

from vision.fitted import Features
from vision.landing.looks import Look, PileLook
from vision.landing.stacks import Stack
from vision.landing.tracks import LIKELY, Track
from vision.reading.readings import BACK

_RESIZED = 0.3  # a card that looks bigger or smaller by more than this tells no more
_COASTING = 0.05  # seconds for which a moving card is expected to go on


def landing_features(track: Track, stack: Stack, tracks: Sequence[Track], look: Look) -> Features:
    """``tracks`` are all those of late."""
    pile = stack.pile
    return {
        **_place(track, pile, look.piles[pile is look.piles[0]]),
        **_stillness(track, pile, look),
        **_hand(track, pile, look),
        **_appearance(track, pile),
        **_waiting(track),
        **_reported_twin(track, stack),
        **_moving_on(track, pile, tracks),
        **_neighbours(track, tracks),
        **_beneath(track, stack),
    }


def log(value: float, least: float) -> float:
    return math.log(max(value, 0) + least)


def _lasting(seconds: float) -> float:
    """Beyond a second, more time tells no more."""
    return log(min(seconds, 1), 0.03)


def _place(track: Track, pile: PileLook, other: PileLook) -> Features:
    """How the card came, and where it stopped."""
    last, away, velocity = track.last, pile.distance(track.last), track.velocity()
    return {
        "distance": away,
        "distance over spread": log(away / (pile.spread + 0.05), 0.3),
        "distance ahead": min(abs(last.place + _COASTING * velocity - pile.centre), 1),
        "nearer than the other pile": min(other.distance(last) - away, 1),
        "came nearer": min(pile.distance(track.first) - away, 1),
        "path": log(abs(track.start.place - last.place), 0.1),
        "speed": log(abs(velocity), 0.3),
        "speed before": log(abs(track.velocity(1)), 0.3),
    }


def _stillness(track: Track, pile: PileLook, look: Look) -> Features:
    last, still = track.last, track.still
    return {
        "wobble": log(abs(last.place - still.first.place), 0.01),
        "steps": min(len(track.steps), 4),
        "looks at rest": min(still.looks, 4),
        "rested": _lasting(track.rested),
        "since it arrived": _lasting(last.time - still.arrived),
        "out of sight": _lasting(look.time - last.time),
        "pile unmoved": _lasting(look.time - pile.moved_at),
        "frame gap": math.log(look.footage.frame_gap),
    }


def _hand(track: Track, pile: PileLook, look: Look) -> Features:
    """Whether a hand is on it, or something that came with it is still beside it."""
    assert track.reading
    features = {
        "free looks": min(track.still.free_looks, 3),
        "free for": _lasting(track.free_for),
        "handled": log(track.reading.handled, 0.02),
        "least handled": log(track.still.least_handled, 0.02),
        "let go": track.still.let_go,
        "pinched": pile.pinched is track.last,
    }
    if track.last.time < look.time:
        return features
    arm = look.footage.new_around(track.last.place, track.start.time)
    return features | {"in sight": 1, "arm beside it": log(arm, 0.02) - math.log(0.1)}


def _appearance(track: Track, pile: PileLook) -> Features:
    last, odds = track.last, track.odds
    assert odds
    size = min(max(math.log(last.size / pile.size), -_RESIZED), _RESIZED)
    return {
        "whole": track.still.whole,
        "just read": last.reading is not None,
        "score": last.outline.score,
        "best score": track.score,
        "bigger": max(size, 0),
        "smaller": min(size, 0),
        "out of shape": min(abs(last.narrowness - 0.7), _RESIZED),
        "weight of readings": math.log1p(odds.weight),
        "chance of its rank": odds.best_rank_chance,
        "chance of a back": odds.chances[BACK],
    }


def _waiting(track: Track) -> Features:
    """Whether it was held nearby before."""
    if (before := track.before) is None:
        return {}
    return {
        "seen before": 1,
        "rested before": _lasting(before.rested),
        "moved since": log(abs(before.last.place - track.last.place), 0.1),
    }


def _reported_twin(track: Track, stack: Stack) -> Features:
    """Whether another track of this card has been reported already."""
    if (twin := track.reported_twin) is None:
        return {}
    chance = track.earlier[twin] * twin.landing.chance
    depth = min(stack.depth(twin, track), 3) if twin in stack.cards else 3
    return {
        "twin": chance,
        "twin's depth": chance * depth,
        "twin's distance": chance * min(abs(twin.last.place - track.last.place), 1),
        "twin is certain": chance * twin.landing.certain,
        "twin came just before": chance * (track.before is twin),
    }


def _moving_on(track: Track, pile: PileLook, tracks: Sequence[Track]) -> Features:
    """Whether it has been seen since, as a later track."""
    later = max(tracks, key=lambda each: each.earlier.get(track, 0), default=track)
    if not (chance := later.earlier.get(track)):
        return {}
    last = track.last
    return {
        "moved on": chance,
        "moved on by": chance * min(abs(later.last.place - last.place), 1),
        "moved nearer": chance * (pile.distance(last) - min(pile.distance(later.last), 1.2)),
        "moved on after": chance * _lasting(later.first.time - last.time),
        "moved on and stopped": chance * (later.still.looks > 1),
    }


def _neighbours(track: Track, tracks: Sequence[Track]) -> Features:
    """Other cards that were beside it, or have been seen in its place since."""
    last, beside, covers = track.last, [0.0], []
    for each in tracks:
        if each is track or not each.odds or each.earlier.get(track, 0) > LIKELY:
            continue
        if each.first.time <= last.time <= each.last.time and not each.report:
            beside.append(last.hides(each.last))
        elif each.still.arrived > last.time:
            covers.append(each)
    cover = max(covers, key=lambda each: last.hides(each.last), default=None)
    if cover is None:
        return {"card beside it": max(beside)}
    hidden = last.hides(cover.last)
    return {
        "card beside it": max(beside),
        "covered": hidden,
        "covered by a landed card": hidden * cover.landing.chance,
        "covered after": hidden * _lasting(cover.still.arrived - last.time),
    }


def _beneath(track: Track, stack: Stack) -> Features:
    """Whether the cards that it should hide have been seen since it came."""
    cards = stack.cards[: stack.cards.index(track)] if track.report else stack.cards
    if not cards:
        return {}
    last, still, under = track.last, track.still, cards[-1]
    lying = [each.last for each in cards[-3:] if each.landing.chance > LIKELY]
    meanwhile = (last.hides(each) for each in lying if each.time >= still.first.time)
    since = (last.hides(each) for each in lying if each.time > last.time)
    return {
        "on a card": 1,
        "hides the card beneath": last.hides(under.last),
        "card beneath landed": under.landing.chance,
        "after the card beneath": _lasting(still.arrived - under.still.arrived),
        "card beneath shown meanwhile": max(meanwhile, default=0),
        "card beneath shown since": max(since, default=0),
    }
