"""Landing: whether a card came to rest on the pile, whether it left, and how well it was read."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence

from vision.fitted import Model
from vision.landing.looks import Look, PileLook
from vision.landing.stacks import Stack
from vision.landing.tracks import LIKELY, TRAVELLED, Track
from vision.reading.readings import BACK, JOKER_FACE, Belief

BELIEVED = 0.9  # the chance of a card that is seen to lie there, and is no other
_PLAUSIBLE = 0.75  # with less chance, a card that looks free may be pinched at its edge
_HELD_STILL = 2.0  # seconds; no hand keeps a card quite still for longer
_TWICE = 0.02  # odds that a face is not where it was seen to land, since that was a misreading
_RESIZED = 0.2  # a card that looks bigger or smaller by more than this tells no more
_READABLE = 0.3  # the chance of its rank below which an outline may be of no card at all
_UNCOVERING, _BESIDE = 0.03, 1.0  # seconds for which a buried card must show: under, and beside
_HIDES = 0.3  # the share of a card that another must cover, for the detector to miss it


def _log(value: float, least: float) -> float:
    return math.log(max(value, 0) + least)


def _lasting(seconds: float) -> float:
    """Beyond a second, more time tells no more."""
    return _log(min(seconds, 1), 0.03)


def _own(track: Track, pile: PileLook, other: PileLook, time: float) -> list[float]:
    """How the card came, where it stopped, and whether a hand is on it."""
    last, rest, belief, reading = track.last, track.rest, track.belief, track.reading
    assert belief
    assert reading
    away, velocity = pile.distance(last), track.velocity()
    size = min(max(math.log(last.size / pile.size), -_RESIZED), _RESIZED)
    return [
        away,
        _log(away / (pile.spread + 0.05), 0.3),
        min(abs(last.place + 0.05 * velocity - pile.centre), 1),
        min(other.distance(last) - away, 1),
        min(pile.distance(track.first) - away, 1),
        _log(abs(track.start.place - last.place), 0.1),
        _log(abs(velocity), 0.3),
        _log(abs(track.velocity(1)), 0.3),
        _log(abs(last.place - rest.first.place), 0.01),
        min(len(track.steps), 4),
        min(rest.looks, 4),
        _lasting(track.rested),
        _lasting(last.time - rest.arrived),
        _lasting(time - last.time),
        _lasting(time - pile.moved_at),
        min(rest.free_looks, 3),
        _lasting(track.free_for),
        _log(reading.handled, 0.02),
        _log(rest.least_handled, 0.02),
        rest.whole,
        last.reading is not None,
        last.outline.score,
        track.score,
        max(size, 0),
        min(size, 0),
        min(abs(last.narrowness - 0.7), _RESIZED),
        math.log1p(belief.weight),
        belief.best_rank_chance,
        belief.chances[BACK],
    ]


def _past(track: Track, stack: Stack) -> list[float]:
    """Whether it waited nearby before, and whether it has been reported already."""
    before, row = track.before, [0.0] * 8
    if before:
        row[:3] = 1, _lasting(before.rested), _log(abs(before.last.place - track.last.place), 0.1)
    twins = ((chance * old.landed, old) for old, chance in track.earlier.items() if old.claim)
    chance, twin = max(twins, key=lambda each: each[0], default=(0, None))
    if twin:
        depth = min(stack.depth(twin, track), 3) if twin in stack.cards else 3
        shift = min(abs(twin.last.place - track.last.place), 1)
        row[3:] = [chance * each for each in (1, depth, shift, twin.is_down, before is twin)]
    return row


def _future(track: Track, pile: PileLook, tracks: Sequence[Track]) -> list[float]:
    """Whether it has been seen to move on, and what has been seen in its place."""
    last, moved, over, beside = track.last, [0.0] * 5, [0.0] * 3, 0.0
    for each in tracks:
        if (chance := each.earlier.get(track, 0)) > moved[0]:
            shift = min(abs(each.last.place - last.place), 1)
            nearer = pile.distance(last) - min(pile.distance(each.last), 1.2)
            later = _lasting(each.first.time - last.time)
            moved = [chance * value for value in (1, shift, nearer, later, each.rest.looks > 1)]
        elif each is track or not each.belief:
            continue
        elif each.first.time <= last.time <= each.last.time and not each.claim:
            beside = max(beside, last.hides(each.last))
        elif each.rest.arrived > last.time and (hides := last.hides(each.last)) > over[0]:
            over = [hides, hides * each.landed, hides * _lasting(each.rest.arrived - last.time)]
    return [*moved, *over, beside]


def _beneath(track: Track, stack: Stack) -> list[float]:
    """Whether the cards that it should hide have been seen since it came."""
    cards = stack.cards[: stack.cards.index(track)] if track.claim else stack.cards
    if not cards:
        return [0.0] * 6
    last, rest, under = track.last, track.rest, cards[-1]
    shown = [(last.hides(each.last), each.last.time) for each in cards[-3:] if each.landed > LIKELY]
    return [
        1,
        last.hides(under.last),
        under.landed,
        _lasting(rest.arrived - under.rest.arrived),
        max((hides for hides, time in shown if time >= rest.first.time), default=0),
        max((hides for hides, time in shown if time > last.time), default=0),
    ]


def _arm(track: Track, look: Look) -> list[float]:
    """Whether something that came with the card is still beside it, as a hand at its edge is."""
    if track.last.time < look.time:
        return [0.0] * 2
    arm = look.footage.new_around(track.last.place, track.start.time)
    return [1, _log(arm, 0.02) - _log(0.1, 0)]


def landed_chance(
    model: Model, track: Track, stack: Stack, tracks: Sequence[Track], look: Look
) -> float:
    """The chance that the card was let go on the pile there, and had not been reported before."""
    belief, pile = track.belief, stack.pile
    # The detector takes some hands for cards, but a hand reads as no card in particular.
    if belief is None or not (track.claim or belief.best_rank_chance > _READABLE):
        return 0.0
    other, past = look.piles[pile is look.piles[0]], _past(track, stack)
    row = [
        *_own(track, pile, other, look.time),
        *past,
        *_future(track, pile, tracks),
        *_beneath(track, stack),
        math.log(look.footage.frame_gap),
        *_arm(track, look),
    ]
    chance = model.chance(row, (track, stack, tracks, look.time))
    new = track.claim or past[3] < LIKELY or abs(track.travel) > 2 * TRAVELLED
    lies = pile.down is track.last and (chance > _PLAUSIBLE or track.rested > _HELD_STILL)
    return max(chance, BELIEVED) if lies and new else chance


def likeliest_face(belief: Belief, taken: Collection[int]) -> int:
    """Counts against the faces in ``taken``: a deck has one of each."""
    if belief.best != BACK and belief.best not in taken:
        return belief.best
    chances = belief.chances[:BACK].copy()
    chances[[face for face in taken if face < JOKER_FACE]] *= _TWICE
    return int(chances.argmax())


def read_chance(model: Model, track: Track, face: int) -> float:
    """The chance that the card has the rank of ``face``."""
    assert track.belief
    rank = track.belief.rank_chance(face)
    readings = [step.reading for step in list(track.steps)[-8:] if step.reading]
    singles = [reading.belief.rank_chance(face) for reading in readings] or [rank]
    row = [
        _log(rank, 1e-4) - _log(1 - rank, 1e-4),
        _log(1 - max(singles), 1e-3),
        sum(singles) / len(singles),
        math.log1p(track.belief.weight),
        min(track.rest.free_looks, 2),
        min(track.rest.looks, 3),
    ]
    return model.chance(row, (track, face))


def uncovered_at(buried: Track, stack: Stack, tracks: Sequence[Track]) -> float | None:
    """Since when a buried card shows because those above it have gone, if it does."""
    top, belief, time = stack.cards[-1], buried.belief, buried.last.time
    shown = [step for step in buried.steps if step.time > top.last.time]
    plain = (step.reading for step in shown if step.reading and step.reading.is_plain)
    if not belief or not any(belief.agreement(each.belief) > LIKELY for each in plain):
        return None
    left = any(
        each.earlier.get(top, 0) > LIKELY and top.last.hides(each.last) < 1 - _HIDES
        for each in tracks
    )
    if left or top.last.hides(buried.last) > _HIDES:
        return shown[0].time if time - shown[0].time >= _UNCOVERING else None
    return shown[0].time if time - max(shown[0].time, stack.pile.moved_at) > _BESIDE else None
