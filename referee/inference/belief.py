"""The likeliest histories of a deal so far: a beam search over the moves that explain each card."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple, TypeAlias

from referee.events import PLAYERS, Kind
from referee.inference import deals, habits
from referee.inference.evidence import Arrival
from referee.inference.moves import NOTHING, Move, Situation, moves
from referee.inference.unseen import Prelude, preludes
from referee.rules.position import Position, Stack
from referee.rules.variants import Variant

_WIDTH = 16  # histories kept
_EXTENDED = 20  # of the likeliest moves are played out, since some merge
_FAINT = 1e-4  # of the likeliest one's weight: a history that weighs less is dropped
_FAINT_ONCE_AGREED = 2e-3  # the same, at a fair card whose call people have seen and let stand
_MOST_GAIN = 8  # unseen moves make a card at most this many times likelier
_UNSEEN_MARGIN = 10  # times that faintest weight, for unseen moves to be worth working out
_SUREST_END = 0.999  # after corrections: no count rules out the later cards that people let stand
_ONE_EACH = 2  # odds for a pair of flips that came from different players

_by_weight = attrgetter("weight")


class Opener(NamedTuple):
    """The first flip of a pair."""

    time: float = 0.0
    prompted: bool = False
    player: int | None = None  # as the sighting named them
    slid_over: float = 1.0  # the chance that it was not held ready in a hand
    slow_odds: float = 1.0  # that its partner takes longer than most
    after_a_lull: bool = False

    def step_odds(self, time: float) -> float:
        """How much more often than a play its partner comes at this time."""
        step = next((each for each in habits.IN_STEP if time < self.time + each.seconds), None)
        if step is None:
            return 1.0
        odds = step.held_ready + self.slid_over * (step.slid_over - step.held_ready)
        unforeseen = self.after_a_lull and step.seconds <= habits.COUNTED_IN
        return odds / habits.BOTH_OVERLOOKED if unforeseen else odds


class History(NamedTuple):
    """``moves`` has one for each sighting. ``active`` is when a card last came or went."""

    weight: float
    position: Position
    moves: tuple[Move, ...] = ()
    active: float = 0.0
    opener: Opener = Opener()

    @property
    def held_up(self) -> bool:
        """Whether the last card is a misfit. Once play has gone on beside one, it stops nobody."""
        return self.position.misfit_since(self.active)

    def partner_odds(self, now: float) -> float:
        """The odds that the flip which is owed has not come by ``now``."""
        position, opener = self.position, self.opener
        if position.owed is None or position.out or not position.stack(position.owed):
            return 1.0
        if now >= opener.time + habits.FLIP_PAIR:
            return habits.SLOW_PARTNER if opener.prompted else habits.NO_PARTNER
        return opener.slow_odds if now >= opener.time + habits.TOGETHER else 1.0


Belief: TypeAlias = tuple[History, ...]  # likeliest first; the weights add up to 1


class Context(NamedTuple):
    """What every history shares."""

    variant: Variant
    prompted_at: float = -math.inf  # when "Stuck?" was last asked
    mixed_before: bool = False
    patience: float = habits.BRISK  # seconds of quiet that mean a stall at this table


class Update(NamedTuple):
    belief: Belief
    likelihood: float  # how much likelier the game made the card than chance would


class _Option(NamedTuple):
    weight: float
    history: History
    at: Situation
    move: Move


def believing(histories: Iterable[History]) -> Belief:
    """Merge histories that no later card could tell apart, and keep the likeliest."""
    merged: dict[object, History] = {}
    for history in sorted(histories, key=_by_weight, reverse=True):
        held, left, stocks, known, (one, two), _, _, unowned, owed, out = history.position
        table = (_top_of(one), _top_of(two), held, left, stocks, known, unowned, owed, out)
        first = merged.setdefault(key := (table, _took_back_a_late_card(history)), history)
        if first is not history:
            merged[key] = History(first.weight + history.weight, *first[1:])
    kept = sorted(merged.values(), key=_by_weight, reverse=True)[:_WIDTH]
    total = sum(history.weight for history in kept)
    return tuple(History(history.weight / total, *history[1:]) for history in kept)


def _top_of(stack: Stack) -> object:
    """What the next cards depend on. A card's ranks and cause imply the rest, and hash quickly."""
    if not stack:
        return None
    top, beneath = stack[-1], stack[-2].ranks if len(stack) > 1 else None
    return top.ranks, top.card is None, top.kind, top.player, top.time, top.cause, beneath


def _took_back_a_late_card(history: History) -> bool:
    """A foul would have left the same table, but the call on the card needs the two apart."""
    move = history.moves[-1] if history.moves else NOTHING
    return move.kind is Kind.TAKE_BACK and move.on is not None and move.on.kind is Kind.LATE


def reweighed(belief: Belief, odds: Callable[[History], float]) -> Belief:
    factors = [odds(history) for history in belief]
    if min(factors) == max(factors):
        return belief
    pairs = list(zip(belief, factors, strict=True))
    total = sum(history.weight * factor for history, factor in pairs)
    scaled = (History(each.weight * factor / total, *each[1:]) for each, factor in pairs if factor)
    return tuple(sorted(scaled, key=_by_weight, reverse=True))


def chance(belief: Belief, holds: Callable[[History], object]) -> float:
    return sum(history.weight for history in belief if holds(history))


def chance_out(belief: Belief, player: int | None = None) -> float:
    """That the player has gone out, or that either has."""
    players = (player,) if player else PLAYERS
    return sum(history.weight for history in belief if history.position.out in players)


def updated(belief: Belief, context: Context, seen: Arrival) -> Update:
    """The belief once a card has shown on a pile."""
    options = _options(belief, context, seen)
    likelihood = sum(option.weight for option in options)
    if not options:  # a log can ask for the impossible, such as a flip by a player who is out
        options = [_Option(1.0, belief[0], Situation(context.variant, belief[0].position), NOTHING)]
    extended = (each for option in options[:_EXTENDED] for each in _extended(option, seen))
    return Update(believing(extended), likelihood)


def _options(belief: Belief, context: Context, seen: Arrival) -> list[_Option]:
    """The moves that are worth keeping, likeliest first."""
    options: list[_Option] = []
    faint = _FAINT_ONCE_AGREED if seen.told.kind in (Kind.PLAY, Kind.FLIP) else _FAINT
    least, most_gain = 0.0, seen.most_unseen * _MOST_GAIN / _UNSEEN_MARGIN
    for history in belief:
        at = _situation(history, context, seen)
        if (unlanded := history.weight * (1 - seen.landed)) > least:
            options.append(_Option(unlanded, history, at, NOTHING))
        for start in _starts(at, seen, history.weight * most_gain > least):
            before = history.weight * start.odds
            if start.at is not at and before * _MOST_GAIN <= least * _UNSEEN_MARGIN:
                continue
            for odds, move in moves(start.at, seen, least / before):
                if (weight := odds * before) > least:
                    least = max(least, weight * faint)
                    move = move._replace(restart=True) if start.restart else move
                    options.append(_Option(weight, history, start.at, move))
    return sorted((each for each in options if each.weight > least), key=_by_weight, reverse=True)


def _starts(at: Situation, seen: Arrival, unseen_matters: bool) -> Iterator[Prelude]:
    """The table as it was last seen, and then as it may have become."""
    yield Prelude(1.0, at)
    if unseen_matters or not any(at.position.stocks):
        yield from preludes(at, seen)


def _situation(history: History, context: Context, seen: Arrival) -> Situation:
    opener, named = history.opener, seen.sighting.player
    partner_odds = history.partner_odds(seen.time) * opener.step_odds(seen.time)
    if named and opener.player:
        partner_odds *= seen.slip if named == opener.player else _ONE_EACH
    pause = seen.time - history.active
    return Situation(
        context.variant,
        history.position,
        pause,
        prompted=context.prompted_at > history.active,
        lull=pause / context.patience if seen.sighting.filmed else 0,
        partner_odds=partner_odds * seen.as_partner(opener.slid_over),
        mixed_before=context.mixed_before,
        held_up=history.held_up,
    )


def _extended(option: _Option, seen: Arrival) -> Iterator[History]:
    """The history after a move. There are several where it may have been a last card."""
    history, move = option.history, option.move
    position, active, opener = _played(option.at, seen, move), history.active, history.opener
    # A card that was found lying there came at some time unknown, and tells nothing of the pace.
    if (move.kind or move.laid) and not (seen.sighting.found and seen.gap.blind):
        active = max(active, seen.time)
    if move.laid and seen.gap.uncountable:
        position = position._replace(known=False)
    if position.owed and (move.kind is Kind.FLIP or not history.position.owed):
        opener = _opener(option.at, seen)
    goes_on = 1.0
    for share, ended, last in _goings_out(position, seen, move):
        goes_on -= share
        yield History(option.weight * share, ended, (*history.moves, last), active, opener)
    if goes_on > 1e-9:
        yield History(option.weight * goes_on, position, (*history.moves, move), active, opener)


def _opener(at: Situation, seen: Arrival) -> Opener:
    prompted = at.prompted or seen.gap.blind
    slid_over, slow_odds = seen.source.slid_over, 1.0
    if seen.sighting.filmed and not prompted:
        slow_odds = habits.SLOW_PARTNER * max(slid_over, habits.SLOW_FROM_THE_HAND)
    lull = prompted or at.lull >= habits.LULL
    return Opener(seen.time, prompted, seen.sighting.player, slid_over, slow_odds, lull)


def _played(at: Situation, seen: Arrival, move: Move) -> Position:
    position, pile, laid = at.position, seen.sighting.pile, move.laid
    if laid is None:
        return position.take_back(pile) if move.kind else position
    if move.kind is Kind.FLIP:
        return at.variant.flip(position, pile, laid, move.alone)
    if move.uncovered:
        position = position.take_back(pile).take_back(pile)
    for _ in range(move.run - 1):
        under = laid._replace(ranks=at.variant.all_ranks, card=None, cause=None)
        position = position.lay(pile, under)
    return position.lay(pile, laid)


def _goings_out(
    after: Position, seen: Arrival, move: Move
) -> Iterator[tuple[float, Position, Move]]:
    """For each player whose last card it may be: the chance, the position and their move."""
    laid, pile = move.laid, seen.sighting.pile
    if laid is None or after.out or seen.told.not_last or not deals.may_end(after):
        return
    if not (move.kind is Kind.PLAY or (move.kind is Kind.FLIP and laid.player)):
        return
    players = [laid.player] if laid.player else PLAYERS
    for player in players:
        owned = laid if laid.player else laid._replace(player=player)
        ended = after if laid.player else after.take_back(pile).lay(pile, owned)
        if seen.in_deck:
            share = deals.last_card_share(ended, player)
            share = min(share, _SUREST_END) if seen.told.in_game else share
        else:
            share = ended.to_go(player) <= 0  # the computer never misdeals
        if share:
            yield share / len(players), ended._replace(out=player), move._replace(laid=owned)
