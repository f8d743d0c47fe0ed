"""What matters at the table this moment. The banner and the voice both speak of it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from referee.cards import Card
from referee.events import LANDINGS, RESULTS, Kind, opponent
from referee.rules import Restart
from referee.state import Phase
from session.display.phrases import Say
from session.display.state import LiveState, Question
from session.opponent import count_in
from session.reports.evenings import EveningReport
from session.reports.shown import CallReport

_LINGER = {False: 6.0, True: 12.0}  # seconds for which a misfit stays news; longer for beginners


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
    def evening(self) -> EveningReport | None:
        """The evening, if there is news of it: the match at the table is over, or yet to begin."""
        state = self.state
        if state.computer or (state.source and state.source.simulated) or self.question:
            return None
        match = state.match
        goes_on = match and not (match.winner or match.ended) and (state.game or any(match.score))
        return None if goes_on or (state.game and not self.result) else state.evening

    @property
    def dispute(self) -> CallReport | None:
        return self.latest(Kind.DISPUTED)

    @property
    def question(self) -> Question | None:
        if self.state.phase is Phase.ASKING:
            return Question.WIN_STANDS if self.dispute else Question.WHO_WON
        if self.state.winner and self.state.rules.match == "points":
            loser = self.state.players[opponent(self.state.winner) - 1]
            return Question.CARDS_LEFT if loser.cards_left != loser.fewest_left else None
        return None

    @property
    def prompt(self) -> CallReport | None:
        return self.latest(Kind.STALL) if self.state.phase is Phase.STALLED else None

    @property
    def flip_owed(self) -> CallReport | None:
        return next((call for call in self.standing[-1:] if call.call is Kind.FLIP_OWED), None)

    @property
    def lost_track(self) -> CallReport | None:
        return self.latest(Kind.LOST_TRACK) if self.state.phase is Phase.LOST_TRACK else None

    @property
    def misfit(self) -> CallReport | None:
        """A recent foul or lost race that has not been taken back."""
        call = self.latest(Kind.FOUL, Kind.LATE)
        if call is None or self.state.time - call.time > _LINGER[self.beginner]:
            return None
        later = self.standing[self.standing.index(call) :]
        taken = any(each.call is Kind.TAKE_BACK and each.card == call.card for each in later)
        return None if taken else call

    def is_on_top(self, call: CallReport) -> bool:
        return call.pile is not None and self.state.piles[call.pile].card == call.card

    def beneath(self, call: CallReport) -> Card | None:
        place = self.standing.index(call)
        top = self.standing[place - 1].tops[call.pile] if place and call.pile else None
        return Card.parse(top) if top else None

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
        return count_in.beats(self.beginner, instructed=self.restart is not None)
