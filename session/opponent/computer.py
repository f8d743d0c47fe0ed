"""The computer at the table. It stands between vision and the referee, and adds its own cards.

It judges no card itself: what lies on the piles, and whether the person has flipped, it asks of
the referee's state.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from random import Random
from typing import Protocol

from referee.cards import Card
from referee.events import Change, Event, Kind, Origin, Pile, Sighting, View
from referee.inference.evidence import side_chance
from referee.referee import Referee
from referee.state import Phase, State
from session.opponent import count_in
from session.opponent.choosing import Chooser
from session.opponent.deck import Deck
from session.opponent.flipping import Flipping
from session.opponent.opponents import COMPUTER, PERSON
from session.opponent.skills import Skill
from session.opponent.slapping import Slap

_HOLDING_BACK = 2.0  # seconds; a hand that stays over a pile for longer is only blocking it
_TAKING_BACK = 4.0  # seconds that it waits for the person to take a misfit back
_SAYS_STUCK = 1.2  # seconds for which nothing must fit before it says so
_AFTER_FLIP = 0.1  # seconds from the voice's "flip!" to its card
_DOWN = 0.5  # the chance that a card has landed; vision also reports those it only glimpsed
_PLAYING = (Phase.PLAYING, Phase.STALLED, Phase.ASKING, Phase.LOST_TRACK, Phase.RESHUFFLING)


class Refereed(Protocol):
    """What the computer needs of the session that it plays in."""

    @property
    def referee(self) -> Referee: ...

    @property
    def state(self) -> State: ...

    def feed(self, event: Event) -> list[Change]: ...


@dataclass
class _Deal:
    """What lasts for one game of Speed, or one round of Spit."""

    key: tuple[int, int | None]
    deck: Deck
    chooser: Chooser
    flipping: Flipping
    laid: list[Sighting] = field(default_factory=list)  # its own cards, oldest first
    glimpsed: set[tuple[Pile, float]] = field(default_factory=set)  # may yet prove to have landed
    slap: Slap | None = None
    shared_out: bool = False  # the piles have been taken for the next round


class Computer:
    """``skill`` is asked at each deal, since an even match follows the results.

    ``beginner`` says whether the voice is counting the flips in at the beginners' pace.
    """

    def __init__(
        self,
        table: Refereed,
        skill: Callable[[], Skill],
        seed: int | str,
        beginner: Callable[[], bool] = lambda: False,
    ) -> None:
        self.stuck = False
        self._table, self._skill, self._chance = table, skill, Random(seed)
        self._beginner, self._rules = beginner, table.referee.rules
        self._deal: _Deal | None = None
        self._card_at = self._able_at = self._prompted_at = -math.inf
        self._was_stuck = False  # when the person's last card landed

    @property
    def slap(self) -> Slap | None:
        return self._deal.slap if self._deal else None

    @property
    def news(self) -> tuple[bool, bool, Pile | None]:
        """Changes when it has something to tell that no call does."""
        return self.stuck, self.slap is not None, self.slap.taken if self.slap else None

    def on_top(self) -> dict[Pile, Card]:
        """Those of its cards that are the top of a pile."""
        state = self._table.state
        last = {each.pile: each.card for each in (self._deal.laid if self._deal else ())}
        return {
            pile: card
            for pile, card in last.items()
            if card and state.tops[pile] == card and not state.piles[pile].cleared
        }

    def see(self, sighting: Sighting) -> list[Change]:
        """Give a real sighting to the referee, after giving way to it if it came first."""
        if not self._table.state.in_game or sighting.revises:
            # Its own cards are freshly dealt, so this is no game that was under way unseen.
            sighting = replace(sighting, found=False)
        changes: list[Change] = []
        if self._deal and self._has_just_landed(self._deal, sighting):
            changes = self._give_way(self._deal, sighting)
            self._was_stuck = self.stuck or self._table.state.phase is Phase.STALLED
            self._card_at = max(self._card_at, sighting.time)
        elif sighting.card and not self._deal:
            self._card_at = sighting.time
        sighting = _as_the_persons(sighting) if sighting.card else sighting
        return changes + self.tell(self.slap.see(sighting) if self.slap else sighting)

    def act(self, now: float, approached: Collection[Pile], blind: bool = False) -> list[Change]:
        """Make the move that is due, if any. A real hand is near the ``approached`` piles."""
        state, deal = self._table.state, self._deal
        self.stuck = False
        if deal is None:
            return []
        self._follow_round(deal, now)
        if blind or not state.in_game or state.phase not in _PLAYING:
            deal.chooser.forget()
            return []
        counted_in = now >= self._prompted_at + count_in.beats(self._beginner())[-1] + _AFTER_FLIP
        if pile := deal.flipping.due(state, approached, now, self._was_stuck, counted_in):
            flip = Sighting(now, pile, View.CARD, deal.deck.flip(), None, Origin.SIDE, virtual=True)
            return self._lay(deal, flip)
        if state.phase is Phase.RESHUFFLING or self._must_wait(deal, now):
            deal.chooser.forget()
            return []
        return self._play(deal, now, approached)

    def tell(self, event: Event) -> list[Change]:
        """Give the referee an event, and listen to what it says."""
        changes = self._table.feed(event)
        deal = self._follow_deal()
        for change in changes:
            if change.call.kind is Kind.STALL and not change.withdrawn:
                self._prompted_at = change.call.called_at
            if deal and change.call.kind is Kind.TOOK:
                deal.shared_out = not change.withdrawn
        return changes

    def _play(self, deal: _Deal, now: float, approached: Collection[Pile]) -> list[Change]:
        state = self._table.state
        hand = deal.deck.hand(state.players[COMPUTER - 1].most)
        intent = deal.chooser.intent(hand, state.tops, now)
        if intent is None:
            self.stuck = bool(hand) and now - max(self._card_at, self._able_at) >= _SAYS_STUCK
            return []
        self._able_at = now
        if now < intent.due + _HOLDING_BACK * (intent.pile in approached):
            return []
        deal.chooser.played(hand)
        deal.deck.play(intent.card)
        play = Sighting(now, intent.pile, View.CARD, intent.card, COMPUTER, Origin.HAND)
        return self._lay(deal, replace(play, virtual=True))

    def _has_just_landed(self, deal: _Deal, real: Sighting) -> bool:
        """Whether this is the first word that a new card is down."""
        if real.card is None:
            return False
        key, down = (real.pile, real.time), real.landed is None or real.landed > _DOWN
        if not real.revises:
            if not down:
                deal.glimpsed.add(key)
            return down and real.card not in self._table.state.piles[real.pile].real[-2:]
        if down and key in deal.glimpsed:
            deal.glimpsed.remove(key)
            return True
        return False

    def _give_way(self, deal: _Deal, real: Sighting) -> list[Change]:
        """Take back its cards that came after a real one, or a flip that the person made too."""
        changes = []
        for own in [each for each in reversed(deal.laid) if each.pile is real.pile]:
            both_flipped = own.origin is real.origin is Origin.SIDE and own.time == self._card_at
            if own.time < real.time and not (both_flipped and real.time - own.time < _SAYS_STUCK):
                break
            deal.laid.remove(own)
            if own.player and own.card:
                deal.deck.take_back(own.card)
            retraction = Sighting(own.time, own.pile, View.CLEAR, revises=True, virtual=True)
            changes += self.tell(replace(retraction, seen_at=real.known_at))
        return changes

    def _lay(self, deal: _Deal, card: Sighting) -> list[Change]:
        deal.laid.append(card)
        self._card_at, self._was_stuck = card.time, False
        return self.tell(card)

    def _must_wait(self, deal: _Deal, now: float) -> bool:
        state = self._table.state
        misfits = (pile.misfit_since for pile in state.piles.values())
        misfit = any(since is not None and now - since < _TAKING_BACK for since in misfits)
        lifted = any(state.tops[pile] and state.piles[pile].cleared for pile in Pile)
        return bool(misfit or lifted or deal.flipping.owed or deal.slap)

    def _follow_deal(self) -> _Deal | None:
        state = self._table.state
        if state.game is None:
            self._deal = None
        elif self._deal is None or self._deal.key != (state.game.number, state.game.round):
            deck = Deck(self._rules, state.players[COMPUTER - 1].dealt, self._chance)
            chooser = Chooser(self._rules, self._skill(), self._chance)
            key = (state.game.number, state.game.round)
            self._deal = _Deal(key, deck, chooser, Flipping(self._rules.rounds))
        return self._deal

    def _follow_round(self, deal: _Deal, now: float) -> None:
        state = self._table.state
        blocked = state.phase is Phase.STALLED and state.game and state.game.flips_left == 0
        ended = self._rules.rounds and (blocked or state.phase is Phase.BETWEEN_ROUNDS)
        if not ended or deal.shared_out:
            deal.slap = None
        elif deal.slap:
            deal.slap.wait(now)
        else:
            sizes = {pile: contents.size for pile, contents in state.piles.items()}
            deal.slap = Slap.open(sizes, now, deal.chooser.delay())


def _as_the_persons(sighting: Sighting) -> Sighting:
    """Whichever seat vision saw a real card come from, it is not the computer's."""
    if sighting.origin is Origin.SIDE and not sighting.origins:
        return sighting
    brought = bool(sighting.player) or sighting.origin is Origin.HAND
    if not (sighting.filmed or sighting.origins):
        return replace(sighting, player=PERSON)
    side = side_chance(sighting)
    origins = (round(1 - side, 4), 0.0, side)
    return replace(sighting, player=PERSON if brought else None, origins=origins)
