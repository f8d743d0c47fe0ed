"""The referee: an append-only log of events in, an append-only list of calls out."""

from __future__ import annotations

import bisect
from collections.abc import Iterable, Mapping
from dataclasses import replace

from referee import corrections
from referee.calling.rulings import RESULT, Ruling, Subject
from referee.corrections import Amendments, Correction
from referee.errors import InputError
from referee.events import (
    PROMPTS,
    Action,
    Call,
    Change,
    Command,
    Event,
    Kind,
    Tick,
    known_at,
    opponent,
)
from referee.game import Carried, Game, Said
from referee.games import Bounds, Games
from referee.inference.deals import MOST_MISDEALT
from referee.judging import Judge
from referee.ledger import NOTHING_SAID, Ledger, differences
from referee.rules import Rules
from referee.rules.variants import variant_of
from referee.state import State, state_of
from referee.summary import in_order

_STALE = 3.0  # seconds
_CLOCK = (Action.PAUSE, Action.RESUME)  # the only commands that are about no game


class Referee:
    """Rules on events in order. The same events always give the same calls.

    A correction never edits the log. Its own game is judged again, between the same two places in
    the log, and only the calls that differ are withdrawn or made. No other game is touched.
    """

    def __init__(self, rules: Rules | None = None) -> None:
        self.rules = rules or Rules()
        self.events: list[Event] = []
        self._variant, self._ledger = variant_of(self.rules), Ledger()
        self._starts: list[int] = []  # the games' numbers, which are their places in the log
        self._carried: dict[int, Carried] = {}  # into each game
        self._corrections: list[Correction] = []  # those that stand, oldest first
        self._judge = Judge(self.events, Games(self._variant), Amendments())
        self._said: dict[int, Said] = {}  # the rulings of the games that new events can change
        self._state: State | None = None

    @classmethod
    def restore(
        cls,
        rules: Rules,
        events: Iterable[Event],
        calls: Iterable[Call],
        withdrawn: Iterable[int],
        stood: Mapping[int, range],
    ) -> Referee:
        """Take up a stored log. Its calls stand as made, until a correction touches them.

        ``stood`` has, by a call's id, the places of the events that came while it stood.
        """
        referee = cls(rules)
        referee.events += events
        referee._ledger = Ledger(calls, withdrawn)
        referee._starts = referee._stored_starts()
        for place, event in enumerate(referee.events):
            if isinstance(event, Command) and event.action not in _CLOCK:
                standing = (call for call in referee.calls.values() if place in stood[call.id])
                referee._note(place, event, referee.calls.get(event.call or 0), standing)
        referee._resume(referee._judged(referee._starts[-1] if referee._starts else None))
        return referee

    @property
    def calls(self) -> dict[int, Call]:
        """Every call that was made, by id."""
        return self._ledger.calls

    @property
    def withdrawn(self) -> set[int]:
        return self._ledger.withdrawn

    @property
    def amended(self) -> list[Call]:
        """The standing calls to which the latest event gave a new tally, or their player."""
        return self._ledger.amended

    def standing(self) -> list[Call]:
        return self._ledger.standing()

    def rulings(self) -> list[Call]:
        """The calls that this referee would have standing, which a restored log's may not be."""
        again = Referee(self.rules)
        for event in self.events:
            called = event.call if isinstance(event, Command) else None
            again._take(event, self.calls.get(called or 0))
        return in_order(again.standing())

    def state(self) -> State:
        """The table as the referee believes it to be now."""
        if self._state is None:
            game = self._judge.games.game
            result = self._ledger.of_game(game.number).get(RESULT) if game else None
            self._state = state_of(self._judge.games, result)
        return self._state

    def feed(self, event: Event) -> list[Change]:
        """Rule on one event. A tick that changes nothing is left out of ``events``.

        Raises InputError, and changes nothing, for a command that cannot be obeyed.
        """
        self._ledger.amended = []
        if isinstance(event, Tick) and not event.final and event.time < self._judge.games.deadline:
            return []
        if not isinstance(event, Command):
            return self._take(event, None)
        target = self._checked(event)
        return self._take(self._naming_the_loser(event, target), target)

    def run_clock_to(self, time: float) -> None:
        """Tick at each deadline before ``time``, for a log that has no ticks of its own."""
        while (due := self._judge.games.deadline) < time:
            self.feed(Tick(due))

    def _checked(self, command: Command) -> Call | None:
        """Returns the call that it is about."""
        action, target = command.action, self.calls.get(command.call or 0)
        gone = command.call in self.withdrawn and action is not Action.UNDO
        if command.call is not None and (target is None or gone):
            raise InputError("That call no longer stands. Choose one from the list as it is now.")
        corrections.check(command, target)
        number = self._game_at(target.game if target else len(self.events))
        if action is Action.UNDO and not self._corrections_of(number):
            raise InputError("There is no correction to undo in this game.")
        if action not in _CLOCK and number is None:
            raise InputError("No game has started yet.")
        if number is not None:
            self._check_result(command, self._result_of(target))
        return target

    def _result_of(self, target: Call | None) -> Call | None:
        """Of a call's game, or else of the latest."""
        number = self._game_at(target.game if target else len(self.events))
        return None if number is None else self._ledger.of_game(number).get(RESULT)

    def _naming_the_loser(self, command: Command, target: Call | None) -> Command:
        """A count stays one player's, whoever a later correction makes the loser."""
        result = self._result_of(target)
        if command.action is Action.CARDS_LEFT and result and result.player:
            return replace(command, player=opponent(result.player))
        return command

    def _check_result(self, command: Command, result: Call | None) -> None:
        if command.action is Action.VOID and not (result and result.player):
            raise InputError("Nobody has gone out in this game, so there is no win to void.")
        if command.action is not Action.CARDS_LEFT:
            return
        if result is None or result.kind is not Kind.WIN:
            raise InputError("Say who won first, and then how many cards the loser has left.")
        rules = self.rules
        most = rules.deck_size - 1 if rules.rounds else max(rules.cards) + MOST_MISDEALT
        if command.count is None or not 0 < command.count <= most:
            raise InputError(f"Say how many cards the loser has left, from 1 to {most}.")

    def _take(self, event: Event, target: Call | None) -> list[Change]:
        place, now, self._state = len(self.events), known_at(event), None
        self.events.append(event)
        if not isinstance(event, Command) or event.action in _CLOCK:
            return self._publish(self._judge.take_next(place), now)
        number = self._game_at(target.game if target else place)
        if number is None:
            return []
        return self._correct(number, place, event, target)

    def _correct(
        self, number: int, place: int, command: Command, target: Call | None
    ) -> list[Change]:
        is_latest = number == self._starts[-1]
        before = self._said.get(number) if is_latest else self._said_by(self._judged(number))
        correction = self._note(place, command, target, self._ledger.of_game(number).values())
        if correction is None:
            return []
        if is_latest and correction.place == place and correction.is_about_the_game:
            self._judge.amendments = Amendments(self._corrections_of(number))
            self._judge.take_next(place)
            judge = self._judge
        else:
            judge = self._judged(number)
        if is_latest:
            self._resume(judge)
        return self._publish_correction(
            number, correction, before or NOTHING_SAID, self._said_by(judge), command.time
        )

    def _note(
        self, place: int, command: Command, target: Call | None, standing: Iterable[Call]
    ) -> Correction | None:
        """Returns the correction that now stands, or the one that has been undone."""
        number = self._game_at(target.game if target else place)
        if command.action is Action.UNDO:
            # In a stored log, an undo may reach back into the game before.
            latest = self._corrections_of(number) or self._corrections
            if not latest:
                return None
            undone = latest[-1]
            self._corrections.remove(undone)
            return undone
        of_the_game = [call for call in standing if call.game == number]
        self._corrections.append(Correction(place, command, target, of_the_game))
        return self._corrections[-1]

    def _stored_starts(self) -> list[int]:
        """The games that have standing calls, and any whose calls people have all removed."""
        commands = (each for each in self.events if isinstance(each, Command))
        removed = (self.calls.get(c.call or 0) for c in commands if c.action is Action.REMOVE)
        emptied = {call.game for call in removed if call and call.cause == call.game}
        return sorted(self._ledger.games() | emptied)

    def _game_at(self, place: int) -> int | None:
        """The number of the game that holds a place in the log, or else of the first game."""
        index = max(bisect.bisect_right(self._starts, place) - 1, 0)
        return self._starts[index] if self._starts else None

    def _corrections_of(self, number: int | None) -> list[Correction]:
        return [each for each in self._corrections if self._game_at(each.about) == number]

    def _judged(self, number: int | None) -> Judge:
        """One game, judged afresh with its corrections. None is a log that has no game yet."""
        first, logged = number or 0, len(self.events)
        later = self._starts[bisect.bisect_right(self._starts, first) :]
        end, own = later[0] if later else logged, self._corrections_of(number)
        games = Games(self._variant, self._carried.get(first, Carried()), Bounds(number, end))
        judge = Judge(self.events, games, Amendments(own))
        judge.take_all(range(first, end))
        if end < logged:
            judge.games.close(known_at(self.events[end]))
            judge.take_afterthoughts(each.place for each in own if each.place >= end)
        return judge

    def _said_by(self, judge: Judge) -> Said:
        return judge.said(judge.games.game) if judge.games.game else NOTHING_SAID

    def _resume(self, judge: Judge) -> None:
        """Go on from a judge of the latest game."""
        self._judge, game = judge, judge.games.game
        self._said = {game.number: judge.said(game)} if game else {}
        if game and not self._starts:
            self._starts.append(game.number)

    def _publish(self, finished: list[Game], now: float) -> list[Change]:
        """Say what an event has changed. A revised starter can take its game away again."""
        latest = self._judge.games.game
        games = {game.number: game for game in (*finished, latest) if game}
        changes = []
        while self._starts and self._starts[-1] in self._said and self._starts[-1] not in games:
            number = self._starts.pop()
            gone = differences(self._said.pop(number), NOTHING_SAID)
            changes += self._ledger.publish(number, gone, now, corrected=False)
        for number, game in games.items():
            if number not in self._said:
                if self._starts and number <= self._starts[-1]:
                    continue
                self._starts.append(number)
                self._carried[number] = game.carried
            before = self._said.get(number, NOTHING_SAID)
            self._said[number] = self._judge.said(game)
            changed = differences(before, self._said[number])
            changes += self._ledger.publish(number, changed, now, corrected=False)
        if len(self._said) > 2:
            del self._said[min(self._said)]
        return changes

    def _publish_correction(
        self, number: int, correction: Correction, before: Said, after: Said, now: float
    ) -> list[Change]:
        """A stored call may differ from this referee's ruling before the correction too, so those
        that the correction is plainly about are replaced in any case."""
        rulings, changed = {**after.settled, **after.recent}, differences(before, after)
        target, meant = correction.target, []
        if target and not correction.is_about_the_game:
            meant.append(Subject.of(target.kind, target.cause))
        if correction.is_verdict or correction.loser_of_a_card:
            meant.append(RESULT)
        changed |= {subject: rulings.get(subject) for subject in meant}
        unsaid = [each for each, ruling in changed.items() if _is_stale(ruling, now)]
        for subject in set(unsaid) - self._ledger.of_game(number).keys():
            del changed[subject]
        changes = self._ledger.publish(number, changed, now, corrected=True)
        for subject, call in self._ledger.of_game(number).items():
            if subject in rulings:
                self._ledger.amend(call, rulings[subject].tally, call.player)
        return changes


def _is_stale(ruling: Ruling | None, now: float) -> bool:
    """A prompt that would have been given long ago is not given now."""
    return ruling is not None and ruling.kind in PROMPTS and ruling.time < now - _STALE
