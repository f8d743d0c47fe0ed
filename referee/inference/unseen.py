"""What may have happened on the piles, unseen, just before a card showed."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from referee.events import Kind, Pile
from referee.inference import habits
from referee.inference.evidence import Arrival
from referee.inference.moves import Situation, flip_chance, likeness, partner_of
from referee.rules.position import MISFITS, Laid, Position


class Prelude(NamedTuple):
    """``at`` is the table that the card then met."""

    odds: float
    at: Situation
    restart: bool = False


def preludes(at: Situation, seen: Arrival) -> Iterator[Prelude]:
    position, pile = at.position, seen.sighting.pile
    stack = position.stack(pile)
    if position.out or not stack or not seen.in_deck:
        return
    if at.variant.gathers_piles and not at.variant.flippers(position):
        yield _restart(at, seen)
    if stack[-1].kind in MISFITS and (odds := habits.MISFIT_TAKEN_BACK * seen.unseen_move()):
        yield Prelude(odds, at._replace(position=position.take_back(pile)))
    yield from _retrieved(at, seen)
    if position.owed is pile.other and (odds := seen.unseen_beside()):
        yield Prelude(odds, _just_after(at, _flipped(at, pile.other, seen.time)))
    yield from _plays(Prelude(1.0, at), seen)
    if odds := seen.unseen_move() if position.owed is pile else seen.unseen_stall():
        flipped = Prelude(odds, _just_after(at, _flipped(at, pile, seen.time)))
        yield flipped
        yield from _plays(flipped, seen)


def _just_after(at: Situation, position: Position) -> Situation:
    return at._replace(position=position, pause=0, prompted=False, lull=0)


def _retrieved(at: Situation, seen: Arrival) -> Iterator[Prelude]:
    """A misfit that comes again from a hand must have been taken back, though no camera saw it."""
    if not (seen.sighting.filmed and seen.brought and at.position.is_lying(seen.card)):
        return
    for pile in Pile:
        buried = at.position.stack(pile)[: -1 if pile is seen.sighting.pile else None]
        for place, laid in enumerate(buried):
            if laid.card == seen.card and laid.kind in MISFITS:
                after = at.position.take_back(pile, place)
                yield Prelude(habits.RETRIEVED_UNSEEN, at._replace(position=after))


def _restart(at: Situation, seen: Arrival) -> Prelude:
    variant, position = at.variant, at.position
    could_be_missed = seen.gap.lifted or seen.gap.blind or variant.tops_stay
    odds = (1.0 if could_be_missed else habits.NEVER) * flip_chance(at, seen)
    if first := variant.first_after_restart(position, seen.sighting.pile):
        odds *= likeness(first, seen) + habits.NOT_THE_BOTTOM_CARD
    return Prelude(odds, at._replace(position=variant.restarted(position), prompted=True), True)


def _flipped(at: Situation, pile: Pile, time: float) -> Position:
    player = None
    if at.variant.flips_are_own(at.position):
        player = partner_of(at, pile) if at.position.owed is pile else 1 + (pile is Pile.RIGHT)
    return at.position.flip(pile, Laid(at.variant.all_ranks, None, Kind.FLIP, player, time))


def _plays(start: Prelude, seen: Arrival) -> Iterator[Prelude]:
    at, pile = start.at, seen.sighting.pile
    position = at.position
    for odds in seen.unseen_plays():
        ranks = position.free(at.variant.fitting(position.stack(pile)[-1].ranks))
        if not ranks:
            return
        position = position.lay(pile, Laid(ranks, None, Kind.PLAY, seen.only_player, seen.time))
        yield Prelude(start.odds * odds, _just_after(at, position))
