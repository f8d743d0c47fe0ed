"""Tallies for the calls that formats 1 and 2 stored without one, as those releases showed them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from referee.events import LANDINGS, Call, Kind, Pile, Tally
from referee.rules import Rules
from referee.rules.position import Pair, added
from referee.rules.variants import variant_of


def with_tallies(calls: Sequence[Call], rules: Rules) -> list[Call]:
    """One game's calls, in order. In a newer game, a call that has none takes the one before."""
    if calls[0].tally is None:
        rebuilt = zip(calls, _rebuilt(calls, rules), strict=True)
        return [call if call.tally else replace(call, tally=tally) for call, tally in rebuilt]
    tallied = [calls[0]]
    for call in calls[1:]:
        tallied.append(call if call.tally else replace(call, tally=tallied[-1].tally))
    return tallied


def _rebuilt(calls: Sequence[Call], rules: Rules) -> Iterator[Tally]:
    stacks: dict[Pile, list[Call]] = {pile: [] for pile in Pile}
    variant, known, doubts = variant_of(rules), calls[0].holdings is not None, 0
    left = variant.deal(calls[0].holdings).left
    for call in calls:
        if call.kind in LANDINGS and call.pile:
            left = _after_laying(left, call, stacks[call.pile], rules)
            doubts += call.kind is Kind.UNSURE or (call.kind is not Kind.FLIP and not call.player)
            stacks[call.pile].append(call)
        elif call.kind is Kind.TAKE_BACK and call.pile and stacks[call.pile]:
            player = stacks[call.pile].pop().player
            left = added(left, player, 1) if player else left
        elif call.kind is Kind.RESHUFFLE:
            stacks = {pile: stack[-1:] if rules.tops_stay else [] for pile, stack in stacks.items()}
        elif call.kind is Kind.TOOK:
            stacks, left = {pile: [] for pile in Pile}, variant.deal(call.holdings).left
        one, two = (stack[-1].card if stack else None for stack in stacks.values())
        most = (max(left[0], 0), max(left[1], 0))
        yield Tally((one, two), most, (max(left[0] - doubts, 0), max(left[1] - doubts, 0)), known)


def _after_laying(left: Pair, call: Call, stack: list[Call], rules: Rules) -> Pair:
    top = stack[-1].card if stack and rules.runs and call.kind is Kind.PLAY else None
    cards = rules.steps(call.card, top) if top and call.card else 1
    return added(left, call.player, -cards) if call.player else left
