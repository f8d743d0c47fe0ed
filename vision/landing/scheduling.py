"""Scheduling: where the networks look on this frame. They are most of a frame's cost."""

from __future__ import annotations

from enum import IntEnum

from vision.landing.looks import CORE, REACH, SAME_PLACE, Spotted
from vision.layout.footage import Footage
from vision.layout.motion import share
from vision.layout.piles import CentrePile, Stay
from vision.layout.table_map import square_at

# Durations are in seconds.
_CHANGED = 0.04  # share of the pile that must change before it is looked at
_UNHURRIED = 0.05  # between looks while no card is on its way: every other frame
_ARRIVING = 0.05  # a card is looked at in every frame until it has kept its place this long
_IN_DOUBT, _HIDDEN, _AT_REST = 0.09, 0.22, 2.0  # between looks at a pile that does not change
_DECIDED = 0.8  # by this long after the last motion, little more will be learned
_ZOOMS = (1.0, 1.0, 0.85, 1.0, 1.15, 0.75)
_FRESH = {False: 0.09, True: 0.25}  # a reading serves this long: in doubt, and settled


class Effort(IntEnum):
    """How often the reader may cut a card out, to get its edges right."""

    NONE = 0
    GLANCE = 1
    CAREFUL = 2


def needs_look(pile: CentrePile, footage: Footage, time: float) -> bool:
    waited, top = time - pile.looked_at, pile.top
    if pile.looked is None:
        return True
    if any(stay.coming and pile.looked_at - stay.since < _ARRIVING for stay in pile.stays):
        return True
    if waited < _UNHURRIED:
        return False
    core = square_at(pile.centre, CORE)
    if share(footage.changed(footage.now[core], pile.looked[core])) > _CHANGED:
        return True
    lately = time - pile.moved_at < _DECIDED
    if top and top.down and top.read_at >= pile.moved_at and (top.is_settled or not lately):
        return waited >= _AT_REST
    if pile.gone:
        return waited >= (_HIDDEN if lately else _AT_REST)
    return waited >= (_IN_DOUBT if lately and not (top and top.is_settled) else _HIDDEN)


def zoom(pile: CentrePile) -> float:
    """A card that the detector misses at one scale, as white on white, it may find at another."""
    still = pile.looked_at - pile.moved_at > _IN_DOUBT
    return _ZOOMS[pile.misses % len(_ZOOMS)] if still else 1.0


def stay_of(outline: Spotted, pile: CentrePile) -> Stay:
    """The stay that an outline goes on with, or a new one."""
    for stay in (*pile.stays, *([pile.lying] if pile.lying else [])):
        if outline.gap(stay.outline) < SAME_PLACE:
            return stay
    away = pile.distance(outline)
    before = (stay.outline for stay in pile.stays if outline.hides(stay.outline))
    nearer = all(away < pile.distance(each) - SAME_PLACE for each in before)
    coming = not outline.outline.face_down and (away < REACH or nearer)
    return Stay(outline, outline, outline.time, coming)


def effort(outline: Spotted, stay: Stay, pile: CentrePile) -> Effort:
    """A card is worth reading once it is over the pile, and reading well once it has slowed."""
    if pile.distance(outline) > (REACH / 2 if outline.outline.face_down else REACH):
        return Effort.NONE
    if stay.looks > 1 and stay in pile.stays:
        # Another card may have come to lie just there, so one reading follows the last motion.
        stopped = stay.read_at < pile.moved_at < outline.time
        if outline.time - stay.read_at < _FRESH[stay.is_settled] and not stopped:
            return Effort.NONE
    if stay.is_settled:
        return Effort.GLANCE
    slowed = any(outline.gap(each.outline) < 3 * SAME_PLACE for each in pile.stays)
    return Effort.CAREFUL if slowed else Effort.GLANCE
