"""Where every card is, and what each move does to that."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from referee.cards import SUITS, Card
from referee.events import PLAYERS, Kind, Pile

HAND = 5  # cards in a hand; the rest of a player's cards are their draw pile
MISFITS = (Kind.FOUL, Kind.LATE)
_TALLEST = 54  # cards in a deck; whatever lies deeper in a pile is forgotten
_SUIT_BITS = {suit: 1 << place for place, suit in enumerate(SUITS)}

Ranks: TypeAlias = frozenset[int]
Pair: TypeAlias = tuple[int, int]  # a number for each player


class Laid(NamedTuple):
    """A card on a centre pile. If it is not known, ``card`` is None and it has one of ``ranks``.

    ``kind`` is None for a leftover, and ``player`` for a card that counts for nobody known.
    """

    ranks: Ranks
    card: Card | None
    kind: Kind | None
    player: int | None
    time: float
    cause: int | None = None  # the sighting that showed it
    in_deck: bool = True  # False for a card of another deck, which hides no card of this one


Stack: TypeAlias = tuple[Laid, ...]  # from the bottom up


def _bit(card: Card | None) -> int:
    return _SUIT_BITS[card.suit] << 4 * card.rank if card and card.rank else 0


def added(pair: Pair, player: int, change: int) -> Pair:
    return (pair[0] + change, pair[1]) if player == 1 else (pair[0], pair[1] + change)


class Position(NamedTuple):
    """One deal of Speed, or one round of Spit. A move gives a new position.

    ``left`` counts the cards that each player has yet to lay if the deal was right, but for
    ``unowned`` ones that were laid by one of the two. ``stocks`` counts those set aside to flip.
    """

    held: Pair  # all of each player's cards as the deal began
    left: Pair
    stocks: Pair
    known: bool = True  # False if any number of cards may have been played unseen
    piles: tuple[Stack, Stack] = ((), ())
    lying: int = 0  # a bit for each known card on the piles
    twins: int = 0  # cards that were laid while the same card lay on the piles
    unowned: int = 0
    owed: Pile | None = None  # the pile whose flip of a pair has not come yet
    out: int | None = None

    def stack(self, pile: Pile) -> Stack:
        return self.piles[pile is Pile.RIGHT]

    @property
    def tops(self) -> list[Laid]:
        return [stack[-1] for stack in self.piles if stack]

    def misfit_since(self, time: float) -> bool:
        """Whether a top card is a misfit that landed no earlier."""
        for stack in self.piles:
            if stack and stack[-1].time >= time and stack[-1].kind in MISFITS:
                return True
        return False

    def last_flip(self, pile: Pile) -> Laid | None:
        return next((laid for laid in reversed(self.stack(pile)) if laid.kind is Kind.FLIP), None)

    def is_lying(self, card: Card) -> bool:
        return bool(self.lying & _bit(card))

    def free(self, ranks: Ranks) -> Ranks:
        """Those of which some card may still be in a hand."""
        if self.twins:
            return ranks
        return frozenset(rank for rank in ranks if self.lying >> 4 * rank & 15 != 15)

    def misfits_of(self, player: int) -> int:
        count = 0
        for stack in self.piles:
            if stack and stack[-1].player == player and stack[-1].kind in MISFITS:
                count += 1
        return count

    @property
    def last_card_is_a_misfit(self) -> bool:
        return any(self.left[each - 1] <= 0 and self.misfits_of(each) for each in PLAYERS)

    @property
    def players_since_a_flip(self) -> set[int | None]:
        """Whose cards lie on the piles, of those that came after the latest flip."""
        cards = [laid for stack in self.piles for laid in stack]
        flipped_at = max((laid.time for laid in cards if laid.kind is Kind.FLIP), default=0)
        return {laid.player for laid in cards if laid.time > flipped_at}

    def to_go(self, player: int) -> int:
        """A misfit is still its player's card until it is played over."""
        return self.left[player - 1] + self.misfits_of(player)

    def lay(self, pile: Pile, laid: Laid) -> Position:
        held, left, stocks, known, _, lying, twins, unowned, owed, out = self
        if laid.player:
            left = added(left, laid.player, -1)
        elif laid.kind not in (Kind.FLIP, None):
            unowned += 1
        if laid.in_deck:
            bit = _bit(laid.card)
            twins += bool(lying & bit)
            lying |= bit
        piles = self._with(pile, (*self.stack(pile)[1 - _TALLEST :], laid))
        return Position(held, left, stocks, known, piles, lying, twins, unowned, owed, out)

    def flip(self, pile: Pile, laid: Laid, alone: bool = False) -> Position:
        """Both stocks are counted down with the first flip of a pair."""
        if self.owed is pile:
            return self.lay(pile, laid)._replace(owed=None)
        one, two = (max(count - 1, 0) for count in self.stocks)
        return self.lay(pile, laid)._replace(stocks=(one, two), owed=None if alone else pile.other)

    def take_back(self, pile: Pile, place: int = -1) -> Position:
        stack = list(self.stack(pile))
        laid = stack.pop(place)
        piles, lying = self._with(pile, tuple(stack)), self.lying & ~_bit(laid.card)
        after = self._replace(piles=piles, lying=lying)
        if laid.player:
            out = None if laid.player == self.out else self.out
            return after._replace(left=added(self.left, laid.player, 1), out=out)
        if laid.kind is Kind.FLIP:
            return after._replace(owed=None)
        return after._replace(unowned=self.unowned - 1, out=None) if laid.kind else after

    def without_bottom(self, pile: Pile) -> Position:
        bottom, *rest = self.stack(pile)
        piles = self._with(pile, tuple(rest))
        return self._replace(piles=piles, lying=self.lying & ~_bit(bottom.card))

    def gathered(self, kept: int) -> Position:
        """The centre piles have become the side piles, but for ``kept`` cards of each."""
        one, two = (max(len(stack) - kept, 0) for stack in self.piles)
        left, right = (stack[len(stack) - kept :] for stack in self.piles)
        lying = sum({_bit(laid.card) for laid in (*left, *right)})
        return self._replace(stocks=(one, two), piles=(left, right), lying=lying, owed=None)

    def _with(self, pile: Pile, stack: Stack) -> tuple[Stack, Stack]:
        return (stack, self.piles[1]) if pile is Pile.LEFT else (self.piles[0], stack)
