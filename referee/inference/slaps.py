"""Who took which pile after a round of Spit."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from referee.events import PLAYERS, Pile, opponent
from referee.inference import habits
from referee.inference.belief import Belief, History, believing
from referee.inference.evidence import Arrival
from referee.rules.position import Position
from referee.rules.variants import Variant

_SEEN_TAKING = 0.98  # the chance that a camera names the right taker
_MISCOUNT = 3  # cards by which the count between rounds may be out


class Slap(NamedTuple):
    pile: Pile
    taker: int
    seen: bool
    chance: float


def slap(position: Position, cards: Sequence[Arrival], takers: Mapping[Pile, int | None]) -> Slap:
    """The players' word, which is given on the round's first card; or what was seen; or a guess."""
    pile = Pile.LEFT if position.stack(Pile.LEFT) else Pile.RIGHT
    if told := cards[0].told.taker:
        return Slap(pile, told, True, 1.0)
    other = takers[pile.other] if position.stack(pile.other) else None
    votes = {vote for vote in (takers[pile], other and opponent(other)) if vote}
    if len(votes) == 1:
        filmed = any(each.sighting.filmed for each in cards)
        return Slap(pile, votes.pop(), True, _SEEN_TAKING if filmed else 1.0)
    ahead = position.out or min(PLAYERS, key=position.to_go)
    smaller = len(position.stack(pile)) <= len(position.stack(pile.other))
    return Slap(pile, ahead if smaller else opponent(ahead), False, habits.AHEAD_SLAPS_FIRST)


def next_deal(belief: Belief, variant: Variant, slap: Slap) -> Belief:
    return believing(
        History(history.weight * odds, variant.next_round(history.position, slap.pile, player))
        for history in belief
        for player, odds in ((slap.taker, slap.chance), (opponent(slap.taker), 1 - slap.chance))
        if odds
    )


def dealt_for_one_pile(belief: Belief, variant: Variant) -> Belief:
    """The deals in which a player has nothing to flip, or nearly. If none is, all stay."""
    stock, deck = variant.rules.stock, variant.rules.deck_size
    fitting = []
    for history in belief:
        one, two = history.position.held
        if min(one, two) <= stock + _MISCOUNT:
            fewer = min(one, two, stock)
            held = (fewer, deck - fewer) if one < two else (deck - fewer, fewer)
            fitting.append(History(history.weight, variant.deal(held, history.position.known)))
    return believing(fitting) if fitting else belief
