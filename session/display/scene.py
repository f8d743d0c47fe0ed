"""What matters at the table this moment. The banner and the voice both speak of it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from referee.cards import Card
from referee.events import LANDINGS, RESULTS, Kind
from referee.rules import Restart
from referee.state import Phase
from session.display.phrases import Say
from session.display.state import LiveState
from session.reports.shown import CallReport

_LINGER = {False: 6.0, True: 12.0}  # seconds for which a misfit stays news; longer for beginners
_LEAD_IN = {False: 1.3, True: 6.5}  # seconds from the prompt to "three"; time for what it says
_INSTRUCTION = 2.5  # seconds more, where the prompt also says what to do
_BEAT = {False: 0.7, True: 1.1}  # seconds from one count to the next


@dataclass(frozen=True)
class Scene:
    state: LiveState

    @property
    def beginner(self) -> bool:
        return self.state.voice == "beginner"

    @property
    def names(self) -> list[str]:
        return [player.name for player in self.state.players]

    @property
    def is_watched(self) -> bool:
        """Whether cards that are laid now would be called."""
        source, state = self.state.source, self.state
        seen = source is not None and source.size is not None and not (source.ended or source.lost)
        return seen and not state.looking and state.phase is not Phase.PAUSED

    @cached_property
    def standing(self) -> list[CallReport]:
        """In the order in which things happened."""
        calls = (call for call in self.state.calls if not call.withdrawn)
        return sorted(calls, key=lambda call: (call.time, call.call not in LANDINGS, call.id))

    def latest(self, *kinds: Kind) -> CallReport | None:
        return next((call for call in reversed(self.standing) if call.call in kinds), None)

    @property
    def result(self) -> CallReport | None:
        return self.latest(*RESULTS) if self.state.phase is Phase.OVER else None

    @property
    def prompt(self) -> CallReport | None:
        return self.latest(Kind.STALL) if self.state.phase is Phase.STALLED else None

    @property
    def misfit(self) -> CallReport | None:
        """A recent foul or lost race that has not been taken back."""
        call = self.latest(Kind.FOUL, Kind.LATE)
        if call is None or self.state.time - call.time > _LINGER[self.beginner]:
            return None
        return call if call in self._stack(call) else None

    def is_on_top(self, call: CallReport) -> bool:
        return self._stack(call)[-1:] == [call]

    def beneath(self, call: CallReport) -> Card | None:
        stack = self._stack(call)
        under = stack[: stack.index(call)][-1:]
        return Card.parse(under[0].card) if under and under[0].card else None

    def _stack(self, call: CallReport) -> list[CallReport]:
        stack: list[CallReport] = []
        for each in (each for each in self.standing if each.pile == call.pile):
            if each.call in LANDINGS:
                stack.append(each)
            elif each.call is Kind.TAKE_BACK:
                del stack[-1:]
        return stack

    @property
    def restart(self) -> Say | None:
        """What the players must do, if they are stuck with no flips left."""
        game, rules = self.state.game, self.state.rules
        if game is None or game.flips_left != 0:
            return None
        if rules.rounds:
            return Say.TAKE_A_PILE
        return {
            Restart.RESHUFFLE: Say.SHUFFLE,
            Restart.TURN_OVER: Say.TURN_OVER,
            Restart.BOTTOM_CARD: Say.BOTTOM_CARD,
        }[Restart(rules.restart)]

    @property
    def beats(self) -> list[float]:
        """Seconds from the prompt to "three", "two", "one" and "flip"; none if no flip is due."""
        if self.restart not in (None, Say.BOTTOM_CARD):
            return []
        first = _LEAD_IN[self.beginner] + (_INSTRUCTION if self.restart else 0)
        return [round(first + beat * _BEAT[self.beginner], 1) for beat in range(4)]
