"""Speed, Spit and each way to restart, behind one interface. A house rule's effect goes here."""

from __future__ import annotations

from enum import Enum
from functools import cache

from referee.cards import Card
from referee.events import PLAYERS, Kind, Pile, opponent
from referee.rules import CoveredFoul, Restart, Rules
from referee.rules.position import HAND, Laid, Pair, Position, Ranks, added


class Offence(Enum):
    """Why a card is a foul though it may fit, in the words of its call."""

    EARLY = "before both flips were down"


class Variant:
    """Speed with a reshuffle. Each other variant overrides only what it does differently."""

    in_rounds = False
    gathers_piles = True  # when the flips run out, the centre piles become the new ones

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.all_ranks = frozenset(range(0 if rules.jokers else 1, 14))
        self._fitting: dict[Ranks, Ranks] = {}

    @property
    def has_side_piles(self) -> bool:
        return not self.rules.own_flips

    @property
    def tops_stay(self) -> bool:
        return self.rules.tops_stay

    def deal(self, held: Pair | None = None, known: bool = True) -> Position:
        held, flips = held or self.rules.cards, self.rules.flips_each
        return Position(held, held, (flips, flips), known)

    def piles_used(self, position: Position) -> int:
        return 2

    def fitting(self, tops: Ranks) -> Ranks:
        """The ranks that may go on a card of any of these."""
        if tops not in self._fitting:
            fit = self.rules.ranks_fit
            ranks = (rank for rank in self.all_ranks if any(fit(rank, top) for top in tops))
            self._fitting[tops] = frozenset(ranks)
        return self._fitting[tops]

    def shortest_run(self, card: Card, top: Card) -> int | None:
        """The fewest cards that lead from ``top`` to ``card``; None if runs are not allowed."""
        return self.rules.steps(card, top) if self.rules.runs else None

    def offence(self, position: Position) -> Offence | None:
        """Why any card that is played now is a foul, if it is."""
        if not (self.rules.wait_for_flips and position.owed):
            return None
        both_played_on = position.players_since_a_flip >= set(PLAYERS)
        return None if both_played_on else Offence.EARLY

    def is_blocked(self, position: Position) -> bool:
        """Whether every card that could fit is on the piles."""
        return not any(position.free(self.fitting(top.ranks)) for top in position.tops)

    def flips_are_own(self, position: Position) -> bool:
        """Whether a flip is one of its player's cards, and so counts toward going out."""
        return self.rules.own_flips and not any(position.stocks)

    def flippers(self, position: Position) -> list[int]:
        """The players who have a card to flip."""
        if self.flips_are_own(position):
            return [player for player in PLAYERS if position.left[player - 1] > HAND]
        return [player for player in PLAYERS if position.stocks[player - 1]]

    def flips_left(self, position: Position) -> int | None:
        counted = position.known and not self.flips_are_own(position)
        return max(position.stocks) if counted else None

    def bottom_flip(self, position: Position, pile: Pile) -> Laid | None:
        """The card that is due to come from under the pile as its next flip, if any."""
        return None

    def flip(self, position: Position, pile: Pile, laid: Laid, alone: bool = False) -> Position:
        return position.flip(pile, laid, alone)

    def first_after_restart(self, position: Position, pile: Pile) -> Laid | None:
        """The card that a restart turns up first on the pile, unless that is left to chance."""
        return None

    def restarted(self, position: Position) -> Position:
        return position.gathered(int(self.tops_stay)) if self.gathers_piles else position

    def going_out(self, position: Position, player: int, fouls: int, covered: int) -> Kind:
        """The result, with ``fouls`` standing, of which the player ``covered`` some themselves."""
        if fouls and not self.rules.win_with_foul:
            return Kind.NO_WIN
        if not covered or self.rules.covered_foul == CoveredFoul.COUNTS:
            return Kind.WIN
        return Kind.NO_WIN if self.rules.covered_foul == CoveredFoul.VOID else Kind.DISPUTED

    def next_round(self, position: Position, pile: Pile, taker: int) -> Position:
        """The next deal, once ``taker`` has picked ``pile`` up and the other player the rest."""
        return self.deal()


class TurnOver(Variant):
    """The piles are turned over unshuffled."""

    def first_after_restart(self, position: Position, pile: Pile) -> Laid | None:
        return position.stack(pile)[0]


class BottomCard(Variant):
    """The piles stay where they are, and each one's bottom card goes on top."""

    gathers_piles = False

    def bottom_flip(self, position: Position, pile: Pile) -> Laid | None:
        stack = position.stack(pile)
        return stack[0] if stack and not self.flippers(position) else None

    def flip(self, position: Position, pile: Pile, laid: Laid, alone: bool = False) -> Position:
        bottom = self.bottom_flip(position, pile)
        if bottom and bottom.card in (None, laid.card):
            position = position.without_bottom(pile)
        return position.flip(pile, laid, alone)


class Spit(Variant):
    """Rounds for the whole deck. A round ends where Speed would restart."""

    in_rounds = True
    gathers_piles = False

    @property
    def has_side_piles(self) -> bool:
        return False

    def deal(self, held: Pair | None = None, known: bool = True) -> Position:
        held = held or self.rules.cards
        one, two = (min(count, self.rules.stock) for count in held)
        return Position(held, (one, two), (held[0] - one, held[1] - two), known)

    def piles_used(self, position: Position) -> int:
        """A player with nothing to flip starts no pile."""
        return 1 if min(position.held) <= self.rules.stock else 2

    def going_out(self, position: Position, player: int, fouls: int, covered: int) -> Kind:
        if position.held[player - 1] > self.rules.stock:
            return Kind.ROUND
        return super().going_out(position, player, fouls, covered)

    def next_round(self, position: Position, pile: Pile, taker: int) -> Position:
        # Whoever went out has no stock left, so their count is the surer one.
        player, deck = position.out or 1, self.rules.deck_size
        stock = 0 if position.out else max(position.left[0] - position.unowned // 2, 0)
        taken = position.stack(pile if taker == player else pile.other)
        count = stock + position.stocks[player - 1] + sum(laid.kind is not None for laid in taken)
        count = min(max(count, 1), deck - 1)
        held = added(added((0, 0), player, count), opponent(player), deck - count)
        return self.deal(held, position.known)


_BY_RESTART = {
    Restart.RESHUFFLE: Variant,
    Restart.TURN_OVER: TurnOver,
    Restart.BOTTOM_CARD: BottomCard,
}


@cache
def variant_of(rules: Rules) -> Variant:
    return Spit(rules) if rules.rounds else _BY_RESTART[Restart(rules.restart)](rules)
