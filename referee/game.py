"""One game: its belief, and all that has been said of it."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import NamedTuple

from referee.calling import endings, prompts
from referee.calling.candidates import Deal
from referee.calling.reasons import NotOut, Plain, RoundEnded, Took, WentOut
from referee.calling.rulings import RESULT, Ruling, Subject
from referee.calling.tallies import as_counted, tally_of
from referee.calling.transcript import Transcript
from referee.events import PROMPTS, RESULTS, Action, Command, Kind, Pile, Tally, opponent
from referee.inference import deals, habits, signs, slaps
from referee.inference.belief import Belief, Context, History, believing, updated
from referee.inference.evidence import Arrival, only_by
from referee.inference.pace import Pace
from referee.inference.sense import Sense
from referee.inference.signs import Signs
from referee.rules.position import Position
from referee.rules.variants import Variant

_RECALLED = 100  # cards that are still reconsidered; beyond that, the older half is settled
_SURELY_MIXED = 0.99  # the chance at which the deck gets its note


class Carried(NamedTuple):
    """What one game leaves for the next."""

    pace: Pace = Pace()
    mixed_deck: bool = False


class Said(NamedTuple):
    """A game's rulings. ``settled`` stays the same object until more are added to it."""

    settled: Mapping[Subject, Ruling]
    recent: Mapping[Subject, Ruling]


@dataclass
class Game:
    """Fields are replaced, never changed in place, so a shallow copy is a snapshot.

    ``belief`` rests on the cards alone, and ``view`` adds what has been seen since the last one.
    """

    variant: Variant
    number: int
    carried: Carried
    belief: Belief
    view: Belief
    pace: Pace
    tally: Tally
    signs: Signs = field(default_factory=Signs)
    sense: Sense = field(default_factory=Sense)
    round: int = 1
    arrivals: tuple[Arrival, ...] = ()
    ending: Ruling | None = None  # the deal's end, for as long as the belief bears it out
    verdict: Ruling | None = None  # the players' own word
    closed: bool = False  # no more cards belong to this deal
    asking: bool = False
    mixed_deck: bool = False
    prompted_at: float = -math.inf
    reached_at: float = -math.inf
    called_at: float = -math.inf
    deadline: float = math.inf
    _transcript: Transcript = field(default_factory=Transcript)
    _missed: int = 0  # cards that may have gone by in a lost picture
    _after_gap: bool = False
    _wary: bool = False  # a win has been withdrawn
    _counted: Command | None = None
    _person: int | None = None  # the only real player, once the computer has played

    @classmethod
    def start(cls, variant: Variant, number: int, known: bool, carried: Carried) -> Game:
        position = variant.deal(known=known)
        belief, tally = (History(1.0, position),), Tally((None, None), position.left, position.left)
        return cls(variant, number, carried, belief, belief, carried.pace, tally)

    @property
    def position(self) -> Position:
        return self.view[0].position

    @property
    def result(self) -> Ruling | None:
        ended = self.ending and self.ending.kind in RESULTS
        return self.verdict or (self.ending if ended else None)

    @property
    def begun(self) -> bool:
        return self._transcript.has_play

    @property
    def over(self) -> bool:
        between_rounds = self.variant.in_rounds and self.begun and not self.sense.lost
        return self.result is not None or (self.closed and not between_rounds)

    @property
    def prompted(self) -> bool:
        return self.prompted_at > self.view[0].active

    @property
    def legacy(self) -> Carried:
        return Carried(self.pace, self.mixed_deck)

    @property
    def _patience(self) -> float:
        return self.pace.patience(self.variant.rules.stall_seconds)

    def cards_since(self, earlier: Game) -> int:
        return sum(seen.time > earlier.view[0].active for seen in self.arrivals)

    def said(self) -> Said:
        rulings = self._transcript.recent(self._deal())
        if self.ending and not self.verdict:
            # A win that came late shows that nobody was stuck after it.
            ended = self.ending.time
            rulings = [each for each in rulings if each.kind not in PROMPTS or each.time < ended]
            rulings.append(replace(self.ending, tally=self.tally))
        elif self.verdict:
            time = max((each.time for each in rulings), default=self.verdict.time)
            rulings.append(replace(self.verdict, time=time, tally=self.tally))
        recent = {each.subject: each for each in rulings}
        if self.closed and self.arrivals and rulings and RESULT not in recent:
            last = max(reversed(rulings), key=lambda each: each.time)
            recent[last.subject] = replace(last, tally=self.tally)
        return Said(self._transcript.settled, recent)

    def see(self, seen: Arrival) -> None:
        if len(self.arrivals) >= _RECALLED:
            self._settle(_RECALLED // 2)
        seen, last_active = self._in_context(seen), self.view[0].active
        context = Context(self.variant, self.prompted_at, self.carried.mixed_deck, self._patience)
        update = updated(self.belief, context, seen)
        self.belief = self.view = update.belief
        self.arrivals += (seen,)
        self.signs, move = replace(self.signs, shout=None), self.view[0].moves[-1]
        if move.kind is Kind.PLAY and seen.in_deck and not seen.gap.blind:
            self.pace = self.pace.after(max(seen.time - max(last_active, self.signs.since), 0))
        self._missed += seen.gap.cards_missed if move.laid else 0
        # A gap is remembered until a card after it has had its call.
        still_open = self._after_gap and self.arrivals[-2].cause not in self._transcript.cards
        self._after_gap = still_open or seen.gap.blind or bool(move.on and move.on.cause is None)
        self._count()
        if move.on and not (seen.told.in_game or (self.ending and self.position.out)):
            self._make_sense(seen, self.sense.after(seen, update))
        self._check_deck(seen)

    def call(self, now: float) -> None:
        """Say what can be said at ``now``, and note when more can be."""
        patience = self._patience
        view = signs.as_of(self.belief, self.variant, self.signs, now, patience)
        self.view, self.called_at = view, now
        no_more = self.signs.final or self.signs.lifted or self.closed
        known_by = math.inf if no_more else now
        self._transcript, waits = self._transcript.decided(self._deal(known_by))
        waits += self._call_ending(known_by, patience)
        self._count()
        if not no_more:
            waits += self._prompt(now, patience)
            openers = (history.opener.time for history in view[:3] if history.position.owed)
            waits += [at + wait for at in openers for wait in (habits.TOGETHER, habits.FLIP_PAIR)]
        self.deadline = min((time for time in waits if time > now), default=math.inf)

    def recall(self, earlier: Game) -> bool:
        """Take over what the players have really been told, from before vision revised a card.

        Returns whether that differs from what this game would have told them.
        """
        before, self._transcript = self._transcript, self._transcript.recalling(earlier._transcript)
        unsaid = earlier.ending is not None and self.ending is None
        self.ending = self.ending or earlier.ending
        self.prompted_at = earlier.prompted_at
        return unsaid or self._transcript is not before

    def may_restart(self) -> bool:
        """Whether the piles, which have been lifted, went to make new flips."""
        going = not (self.ending or self.sense.lost)
        return going and signs.is_restart(self.view, self.variant, self.signs)

    def restart(self, time: float, cause: int) -> None:
        """Carry on with the flips that the piles have made."""
        playing = [history for history in self.view if not history.position.out] or self.view
        self.belief = self.view = believing(
            history._replace(position=self.variant.restarted(history.position)._replace(out=None))
            for history in playing
        )
        self.closed, self.asking, self.ending = False, False, None
        self.signs, self.prompted_at = Signs(since=time, final=self.signs.final), time
        self.tally = self._tally()
        if self.variant.gathers_piles:
            self._say(Ruling(Kind.RESHUFFLE, time, Plain.RAN_OUT, cause))

    def end_round(self, time: float, cause: int) -> None:
        """Spit: the piles have been taken, though nobody is known to be out."""
        reason = RoundEnded(self.round, False, not self.variant.flippers(self.position))
        self._say(Ruling(Kind.ROUND, time, reason, cause))

    def next_round(self, time: float, takers: Mapping[Pile, int | None]) -> None:
        """Spit: share the cards out again. ``takers`` is who was seen to take each pile."""
        slap, cause = slaps.slap(self.position, self.arrivals, takers), self.arrivals[0].cause
        if self.ending and self.ending.kind is Kind.ROUND:
            self._say(self.ending)
        dealt = slaps.next_deal(self.view, self.variant, slap)
        self._settle(len(self.arrivals))
        self.belief = self.view = dealt
        self.ending, self.signs, self._missed, self._after_gap = None, Signs(), 0, False
        self.closed, self.asking, self.deadline = True, False, math.inf
        held, self.tally = self.position.held, self._tally()
        reason = Took(slap.pile, slap.seen, held)
        self._say(Ruling(Kind.TOOK, time, reason, cause, slap.pile, None, slap.taker, None, held))

    def allow_one_pile(self) -> None:
        """Spit: the round is played on one pile, so the count may have been a little out."""
        self.belief = self.view = slaps.dealt_for_one_pile(self.view, self.variant)

    def shout(self, time: float, cause: int, player: int) -> Ruling | None:
        """Returns the answer to the shout, unless it won the game."""
        won, self.signs = self.ending, replace(self.signs, shout=player)
        if self.arrivals:
            self.call(time)
        if self.ending and not won:
            return None
        left = self.position.to_go(player) - self.position.unowned
        reason: Plain | NotOut = NotOut(left if left > 0 and self.position.known else None)
        if self.ending and self.ending.player == player:
            reason = Plain.COUNT_AGREES
        return self._say(Ruling(Kind.CLAIM, time, reason, cause, player=player))

    def heard_shout(self, player: int, answer: Ruling | None) -> None:
        """Take over a shout that was answered in a later state of this game."""
        self.signs = replace(self.signs, shout=player)
        if answer:
            self._transcript = self._transcript.adding(answer)

    def decide(self, cause: int, command: Command) -> None:
        """The players say how it ended."""
        kind, reason = {
            Action.ABANDON: (Kind.ABANDON, Plain.ABANDONED),
            Action.VOID: (Kind.NO_WIN, Plain.VOIDED),
        }.get(command.action, (Kind.WIN, Plain.THEIR_WORD))
        went_out = self.result.player if self.result and kind is Kind.NO_WIN else None
        self.verdict = Ruling(kind, command.time, reason, cause, player=command.player or went_out)
        self.tally = self._tally()

    def take_count(self, command: Command) -> None:
        """A player's own word on their cards, which holds for as long as they are the loser."""
        self._counted = command
        self.tally = self._tally()

    def _deal(self, now: float = math.inf) -> Deal:
        return self._transcript.deal(self.view, self.arrivals, now)

    def _say(self, ruling: Ruling) -> Ruling:
        ruling = replace(ruling, tally=self.tally)
        self._transcript = self._transcript.adding(ruling)
        return ruling

    def _settle(self, cards: int) -> None:
        """Stop reconsidering the oldest cards, so that a long game costs no more for each."""
        oldest = self._deal()._replace(arrivals=self.arrivals[:cards])
        self._transcript, self.arrivals = self._transcript.settling(oldest), self.arrivals[cards:]
        self.belief, self.view = (
            tuple(history._replace(moves=history.moves[cards:]) for history in belief)
            for belief in (self.belief, self.view)
        )

    def _in_context(self, seen: Arrival) -> Arrival:
        if seen.sighting.virtual and seen.sighting.player:
            self._person = opponent(seen.sighting.player)
        if self.sense.lost:
            seen = replace(seen, told=replace(seen.told, not_last=True))
        return only_by(seen, self._person) if self._person else seen

    def _make_sense(self, seen: Arrival, sense: Sense) -> None:
        """Once the game is lost, its counts are too, and the cards that lost it are no fouls."""
        if sense.lost and not self.sense.lost:
            self.belief = self.view = believing(
                history._replace(position=history.position._replace(known=False, out=None))
                for history in self.belief
            )
            self._count()
            self._say(Ruling(Kind.LOST_TRACK, seen.time, Plain.LOST_TRACK, seen.cause))
        if sense.lost:
            self._transcript = self._transcript.with_lawless(sense.doubted)
        self.sense = sense

    def _check_deck(self, seen: Arrival) -> None:
        if self.mixed_deck or self.sense.lost or not self.position.twins:
            return
        before = self.carried.mixed_deck
        twins = min(history.position.twins for history in self.view[:3])
        self.mixed_deck = deals.mixed_chance(twins, seen.slip, before) > _SURELY_MIXED or before
        if self.mixed_deck and not before:
            self._say(Ruling(Kind.MIXED_DECK, seen.time, Plain.MIXED_DECK, seen.cause))

    def _tally(self) -> Tally:
        end = self.verdict or self.ending
        out = end.player if end and end.kind is not Kind.ABANDON else None
        tally = tally_of(self._deal(), out, self._missed, self._after_gap)
        if out and (counted := self._counted) and counted.count and counted.player != out:
            return as_counted(tally, opponent(out), counted.count)
        return tally

    def _count(self) -> None:
        """The tally now. Until the next card, it is the newest one's and any that landed later."""
        self.tally, newest = self._tally(), self.arrivals[-1]
        later = takewhile(lambda each: each.landed_after(newest), self.arrivals[-2::-1])
        for seen in (newest, *later):
            self._transcript = self._transcript.with_tally(seen.cause, self.tally)

    def _call_ending(self, now: float, patience: float) -> list[float]:
        deal = self._deal(now)
        outlook = endings.outlook(deal, self.signs, patience, self.ending, self._wary)
        self._wary |= self.result is not None and outlook.out is None
        self.ending = self._going_out(outlook.out) if outlook.out else None
        self.asking = outlook.asking
        self.closed |= self.result is not None and endings.is_beyond_recall(deal)
        return list(outlook.waits)

    def _going_out(self, out: endings.GoingOut) -> Ruling:
        player, seen, position = out
        rulings = [*self._transcript.settled.values(), *self._transcript.recent(self._deal())]
        fouls = endings.fouls_of(player, rulings)
        kind = self.variant.going_out(position, player, fouls.standing, fouls.covered)
        if kind is Kind.ROUND:
            return Ruling(
                kind, seen.time, RoundEnded(self.round, True, False), seen.cause, player=player
            )
        counted = position.known and position.left[player - 1] == 0
        reason = WentOut(counted, fouls.standing, fouls.covered, kind)
        return Ruling(kind, seen.time, reason, seen.cause, player=player)

    def _prompt(self, now: float, patience: float) -> list[float]:
        best, variant = self.view[0], self.variant
        position = best.position
        if self.sense.lost or len(position.tops) < variant.piles_used(position):
            return []
        prompted = (each for each in self._transcript.others if each.kind in PROMPTS)
        asked = [each for each in prompted if each.time > best.active]
        if self.prompted and not asked:  # the piles are being made into new flips
            return []
        blocked, flips_left = variant.is_blocked(position), variant.flips_left(position)
        lull = prompts.Lull(self.signs, patience, self.reached_at, asked, blocked, flips_left)
        decision = prompts.prompt(self._deal(now), lull)
        if decision.ruling is None:
            return [decision.until]
        self._say(decision.ruling)
        if decision.ruling.kind is Kind.STALL:
            self.prompted_at = decision.ruling.time
        return self._prompt(now, patience)
