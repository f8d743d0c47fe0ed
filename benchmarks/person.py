"""A simulated person who plays the computer with real cards, and knows only what the page shows."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto
from random import Random

from referee.cards import DECK, JOKER, Card
from referee.events import Kind, Pile
from referee.rules import Restart, Rules
from referee.state import Phase
from session.display.state import LiveState
from session.opponent.deck import HAND

REACH = 0.4  # seconds from a hand setting off to its card landing
WITHDRAWAL = 0.35  # seconds from then until the hand has gone
_COMMITTED = 0.25  # seconds before setting off in which a change on the screen goes unnoticed
_SHUFFLING = 4.5  # seconds


class Act(Enum):
    PLAY = auto()
    FLIP = auto()
    TAKE_BACK = auto()
    GATHER = auto()
    SLAP = auto()


@dataclass(frozen=True)
class Move:
    """The hand is on the pile at ``time``. A play was ``decided`` with ``top`` showing."""

    act: Act
    pile: Pile
    time: float
    card: Card | None = None
    top: Card | None = None
    decided: float = 0.0


class Person:
    """They never foul, but a card that is on its way cannot be stopped."""

    def __init__(self, rules: Rules, seed: int, reaction: float = 0.5) -> None:
        self.moves: list[Move] = []
        self.cards: list[Card] = []
        self._rules, self._chance, self._reaction = rules, Random(seed), reaction
        self._spare: list[Card] = []
        self._piles: dict[Pile, list[Card]] = {pile: [] for pile in Pile}
        self._free_at, self._noticed_at = 2.0, 0.0
        self._flips = 0  # left in Spit

    def act(self, state: LiveState, now: float) -> None:
        if now < self._free_at or state.computer is None or state.phase is Phase.OVER:
            return
        slap, game = state.computer.slap, state.game
        if not any(self._piles.values()):
            holdings = game.holdings if game and game.holdings else self._rules.cards
            if slap is None:
                self._deal(holdings, now)
        elif self._take_back(state, now):
            return
        elif slap and slap.taken is None and self.moves[-1].act is not Act.SLAP:
            self._move(Act.SLAP, min(Pile, key=slap.sizes.__getitem__), now + self._delay())
        elif slap:
            self._gather(now + 1)
        elif not self._play(state, now) and state.computer.stuck:
            self._unstick(state, now)

    def _deal(self, holdings: tuple[int, int], now: float) -> None:
        rules = self._rules
        deck = [*DECK, *[JOKER] * rules.copies(0)]
        self._chance.shuffle(deck)
        dealt = min(holdings[0], rules.stock) if rules.rounds else holdings[0]
        self.cards, self._spare = deck[:dealt], deck[dealt:]
        self._flips = holdings[0] - dealt - 1
        one_pile = rules.rounds and min(holdings) <= rules.stock
        for pile in [Pile.LEFT] if one_pile else Pile:
            own = rules.own_flips and pile is Pile.LEFT
            self._flip(pile, (self.cards if own else self._spare).pop(), now)

    def _play(self, state: LiveState, now: float) -> bool:
        tops = {pile: Card.parse(each.card) for pile, each in state.piles.items() if each.card}
        fits = [(c, p) for c in self.cards[:HAND] for p in tops if self._rules.fits(c, tops[p])]
        if not fits:
            self._noticed_at = 0.0
            return False
        self._noticed_at = self._noticed_at or now + self._delay()
        if now >= self._noticed_at:
            card, pile = self._chance.choice(fits)
            self.cards.remove(card)
            self._piles[pile].append(card)
            self.moves.append(Move(Act.PLAY, pile, now + _COMMITTED + REACH, card, tops[pile], now))
            self._free_at, self._noticed_at = self.moves[-1].time + WITHDRAWAL, 0.0
        return True

    def _take_back(self, state: LiveState, now: float) -> bool:
        """Returns whether the last card is still their concern: not called yet, or called back."""
        last = self.moves[-1]
        if last.act is not Act.PLAY or last.card is None:
            return False
        own = (
            c
            for c in state.calls
            if c.card == str(last.card) and abs(c.time - last.time) < 1 and c.player != 2
        )
        call = next((call for call in own if not call.withdrawn), None)
        if call is None:
            return now < last.time + 3
        if call.call not in (Kind.LATE, Kind.FOUL):
            return False
        self.cards.insert(0, self._piles[last.pile].pop())
        self._move(Act.TAKE_BACK, last.pile, now + self._delay(), last.card)
        return True

    def _unstick(self, state: LiveState, now: float) -> None:
        rules, flips_left = self._rules, state.game.flips_left if state.game else None
        pile = next(pile for pile in Pile if self._piles[pile])
        if (rules.rounds or rules.own_flips) and state.phase is not Phase.STALLED:
            return  # a flip from the hand must wait for the count-in
        if rules.rounds:
            if self._flips > 0:
                self._flips -= 1
                self._flip(pile, self._spare.pop(), now)
        elif flips_left:
            self._flip(pile, self._spare.pop(), now)
        elif flips_left is None and len(self.cards) > HAND:
            self._flip(pile, self.cards.pop(), now)
        elif flips_left == 0 or state.players[1].cards_left <= HAND:
            self._restart(now)

    def _restart(self, now: float) -> None:
        if self._rules.restart == Restart.BOTTOM_CARD:
            for pile, stack in self._piles.items():
                self._flip(pile, stack.pop(0) if len(stack) > 2 else self._spare.pop(), now)
            return
        kept = int(self._rules.tops_stay)
        under = [card for stack in self._piles.values() for card in stack[: len(stack) - kept]]
        self._chance.shuffle(under)
        self._spare += under
        if kept:
            self._piles = {pile: stack[-1:] for pile, stack in self._piles.items()}
        else:
            self._gather(now)
        for pile in Pile:
            self._flip(pile, self._spare.pop(), now)

    def _gather(self, now: float) -> None:
        for pile in (pile for pile in Pile if self._piles[pile]):
            self._move(Act.GATHER, pile, now)
        self._piles = {pile: [] for pile in Pile}
        self._free_at += _SHUFFLING

    def _flip(self, pile: Pile, card: Card, now: float) -> None:
        self._piles[pile].append(card)
        self._move(Act.FLIP, pile, now + 0.3, card)
        self._free_at += 0.1

    def _move(self, act: Act, pile: Pile, start: float, card: Card | None = None) -> None:
        self.moves.append(Move(act, pile, max(start, self._free_at) + REACH, card))
        self._free_at = self.moves[-1].time + WITHDRAWAL + 0.3

    def _delay(self) -> float:
        return self._reaction * self._chance.lognormvariate(0, 0.5)
