"""Follows the table from game to game (R1 to R3), and runs the timers."""

from __future__ import annotations

import copy
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from referee import timing
from referee.cards import Card
from referee.deal import Arrival
from referee.events import Action, Call, Change, Command, Kind, Origin, Pile, Sighting, Tick, View
from referee.games import Game, new_game
from referee.rules import Rules
from referee.sheet import Sheet
from referee.umpire import Timer

_GONE = (View.EMPTY, View.BACK)


@dataclass
class _Watch:
    """What is known of one pile, game or no game."""

    view: View = View.CLEAR
    gone: bool = False  # lifted or face down, whatever has covered the spot since
    hidden_since: float | None = None
    blind: bool = False
    cleared: bool = True  # it has been gone since the last deal, so a card here starts the next
    taker: int | None = None
    starters: list[Arrival] = field(default_factory=list)


@dataclass
class _Lift:
    """The piles are off the table. What was ruled is undone if the same tops come back."""

    time: float
    cause: int
    tops: dict[Pile, Card]
    returned: dict[Pile, Arrival] = field(default_factory=dict)
    before: Game | None = None
    ruled: list[Change] = field(default_factory=list)


class Judge:
    """A state machine from events to calls, written on ``sheet``.

    It knows nothing of corrections.
    """

    def __init__(self, rules: Rules, sheet: Sheet, takers: Mapping[int, int]) -> None:
        self.rules, self.sheet, self.takers = rules, sheet, takers
        self.game: Game | None = None
        self.paused = False
        self.deadline: float | None = None
        self._watches = {pile: _Watch() for pile in Pile}
        self._lift: _Lift | None = None
        self._blind_since: float | None = None
        self._gap = 0.0  # seconds for which the picture was last lost
        self._during_pause: dict[Pile, tuple[int, Sighting]] = {}
        self._results: dict[int, Call | None] = {}
        self._untaken = False  # the last deal's piles have not been seen to leave

    @property
    def between_games(self) -> bool:
        return self._lift is None and (self.game is None or self.game.over)

    def view(self, pile: Pile) -> View:
        return self._watches[pile].view

    def tick(self, tick: Tick) -> None:
        self.advance(tick.time)
        if not tick.final:
            return
        self._rule_lift()
        lift, game = self._lift, self.game
        # No card has followed what was taken for a reshuffle, so the cards were packed away.
        if lift and lift.before and game and game.playing and lift.before.sure_last_card():
            self._undo_lift(lift)
        if self._lift is None and self.game and self.game.playing:
            self.game.umpire.settle()
            if (last := self.game.sure_last_card()) and last.player:
                self.game.went_out(last.player, last)
        self._run_timers()

    def advance(self, now: float) -> None:
        self.sheet.now = max(self.sheet.now, now)
        if self.deadline is not None and self.deadline <= now:
            self._run_timers()

    def sight(self, cause: int, sighting: Sighting, allowed: bool = False) -> None:
        self.advance(sighting.known_at)
        if self.paused:
            if sighting.view in (View.CARD, *_GONE):
                self._during_pause[sighting.pile] = (cause, sighting)
            return
        if sighting.revises:
            if self.game and self.game.playing:
                self.game.umpire.confirm(sighting)
        else:
            self._watch(cause, sighting, allowed)
        self._run_timers()

    def add(self, cause: int, sighting: Sighting) -> None:
        """Lay a card that vision missed.

        Others may still hide above it, so the pile stays unseen.
        """
        if self.game and self.game.playing and sighting.card:
            self.game.see(
                Arrival(cause, sighting, sighting.card, allowed=sighting.origin is not Origin.SIDE)
            )
            self._run_timers()

    def obey(self, cause: int, command: Command, game: int | None, ended: float | None) -> None:
        """Act on a command. It is about ``game``, whose last call was at ``ended``."""
        self.advance(command.time)
        if command.action in (Action.PAUSE, Action.RESUME):
            self._pause(cause, command)
        elif command.action is Action.SPEED:
            self._check_claim(cause, command)
        elif game is not None:
            won = command.action is Action.WINNER
            kind, reason = (Kind.WIN, "The players' word") if won else (Kind.ABANDON, "Abandoned")
            self._declare(
                Call(
                    kind,
                    command.time if ended is None else ended,
                    reason,
                    game,
                    cause,
                    player=command.player,
                )
            )
        self._run_timers()

    def _run_timers(self) -> None:
        while timer := min(self._timers(), key=lambda timer: timer.due, default=None):
            if timer.due > self.sheet.now:
                break
            timer.ring()
        self.deadline = timer.due if timer else None

    def _timers(self) -> Iterator[Timer]:
        if self._blind_since is not None or self.game is None:
            return
        if self._lift is None:
            watches = [self._watches[top.pile] for top in self.game.deal.tops]
            yield from self.game.timers(all(watch.hidden_since is None for watch in watches))
        elif self._lift.before is None:
            yield Timer(self._lift.time + timing.LIFTED, self._rule_lift)

    def _watch(self, cause: int, sighting: Sighting, allowed: bool = False) -> None:
        watch, view = self._watches[sighting.pile], sighting.view
        unseen = 0.0 if watch.hidden_since is None else max(sighting.time - watch.hidden_since, 0)
        blind, watch.view = watch.blind, view
        self._track_blindness(sighting.time)
        if view in (View.COVERED, View.LOST, *_GONE):
            watch.hidden_since = sighting.time if watch.hidden_since is None else watch.hidden_since
            watch.blind |= view is View.LOST
        elif sighting.card or not watch.gone:
            watch.hidden_since, watch.blind = None, False
        if view in _GONE:
            self._pile_gone(cause, sighting)
        elif sighting.card:
            watch.gone = False
            self._card_shows(Arrival(cause, sighting, sighting.card, unseen, blind, allowed))

    def _track_blindness(self, now: float) -> None:
        if any(watch.view is View.LOST for watch in self._watches.values()):
            self._blind_since = now if self._blind_since is None else self._blind_since
        elif self._blind_since is not None:
            if self.game and self.game.playing:
                self.game.umpire.resume(now, now - self._blind_since)
            self._gap, self._blind_since = now - self._blind_since, None

    def _pile_gone(self, cause: int, sighting: Sighting) -> None:
        watch, game = self._watches[sighting.pile], self.game
        if not watch.gone:
            watch.taker = sighting.player
        watch.gone, watch.cleared, watch.starters = True, True, []
        if self._lift:
            self._lift.returned.pop(sighting.pile, None)
        elif (
            game and (tops := game.deal.tops) and all(self._watches[top.pile].gone for top in tops)
        ):
            if game.playing:
                self._lift = _Lift(sighting.time, cause, {top.pile: top.card for top in tops})
            else:
                self._take_piles(sighting.time)

    def _take_piles(self, time: float) -> None:
        if self.game and self._untaken:
            self._untaken = False
            takers = {pile: watch.taker for pile, watch in self._watches.items()}
            self.game.piles_taken(time, takers, self.takers)

    def _rule_lift(self) -> None:
        lift, game = self._lift, self.game
        if lift and game and lift.before is None:
            lift.before = copy.deepcopy(game, {id(self.sheet): self.sheet})
            start = len(self.sheet.changes)
            game.piles_lifted(lift.time, lift.cause)
            if not game.playing:
                self._take_piles(lift.time)
            lift.ruled = self.sheet.changes[start:]

    def _undo_lift(self, lift: _Lift) -> None:
        for change in reversed(lift.ruled):
            self.sheet.changes.append(Change(change.call, not change.withdrawn))
        self.game, self._lift, self._untaken = lift.before or self.game, None, True

    def _card_shows(self, arrival: Arrival) -> None:
        """R3: decide what a lift was, then pass the card to the deal or keep it for the next."""
        lift, pile = self._lift, arrival.sighting.pile
        if lift is None or self.game is None:
            self._pass_on(arrival)
            return
        same = lift.tops.get(pile) == arrival.card
        if same:
            lift.returned[pile] = arrival
            if len(lift.returned) < len(lift.tops):
                return
        if same or (lift.returned and lift.before is None and not self.game.reshuffle_due):
            self._undo_lift(lift)
            self.game.piles_returned(arrival.sighting.time)
            self._pass_on(arrival)
            return
        self._rule_lift()
        self._lift = None
        for card in (*lift.returned.values(), arrival):
            self._pass_on(card)

    def _pass_on(self, arrival: Arrival) -> None:
        watch = self._watches[arrival.sighting.pile]
        if self.game and self.game.playing:
            watch.cleared, deal = False, self.game.deal
            top = deal.top(arrival.sighting.pile)
            if arrival.blind and top and top.card != arrival.card:
                deal.unwatched += int(self._gap / timing.UNWATCHED_CARD)
            self.game.see(arrival)
        elif watch.cleared:
            watch.starters = [*self._early_plays(watch.starters, arrival), arrival]
            self._start_if_ready()

    def _early_plays(self, starters: list[Arrival], arrival: Arrival) -> list[Arrival]:
        """The cards beneath ``arrival`` if it was played on them before the other pile started."""
        played = (
            starters
            and arrival.sighting.player
            and self.rules.fits(arrival.card, starters[-1].card)
        )
        return (
            starters
            if played and arrival.sighting.time - starters[0].sighting.time < timing.EARLY_PLAY
            else []
        )

    def _start_if_ready(self) -> None:
        """R2."""
        game = self.game if self.game and not self.game.over else None
        ready = [watch for watch in self._watches.values() if watch.starters]
        expected = (game or new_game(self.rules, self.sheet, 0, True)).piles_expected
        if len(ready) < expected or (self.game and self._untaken and not self._all_cleared()):
            return
        arrivals = sorted(
            (a for watch in ready for a in watch.starters), key=lambda a: a.sighting.time
        )
        if game:
            self._take_piles(arrivals[0].sighting.time)
            game.deal_again()
        else:
            if self.game:
                self._results[self.game.number] = self.game.result
            known = not any(arrival.sighting.found for arrival in arrivals)
            game = self.game = new_game(
                self.rules, self.sheet, min(a.cause for a in arrivals), known
            )
        self._untaken = True
        for watch in self._watches.values():
            watch.starters, watch.cleared, watch.taker = [], not watch.starters, None
        for arrival in arrivals:
            game.see(replace(arrival, unseen=0.0, blind=False))

    def _all_cleared(self) -> bool:
        return self.game is None or all(
            self._watches[top.pile].cleared for top in self.game.deal.tops
        )

    def _pause(self, cause: int, command: Command) -> None:
        pausing = command.action is Action.PAUSE
        if pausing == self.paused:
            return
        self.paused = pausing
        moved, self._during_pause = self._during_pause, {}
        for pile in sorted(Pile, key=lambda pile: pile in moved):
            place, sighting = moved.get(
                pile, (cause, Sighting(0, pile, View.LOST if pausing else View.CLEAR))
            )
            self._watch(place, Sighting(command.time, pile, sighting.view, sighting.card))

    def _check_claim(self, cause: int, command: Command) -> None:
        game, player = self.game, command.player
        if game is None or player is None:
            return
        last = next(
            (c for c in reversed(game.deal.landings) if c.is_played and c.player in (player, None)),
            None,
        )
        if (
            game.playing
            and last
            and last.kind in (Kind.PLAY, Kind.UNSURE)
            and game.deal.may_be_out(player)
        ):
            self._lift = None
            game.went_out(player, last)
            return
        left = game.deal.targets[player - 1] - game.deal.count(player).most
        if left > 0:
            reason = f"Not out yet: {left} card{'s' * (left > 1)} left by the count"
        else:
            reason = (
                "Not out yet: the last card does not stand" if game.playing else "The count agrees"
            )
        self.sheet.make(Call(Kind.CLAIM, command.time, reason, game.number, cause, player=player))

    def _declare(self, result: Call) -> None:
        """Put the players' word in place of a game's result, ending it if it is still on."""
        game = self.game
        if game and game.number == result.game:
            if game.playing:
                game.close_deal()
            self.sheet.withdraw(game.result)
            game.over, game.result, self._lift = True, self.sheet.make(result), None
        elif result.game in self._results:
            self.sheet.withdraw(self._results[result.game])
            self._results[result.game] = self.sheet.make(result)
