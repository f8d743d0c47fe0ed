"""Scheduling: where the networks look on this frame. They are most of a frame's cost."""

from __future__ import annotations

from vision.landing.looks import CORE, REACH, SAME_PLACE, Spotted
from vision.landing.piles import CentrePile
from vision.landing.still_cards import StillCard
from vision.layout.footage import Footage, share
from vision.layout.table_map import square_at
from vision.reading.networks import Effort

# Durations are in seconds.
_CHANGED = 0.04  # share of the pile that must change before it is looked at
_UNHURRIED = 0.045  # between looks while no card is on its way: every other frame, at 30 a second
_ARRIVING = 0.05  # a card is looked at in every frame until it has kept its place this long
_IN_DOUBT = 0.09  # between looks at a pile that does not change, just after it has
_HIDDEN = 0.22  # the same later on, while no card is sure
_AT_REST = 2.0  # and once one is
_DECIDED = 0.8  # by this long after the last motion, little more will be learned
_FRESH_IN_DOUBT = 0.09  # a reading serves this long
_FRESH_WHEN_SETTLED = 0.25  # and this long once the card is sure
_ZOOMS = (1.0, 1.0, 0.85, 1.0, 1.15, 0.75)


def needs_look(pile: CentrePile, footage: Footage, time: float) -> bool:
    waited, core = time - pile.looked_at, square_at(pile.centre, CORE)
    if pile.looked is None:
        return True
    if any(card.coming and pile.looked_at - card.since < _ARRIVING for card in pile.cards):
        return True
    if waited < _UNHURRIED:
        return False
    changed = share(footage.changed(footage.now[core], pile.looked[core])) > _CHANGED
    return changed or waited >= _pause_while_unchanged(pile, time)


def _pause_while_unchanged(pile: CentrePile, time: float) -> float:
    top, lately = pile.top, time - pile.moved_at < _DECIDED
    if top and top.let_go and top.read_at >= pile.moved_at and (top.is_settled or not lately):
        return _AT_REST
    if pile.gone:
        return _HIDDEN if lately else _AT_REST
    return _IN_DOUBT if lately and not (top and top.is_settled and top.let_go) else _HIDDEN


def zoom(pile: CentrePile) -> float:
    """A card that the detector misses at one scale, as white on white, it may find at another."""
    still = pile.looked_at - pile.moved_at > _IN_DOUBT
    return _ZOOMS[pile.misses % len(_ZOOMS)] if still else 1.0


def still_card_at(outline: Spotted, pile: CentrePile) -> StillCard:
    """The one that an outline goes on with, or a new one."""
    for card in (*pile.cards, *([pile.lying] if pile.lying else [])):
        if outline.gap(card.outline) < SAME_PLACE:
            return card
    away = pile.distance(outline)
    before = (card.outline for card in pile.cards if outline.hides(card.outline))
    nearer = all(away < pile.distance(each) - SAME_PLACE for each in before)
    coming = not outline.outline.face_down and (away < REACH or nearer)
    return StillCard(outline, outline, outline.time, coming)


def effort(outline: Spotted, card: StillCard, pile: CentrePile) -> Effort:
    """A card is worth reading once it is over the pile, and reading well once it has slowed."""
    if pile.distance(outline) > (REACH / 2 if outline.outline.face_down else REACH):
        return Effort.NONE
    if card.looks > 1 and card in pile.cards:
        # Another card may have come to lie just there, so one reading follows the last motion.
        stopped = card.read_at < pile.moved_at < outline.time
        fresh = _FRESH_WHEN_SETTLED if card.is_settled else _FRESH_IN_DOUBT
        if outline.time - card.read_at < fresh and not stopped:
            return Effort.NONE
    if card.is_settled:
        return Effort.GLANCE
    slowed = any(outline.gap(each.outline) < 3 * SAME_PLACE for each in pile.cards)
    return Effort.CAREFUL if slowed else Effort.GLANCE
