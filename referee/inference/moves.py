"""The moves that could explain a sighting, and how likely people are to make each.

A weight is the chance of the move, times how much likelier it makes the card than a card drawn at
random, times what the evidence says for it.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from referee.events import PLAYERS, Kind, Pile, opponent
from referee.inference import deals, habits
from referee.inference.evidence import Arrival
from referee.rules.position import HAND, MISFITS, Laid, Position, Ranks, Stack
from referee.rules.variants import Offence, Variant

_KNOWN_CARD = 52  # how much likelier a card is when it is the one expected
_RANKS = 13
_MAY_SHOW = 4  # deeper cards, of which any may be the one that shows when a pile slides
_TYPED_HASTE = 1e-6  # share of typed cards that are flips with no pause: a typist misses none


class Move(NamedTuple):
    """One explanation. ``kind`` is None for a leftover, and for a card that changed nothing.

    ``laid`` is the card that it put on the pile, and ``on`` the one that was on top.
    """

    kind: Kind | None
    laid: Laid | None = None
    on: Laid | None = None
    run: int = 1  # cards that went down at once
    alone: bool = False  # a flip that has no partner
    restart: bool = False  # the piles had been made into new side piles
    offence: Offence | None = None
    uncovered: bool = False  # it won a race unseen, and shows now that the loser is taken back


NOTHING = Move(None)
Weighed: TypeAlias = Iterator[tuple[float, Move]]


class Situation(NamedTuple):
    """The table as a card arrives, in one history."""

    variant: Variant
    position: Position
    pause: float = 0.0  # seconds since the last card
    prompted: bool = False  # "Stuck?" was asked in that time
    lull: float = 0.0  # that time as a share of the table's patience, if a camera measured it
    partner_odds: float = 1.0  # that the owed flip, if there is one, comes just so
    mixed_before: bool = False  # the last game's deck was mixed
    held_up: bool = False  # the last card was a misfit


class _Face(NamedTuple):
    """The weights of the card's having landed as it was read, and of its being another rank."""

    as_read: float
    misread: float


class _Fit(NamedTuple):
    likelier: float  # how much likelier a fair play makes the rank
    misfit: float  # the share of the possible top cards that it does not fit


class _Way(NamedTuple):
    """A way to have played the card, whoever did. With ``ranks``, it was misread."""

    weight: float
    kind: Kind
    run: int = 1
    ranks: Ranks | None = None


class _Haste(NamedTuple):
    """The odds of a player's card so soon after the top ones, if it fits and if it does not."""

    fair: float = 1.0
    misfit: float = 1.0


_UNHURRIED = _Haste()


def moves(at: Situation, seen: Arrival, least: float) -> Weighed:
    """Each move that would put the card there. Some that weigh under ``least`` are left out."""
    position, told = at.position, seen.told
    stack = position.stack(seen.sighting.pile)
    lying = seen.in_deck and position.is_lying(seen.card)
    twin = _twin_odds(at, seen) if lying and not told.corrected else 1.0
    face = _Face(seen.landed * seen.read * twin, seen.landed * (1 - seen.read))
    if not stack:
        yield from _flips(at, seen, face, least)
        return
    if unmoved := seen.unmoved(lying or _may_be_next_down(stack, seen)):
        yield from _uncoverings(seen, stack, lying, unmoved)
    if position.out:
        yield from _after_the_end(at, seen, face, least)
        return
    if told.kind is not Kind.PLAY and not told.ruled:
        yield from _flips(at, seen, face, least)
    yield from _plays(at, seen, face, least)
    if len(stack) > 2 and stack[-1].kind is Kind.LATE and seen.in_deck and not told.ruled:
        yield from _winner_of_the_race(seen, stack, face)


def flip_chance(at: Situation, seen: Arrival) -> float:
    """The chance that the next card begins a pair of flips."""
    if at.prompted:
        return habits.FLIP_WHEN_ASKED
    if at.lull >= habits.LULL or seen.told.kind is Kind.FLIP:
        return habits.FLIP_AFTER_A_LULL
    if seen.only_player and seen.source.side > 1:
        return habits.FLIP_UNCOUNTED
    if not seen.sighting.filmed:
        return habits.FLIP_AFTER[-1].share if at.pause >= habits.PAUSE else _TYPED_HASTE
    shares = (step.share for step in habits.FLIP_AFTER if at.pause >= step.seconds)
    return max(shares, default=habits.FLIP_AT_ONCE)


def likeness(laid: Laid, seen: Arrival) -> float:
    """How much likelier the reading is if it shows that card again."""
    if laid.card is None:
        return _RANKS / len(laid.ranks) * (seen.card.rank in laid.ranks)
    if laid.card.rank != seen.card.rank:
        return 1 - seen.read
    return _KNOWN_CARD * (seen.read if laid.card == seen.card else seen.slip * seen.sighting.filmed)


def partner_of(at: Situation, pile: Pile) -> int | None:
    """Whose count the flip that is owed on the pile goes to."""
    first = at.position.last_flip(pile.other)
    return opponent(first.player) if first and first.player else None


@cache
def _fit(variant: Variant, rank: int, tops: Ranks) -> _Fit:
    fits = [variant.fitting(frozenset({top})) for top in tops]
    likelier = sum(_RANKS / len(ranks) for ranks in fits if rank in ranks)
    return _Fit(likelier / len(fits), sum(rank not in ranks for ranks in fits) / len(fits))


def _twin_odds(at: Situation, seen: Arrival) -> float:
    """The odds of a card that is lying on the piles already."""
    mixed = deals.mixed_chance(at.position.twins, seen.slip, at.mixed_before)
    return mixed + (1 - mixed) * seen.slip


def _laid(seen: Arrival, kind: Kind | None, player: int | None, ranks: Ranks | None = None) -> Laid:
    """With ``ranks``, the card was misread, and is one of those."""
    card = None if ranks else seen.card
    ranks = ranks or frozenset({seen.card.rank})
    return Laid(ranks, card, kind, player, seen.time, seen.cause, seen.in_deck)


def _may_be_next_down(stack: Stack, seen: Arrival) -> bool:
    """Whether it may be the card under a misfit, which was misread before it was covered."""
    if len(stack) < 2 or stack[-1].kind not in MISFITS:
        return False
    beneath = stack[-2]
    return beneath.card is None and beneath.cause is not None and seen.card.rank in beneath.ranks


def _uncoverings(seen: Arrival, stack: Stack, lying: bool, odds: float) -> Weighed:
    """No card came: the top one shows again, or was taken back, or slid aside."""
    real = [laid for laid in stack if laid.in_deck] if lying or not stack[-1].in_deck else stack
    if real and real[-1].cause is not None:
        yield odds * likeness(real[-1], seen) / 2, NOTHING
    if len(real) > 1 and real[-1] is stack[-1]:
        top = real[-1]
        taken = habits.MISFIT_TAKEN_BACK if top.kind in MISFITS else habits.FAIR_TAKEN_BACK
        yield odds * taken * likeness(real[-2], seen), Move(Kind.TAKE_BACK, on=top)
    typed_as_played = seen.brought and not seen.sighting.filmed
    if lying and not typed_as_played and any(laid.card == seen.card for laid in real[:-2]):
        yield odds * habits.SLID * _KNOWN_CARD / min(len(real) - 2, _MAY_SHOW), NOTHING


def _winner_of_the_race(seen: Arrival, stack: Stack, face: _Face) -> Weighed:
    """A card that was covered too soon to be seen. The hand that uncovers it seems to bring it."""
    hidden, loser = stack[-2], stack[-1].player
    if hidden.kind is Kind.PLAY and hidden.cause is None and loser:
        laid = _laid(seen, Kind.PLAY, seen.told.player or opponent(loser))
        laid = laid._replace(time=round(hidden.time - habits.QUICKEST_CARD, 3))
        odds = habits.WON_UNSEEN * likeness(hidden, seen) * seen.by(seen.told.player or loser)
        yield face.as_read * odds, Move(Kind.PLAY, laid, stack[-3], uncovered=True)


def _after_the_end(at: Situation, seen: Arrival, face: _Face, least: float) -> Weighed:
    """Once a player is out, a card is the loser's: their flip, or a leftover."""
    loser = opponent(at.position.out or 1)
    if at.position.owed is seen.sighting.pile and at.variant.flips_are_own(at.position):
        yield from _flips(at, seen, face, least)
    elif seen.told.added and not seen.by(opponent(loser)):
        # People add a missed card at the end without meaning that it came after the last one.
        yield from _plays(at, seen, face, least) if seen.by(loser) else _flips(at, seen, face, 0)
    if not seen.told.in_game:
        yield sum(face) * _leftover_odds(at, seen, loser), Move(None, _laid(seen, None, None))


def _leftover_odds(at: Situation, seen: Arrival, loser: int) -> float:
    """The loser tosses cards down after a moment, and as often as not plays out those that fit."""
    position, tossed = at.position, _leftovers_fitting(at)
    timing = 1.0 if tossed else _first_leftover_odds(at.pause, position.left[loser - 1])
    top = position.stack(seen.sighting.pile)[-1]
    fit = _fit(at.variant, seen.card.rank, top.ranks)
    spare = 1.0 if len(tossed) < position.left[loser - 1] else seen.slip
    stray = habits.STRAY_CARD * fit.misfit * (seen.by(1) + seen.by(2))
    source = max(spare * seen.by(loser), stray, habits.NEVER * seen.source.side)
    plays_out = habits.STILL_PLAYING_OUT if len(tossed) > 1 and all(tossed) else habits.PLAYING_OUT
    return timing * (habits.TOSSED + plays_out * fit.likelier) * source


def _leftovers_fitting(at: Situation) -> list[bool]:
    """For each leftover on the piles, whether it fits the card beneath."""
    return [
        bool(laid.ranks & at.variant.fitting(beneath.ranks))
        for stack in at.position.piles
        for beneath, laid in pairwise(stack)
        if laid.kind is None
    ]


def _first_leftover_odds(pause: float, cards_left: int) -> float:
    if pause >= habits.PAUSE:
        return habits.TOSSED_SOON if pause < habits.TOSSING else habits.TOSSED_LATE
    unstoppable = pause < habits.IN_FLIGHT or cards_left == 1
    return habits.TOSSED_IN_FLIGHT if unstoppable else habits.TOSSED_AT_ONCE


def _flips(at: Situation, seen: Arrival, face: _Face, least: float) -> Weighed:
    variant, position, pile = at.variant, at.position, seen.sighting.pile
    stack = position.stack(pile)
    odds = _flip_odds(at, seen) if stack else 1.0
    bottom = variant.bottom_flip(position, pile)
    if odds * (_KNOWN_CARD if bottom else 1) < least:
        return
    if bottom:
        # The second flip of the last pair still comes from a side pile.
        from_the_side = face.as_read * (1 if position.owed else habits.SLID)
        face = face._replace(as_read=seen.landed * likeness(bottom, seen) + from_the_side)
    on, others = stack[-1] if stack else None, variant.all_ranks - {seen.card.rank}
    for pairing in _pairings(at, seen, from_below=bottom is not None):
        for reading, ranks in ((face.as_read, None), (face.misread, others)):
            if (weight := odds * pairing.odds * reading) > least:
                laid = _laid(seen, Kind.FLIP, pairing.player, ranks)
                yield weight, Move(Kind.FLIP, laid, on, alone=pairing.alone)


def _flip_odds(at: Situation, seen: Arrival) -> float:
    if at.position.owed is seen.sighting.pile:
        return at.partner_odds
    return flip_chance(at, seen) * seen.source.side * (habits.NEVER if at.position.owed else 1)


class _Pairing(NamedTuple):
    """``player`` is whose count the flip goes to: nobody's, unless it is their own card."""

    odds: float
    player: int | None
    alone: bool = False


def _pairings(at: Situation, seen: Arrival, from_below: bool) -> list[_Pairing]:
    """Whether a partner is to follow the flip."""
    variant, position, pile = at.variant, at.position, seen.sighting.pile
    own = variant.flips_are_own(position) and not from_below
    if position.owed is pile:
        return [_Pairing(1.0, partner_of(at, pile) if own else None)]
    able = PLAYERS if from_below else variant.flippers(position)
    player = (seen.bringer or (1 if pile is Pile.LEFT else 2)) if own else None
    if own and not position.stack(pile):  # both start the game, however few cards they have
        return [_Pairing(1.0, player)]
    unable = habits.FROM_THE_HAND if own else habits.NEVER if position.known else 1.0
    if len(able) != 1:
        pair = unable ** (2 - len(able))
        pair = pair if own else max(pair, habits.ONE_PAIR_MORE)
        return [_Pairing(pair, player), _Pairing(habits.ALONE, player, True)]
    if own:
        alone = 1.0 if player == able[0] else habits.ON_THE_FAR_PILE
        return [_Pairing(unable, player), _Pairing(alone, able[0], True)]
    # People often share the reshuffled cards out evenly, so that both can flip after all.
    return [_Pairing(unable if variant.in_rounds else 1.0, None), _Pairing(1.0, None, True)]


def _plays(at: Situation, seen: Arrival, face: _Face, least: float) -> Weighed:
    position = at.position
    top = position.stack(seen.sighting.pile)[-1]
    odds = _play_odds(at, seen)
    ways = _ways(at, seen, face.as_read)
    if face.misread * odds > least:
        ways += _misreadings(at, seen, top, face.misread)
    offence = None if seen.told.ruled or not seen.in_deck else at.variant.offence(position)
    one, two = seen.source.one, seen.source.two
    for player, by in ((None, one + two),) if one == two else ((1, one), (2, two)):
        held = max(position.left[player - 1] if player else max(position.left), 1)
        haste = _haste(at, seen, player)
        if held == 1 and at.lull >= habits.DAWDLING:
            by *= habits.LAST_CARD_OVERLOOKED
        for way in ways:
            weight = odds * by * way.weight * (habits.NEVER if way.run > held else 1)
            weight *= haste.fair if way.kind is Kind.PLAY else haste.misfit
            races_own_card = way.kind is Kind.LATE and player and player == top.player
            if weight > least and not races_own_card:
                kind = Kind.FOUL if offence else way.kind
                laid = _laid(seen, kind, player, way.ranks)
                yield weight, Move(kind, laid, top, way.run, offence=offence)


def _play_odds(at: Situation, seen: Arrival) -> float:
    position, pile = at.position, seen.sighting.pile
    odds = 1 - flip_chance(at, seen)
    if position.stack(pile)[-1].kind in MISFITS:
        odds *= habits.OVER_A_MISFIT
    elif at.held_up:
        odds *= habits.BESIDE_A_MISFIT
    return odds * (habits.BEFORE_A_FLIP if position.owed else 1)


def _haste(at: Situation, seen: Arrival, player: int | None) -> _Haste:
    """Only a camera times cards well enough for this to tell."""
    if at.pause >= habits.CROSSING or not seen.sighting.filmed:
        return _UNHURRIED
    odds, unforeseen, pile = 1.0, 1.0, seen.sighting.pile
    top, beside = at.position.stack(pile)[-1], at.position.stack(pile.other)
    if _just_played(top, seen, habits.QUICKEST_CARD):
        odds *= habits.QUICKER
    if player and top.player == opponent(player) and _just_played(top, seen, habits.REACTION):
        unforeseen = habits.FORESEEN
    if player and beside and beside[-1].player == player:
        odds *= habits.TWO_HANDED if _just_played(beside[-1], seen, habits.CROSSING) else 1
    return _Haste(odds * unforeseen, odds)


def _just_played(laid: Laid, seen: Arrival, seconds: float) -> bool:
    timed = laid.cause is not None and laid.in_deck
    return abs(seen.time - laid.time) < seconds and timed and laid.kind is not Kind.FLIP


def _ways(at: Situation, seen: Arrival, as_read: float) -> list[_Way]:
    """The ways to have played the card as it was read."""
    if seen.told.ruled:
        return [_Way(as_read, seen.told.ruled)]
    stack = at.position.stack(seen.sighting.pile)
    top = stack[-1]
    fit = _fit(at.variant, seen.card.rank, top.ranks)
    raced = _raced(at, seen, stack) if fit.misfit else 0.0
    ways = [
        _Way(as_read * habits.FAIR * fit.likelier, Kind.PLAY),
        _Way(as_read * habits.LATE * fit.misfit * raced, Kind.LATE),
    ]
    # A card that was right when the hand set off has lost a race with the computer, and no more.
    if raced and not top.in_deck:
        return ways
    ways.append(_Way(as_read * habits.FOUL * fit.misfit, Kind.FOUL))
    shortest = top.card and seen.in_deck and at.variant.shortest_run(seen.card, top.card)
    if shortest:
        ways += _runs(shortest, as_read * _RANKS / 2 * (habits.RUN_IN_A_RACE if raced else 1))
    return ways


def _runs(shortest: int, weight: float) -> list[_Way]:
    lengths = {shortest: 1.0, shortest + 2: habits.DOUBLING_BACK}
    return [
        _Way(weight * odds * habits.RUNS[run], Kind.PLAY, run)
        for run, odds in lengths.items()
        if run in habits.RUNS
    ]


def _misreadings(at: Situation, seen: Arrival, top: Laid, misread: float) -> list[_Way]:
    """Fair plays of another rank. A few ranks are kept apart, so that later cards can choose."""
    ranks = at.variant.fitting(top.ranks) - {seen.card.rank}
    each = [frozenset({rank}) for rank in ranks] if len(ranks) < HAND else [ranks]
    return [_Way(misread * habits.FAIR / len(each), Kind.PLAY, ranks=ranks) for ranks in each]


def _raced(at: Situation, seen: Arrival, stack: Stack) -> float:
    """How much likelier the card is if it was meant for one that has only just been covered."""
    best = 0.0
    for depth in range(len(stack) - 1, 0, -1):
        top = stack[depth]
        # A computer's card is only on the screen, so a hand that is under way cannot see it.
        decided = seen.time if top.in_deck else min(seen.time, seen.gap.reached_at)
        if decided - top.time >= habits.RACE:
            break
        best = max(best, _fit(at.variant, seen.card.rank, _covered(at, stack[:depth])).likelier)
        if top.in_deck:
            break
    return best


def _covered(at: Situation, beneath: Stack) -> Ranks:
    """The card that last showed there. Those inside a run never did."""
    any_rank = at.variant.all_ranks
    shown = (each for each in reversed(beneath) if each.kind is Kind.FLIP or each.ranks != any_rank)
    return next(shown, beneath[-1]).ranks
