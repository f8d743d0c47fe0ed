"""When games start and end: follows both piles from one game to the next, and keeps the clock."""

from __future__ import annotations

import copy
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from referee.corrections import Amended
from referee.events import Action, Command, Origin, Pile, Sighting, View, opponent
from referee.game import Carried, Game
from referee.inference import habits
from referee.inference.evidence import Arrival, Gap, weigh
from referee.lifts import Lift
from referee.piles import GONE, Watch
from referee.redeals import Redeal
from referee.rules.variants import Variant

_ONLY_DELAY = (View.REACH, View.COVERED)  # a hand may put a call off, but brings none forward
_PROBABLY = 0.5  # a card that starts a pile must have landed with this chance
_AFTERMATH = 12  # cards after a win; more are the game going on, whatever becomes of it
_JUST_AFTER = 0.01  # seconds between a game's last card and one that is added after it


class Bounds(NamedTuple):
    """A game that is judged again keeps its number, and no other starts before ``end``."""

    number: int | None = None
    end: int = 0


@dataclass
class Games:
    """Fields are replaced, never changed in place, but for ``game``."""

    variant: Variant
    carried: Carried = field(default_factory=Carried)
    bounds: Bounds = field(default_factory=Bounds)
    game: Game | None = None
    finished: Game | None = None  # the game before, just as the next one starts
    paused: bool = False
    now: float = -math.inf
    watches: Mapping[Pile, Watch] = field(default_factory=lambda: dict.fromkeys(Pile, Watch()))
    _lift: Lift | None = None
    _redeal: Redeal | None = None  # since a reshuffle, while it may have been a new deal
    _won: Game | None = None  # as it was when a win last stood
    _during_pause: Mapping[Pile, tuple[int, Amended]] = field(default_factory=dict)
    _added_early: tuple[Arrival, ...] = ()  # cards that were added before their deal's starters

    def snapshot(self) -> Games:
        return replace(self, game=copy.copy(self.game), finished=None)

    @property
    def deadline(self) -> float:
        """When something may next be called, if no event comes before."""
        game, lift = self.game, self._lift
        if game is None or self.watches[Pile.LEFT].lost or self.watches[Pile.RIGHT].lost:
            return math.inf
        return lift.due(game, self.now) if lift else game.deadline

    @property
    def piles_expected(self) -> int:
        game = self.game
        position = game.position if game and not game.over else self.variant.deal()
        return self.variant.piles_used(position)

    def advance(self, now: float) -> None:
        while (due := self.deadline) <= now:
            self.now = max(self.now, due)
            self._rule_lift(self.now)
            self._call()
        self.now = max(self.now, now)

    def finish(self) -> None:
        """The log has ended, so no card is coming."""
        if self._lift:
            self._rule_lift(self.now, final=True)
        elif self.game:
            self.game.signs = replace(self.game.signs, final=True)
            self._call()
        if self.game:
            self.game.signs = replace(self.game.signs, final=False)

    def close(self, time: float) -> None:
        """The next game starts at this time, so the piles were not lifted for a reshuffle."""
        self.advance(time)
        if self._lift and self.game and not self.game.result:
            self._rule_lift(time, back=True, may_restart=False)
        if self.game:
            self.game.closed, self._lift = True, None

    def sight(self, cause: int, amended: Amended) -> None:
        sighting = amended.sighting
        if not self.paused:
            self._watch(cause, amended)
            if sighting.view not in _ONLY_DELAY:
                self._call()
        elif sighting.view in (View.CARD, *GONE):
            self._during_pause = {**self._during_pause, sighting.pile: (cause, amended)}

    def add(self, cause: int, amended: Amended) -> None:
        """Lay a card that vision missed. Others may hide above it, so the pile stays unseen."""
        game, seen = self._with_piles(), self._arrival(cause, amended, Gap())
        if seen is None:
            return
        if game is None or not game.arrivals:
            self._added_early += (seen,)
            return
        ended = self._lift or game.closed or game.ending
        game.see(_no_later_than(seen, game) if ended else seen)
        self._reconsider(game)

    def recall(self, earlier: Game) -> None:
        """After a revision has been gone back over, go on from what had really been said."""
        game = self._with_piles()
        same = game and (game.number, game.round) == (earlier.number, earlier.round)
        if game and same and game.arrivals and game.recall(earlier):
            self._reconsider(game)

    def obey(self, cause: int, command: Command) -> None:
        game = self.game
        if command.action in (Action.PAUSE, Action.RESUME):
            self._pause(cause, command)
        elif game is None:
            return
        elif command.action is Action.SPEED:
            self._shout(game, cause, command.player or 1)
        elif command.action is Action.CARDS_LEFT:
            self._lift = None
            game.take_count(command)
        else:
            game.closed, self._lift, self._redeal = True, None, None
            self._call()
            game.decide(cause, command)

    def _with_piles(self) -> Game | None:
        """The game, as it was before the piles were lifted if they have been."""
        return copy.copy(self._lift.before) if self._lift else self.game

    def _reconsider(self, game: Game) -> None:
        """Carry on from a change to what ``_with_piles`` gave."""
        lift = self._lift
        game.call(game.called_at if lift or game.signs.lifted else self.now)
        if lift:
            self.game, self._lift = copy.copy(game), replace(lift, before=game)
            if lift.away is not None:
                self._rule_lift(self.now)

    def _shout(self, game: Game, cause: int, player: int) -> None:
        answer = game.shout(self.now, cause, player)
        if self._lift:
            before = copy.copy(self._lift.before)
            before.heard_shout(player, answer)
            self._lift = replace(self._lift, before=before)

    def _call(self) -> None:
        game = self.game
        # Once the piles have gone, a quiet table says no more.
        if game and game.arrivals and not (game.verdict or game.signs.lifted or self._lift):
            hidden = frozenset(p for p, w in self.watches.items() if w.hidden_since is not None)
            if hidden != game.signs.hidden:
                game.signs = replace(game.signs, hidden=hidden)
            game.call(self.now)
        elif game:
            game.deadline = math.inf

    def _change(self, pile: Pile, watch: Watch) -> None:
        self.watches = {**self.watches, pile: watch}

    def _arrival(self, cause: int, amended: Amended, gap: Gap) -> Arrival | None:
        sighting, told = amended
        if sighting.card is None:
            return None
        return weigh(cause, sighting, sighting.card, gap, told, self.variant.has_side_piles)

    def _watch(self, cause: int, amended: Amended) -> None:
        sighting, game = amended.sighting, self.game
        pile, view, time = sighting.pile, sighting.view, sighting.time
        watch = self.watches[pile]
        # A starter that is removed still starts its pile, or the game would be lost with it.
        if amended.told.removed and not watch.cleared:
            view = View.CLEAR
        if game and watch.lost and view is not View.LOST:
            game.signs = replace(game.signs, since=time)
        if view is View.REACH:
            self._change(pile, replace(watch, reached_at=time))
            if game:
                game.reached_at = time
        elif sighting.virtual:
            if view is View.CARD and (seen := self._arrival(cause, amended, Gap())):
                self._card_shows(seen)
        elif view in GONE:
            self._change(pile, watch.taken(sighting))
            self._pile_gone(cause, sighting)
        elif view in (View.COVERED, View.LOST) or (view is View.CLEAR and watch.gone):
            self._change(pile, watch.hidden(time, lost=view is View.LOST))
        elif view is View.CLEAR:
            self._change(pile, watch.shown(watch.card))
        else:
            self._real_card(cause, amended)

    def _real_card(self, cause: int, amended: Amended) -> None:
        sighting, pile = amended.sighting, amended.sighting.pile
        watch = self.watches[pile]
        gap = watch.gap(sighting.time, self.watches[pile.other])
        if (
            self.game
            and _may_be_dealt_again(self.game, gap, sighting)
            and sighting.card != watch.card
        ):
            watch = replace(watch, cleared=True)
        self._change(pile, watch.shown(sighting.card))
        if seen := self._arrival(cause, amended, gap):
            self._card_shows(seen)

    def _pile_gone(self, cause: int, sighting: Sighting) -> None:
        game, lift, self._redeal = self.game, self._lift, None
        if lift:
            others = (each for each in lift.returned if each.sighting.pile is not sighting.pile)
            self._lift = replace(lift, returned=tuple(others))
        elif game and not game.closed:
            used = {pile: self.watches[pile] for pile in Pile if game.position.stack(pile)}
            if used and all(watch.gone for watch in used.values()):
                tops = {pile: watch.card for pile, watch in used.items()}
                self._lift = Lift(sighting.time, cause, tops, copy.copy(game))
                if game.ending:
                    self._rule_lift(sighting.time)

    def _rule_lift(
        self, now: float, back: bool = False, final: bool = False, may_restart: bool = True
    ) -> None:
        """The piles have stayed away: that is a restart, the end of a round, or of the game."""
        lift = self._lift
        if lift is None:
            return
        away = round(now - lift.time, 3)
        game = self.game = copy.copy(lift.before)
        self._lift = replace(lift, away=away)
        game.signs = replace(game.signs, away=away, back=back, final=final)
        game.call(lift.time)
        if may_restart and game.may_restart():
            game.restart(lift.time, lift.cause)
            return
        game.closed = True
        if not game.over:
            if not game.ending:
                game.end_round(lift.time, lift.cause)
            self._share_out(game, lift.time)

    def _share_out(self, game: Game, time: float) -> None:
        game.next_round(time, {pile: watch.taker for pile, watch in self.watches.items()})

    def _card_shows(self, seen: Arrival) -> None:
        """Decide what a lift was, then give the card to the deal or keep it for the next."""
        if seen.landed < _PROBABLY and self.watches[seen.sighting.pile].cleared:
            return
        lift, game = self._lift, self.game
        for card in self._end_lift(lift, game, seen) if lift and game else [seen]:
            self._deal_with(card)
            self._weigh_redeal(card)

    def _end_lift(self, lift: Lift, game: Game, seen: Arrival) -> list[Arrival]:
        """Returns the cards that have now come."""
        old_top = lift.is_old_top(seen, game)
        if old_top and len(lift.returned) + 1 < len(lift.tops):
            self._lift = replace(lift, returned=(*lift.returned, seen))
            return []
        if lift.was_tidying(old_top):
            self.game, self._lift = copy.copy(lift.before), None
            self.game.signs = replace(self.game.signs, since=seen.time)
            self.watches = {p: replace(w, cleared=False) for p, w in self.watches.items()}
            return [seen]
        if not game.result:
            self._rule_lift(seen.time, back=True)
        self._lift, cards = None, [*lift.returned, seen]
        reshuffled = self.game is not None and not self.game.closed
        if reshuffled and lift.before.position.known and seen.cause >= self.bounds.end:
            self._redeal = Redeal.at(lift, cards[0])
        return cards

    def _weigh_redeal(self, seen: Arrival) -> None:
        if self._redeal is None:
            return
        redeal = self._redeal = self._redeal.after(seen)
        if redeal.is_proved:
            self.finished, self.game = redeal.ended, copy.copy(redeal.new)
            self._redeal = self._won = None

    def _deal_with(self, seen: Arrival) -> None:
        game, pile = self.game, seen.sighting.pile
        alone = self.watches[pile].is_played_alone(seen, self.variant.rules)
        if alone and game and game.closed and not game.over:
            game.allow_one_pile()
            self._start_if_ready()
        watch = self.watches[pile]
        if game and not game.closed and not (game.ending and watch.cleared):
            self._change(pile, replace(watch, cleared=False))
            self._play_on(game, seen)
        elif watch.cleared and not _is_leftover(seen, game):
            self._change(pile, watch.starting(seen, self.variant.rules))
            self._start_if_ready()

    def _play_on(self, game: Game, seen: Arrival) -> None:
        """Cards after a win withdraw it only if they make sense as a game."""
        won = copy.copy(game) if game.result else self._won
        if won and (won.number != game.number or game.cards_since(won) > _AFTERMATH):
            won = None
        game.see(seen)
        if won and game.sense.lost:
            self.game = copy.copy(won)
            self.game.closed = True
        self._won = won

    def _start_if_ready(self) -> None:
        game, watches = self.game, self.watches
        cards = sorted((c for w in watches.values() for c in w.starters), key=lambda c: c.time)
        if game and not all(watches[p].cleared for p in Pile if game.position.stack(p)):
            return
        if game and not game.closed and not game.over:
            self._share_out(game, cards[0].time)
        if len({card.sighting.pile for card in cards}) < self.piles_expected:
            return
        game = self.game = self._game_for(cards)
        self._redeal = None
        self.watches = {
            pile: replace(watch, starters=(), cleared=not watch.starters, taker=None)
            for pile, watch in watches.items()
        }
        for card in cards:
            game.see(replace(card, gap=Gap(), silent=card.told.removed))
        for card in self._added_early:
            game.see(_just_after(card, game))
        self._added_early = ()

    def _game_for(self, starters: list[Arrival]) -> Game:
        """The game that these cards start, or carry on."""
        game, first = self.game, min(card.cause for card in starters)
        bounded = max(card.cause for card in starters) < self.bounds.end
        if game is None or (game.over and not bounded):
            known = not any(card.sighting.found for card in starters)
            number = self.bounds.number if bounded and self.bounds.number is not None else first
            self.finished = game
            return Game.start(self.variant, number, known, game.legacy if game else self.carried)
        if not self.variant.in_rounds:
            game.restart(round(starters[0].time - _JUST_AFTER, 3), first)
            return game
        if game.arrivals:
            self._share_out(game, starters[0].time)
        game.closed, game.round = False, game.round + 1
        return game

    def _pause(self, cause: int, command: Command) -> None:
        """A pause is time unseen."""
        pausing = command.action is Action.PAUSE
        if pausing == self.paused:
            return
        self.paused, moved, self._during_pause = pausing, self._during_pause, {}
        for pile in sorted(Pile, key=lambda pile: pile in moved):
            unmoved = Amended(Sighting(0, pile, View.LOST if pausing else View.CLEAR))
            place, amended = moved.get(pile, (cause, unmoved))
            view, card = amended.sighting.view, amended.sighting.card
            found = Sighting(command.time, pile, view, card, found=True)
            self._watch(place, amended._replace(sighting=found))
        self._call()


def _may_be_dealt_again(game: Game, gap: Gap, sighting: Sighting) -> bool:
    """Whether a game has ended, and there has been time for a deal that nobody saw."""
    long_over = game.result and sighting.time - game.view[0].active > habits.LONGEST_DISPUTE
    return bool(long_over or (game.ending and gap.blind and gap.seconds > habits.TOSSING))


def _is_leftover(seen: Arrival, game: Game | None) -> bool:
    """Whether the loser tossed it down just after the piles had gone."""
    winner, sighting = game.result.player if game and game.result else None, seen.sighting
    if not winner or seen.told.in_game or sighting.origin is Origin.SIDE:
        return False
    return sighting.player == opponent(winner) and seen.gap.seconds < habits.TOSSING


def _just_after(seen: Arrival, game: Game) -> Arrival:
    time = round(game.view[0].active + _JUST_AFTER, 3)
    return replace(seen, sighting=replace(seen.sighting, time=time))


def _no_later_than(seen: Arrival, game: Game) -> Arrival:
    """A card that is added to a game after its end is timed within it."""
    return min(seen, _just_after(seen, game), key=lambda each: each.time)
