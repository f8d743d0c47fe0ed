"""Rulings R4 to R10: the call for each card that lands in a deal, and the stall prompt."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from statistics import median
from typing import NamedTuple

from referee import timing
from referee.cards import Card
from referee.deal import Arrival, Deal, Landing
from referee.events import Call, Kind, Origin, Pile, Sighting
from referee.excuses import excuse_for
from referee.flips import Flips
from referee.sheet import Sheet

_PACE_PLAYS = 8  # the table's pace is taken from this many of the latest plays


class Timer(NamedTuple):
    due: float
    ring: Callable[[], None]


@dataclass
class Umpire:
    """Rules on the cards of one deal."""

    deal: Deal
    flips: Flips
    sheet: Sheet
    game: int
    holdings: tuple[int, int] | None
    quiet_since: float = 0.0
    prompted: bool = False
    _slid: dict[Pile, Card] = field(default_factory=dict)

    def see(self, arrival: Arrival) -> None:
        """A card shows on a pile: the same, one from beneath (R4), or a new one."""
        sighting, card = arrival.sighting, arrival.card
        stack = self.deal.stacks[sighting.pile]
        new = self._was_laid(arrival)
        if stack and card == stack[-1].card and not (new and card.is_joker):
            # A card that was brought may be another, misread as this one.
            stack[-1].doubtful |= new and sighting.doubtful
            self._slid.pop(sighting.pile, None)
        elif new or arrival.allowed or all(card != landing.card for landing in stack):
            self._land(arrival)
        elif card == stack[-2].card:
            self._take_back(arrival, stack[-1])
        elif sighting.filmed and sighting.player:
            self._land(arrival)
        else:
            self._slid[sighting.pile] = card

    def confirm(self, sighting: Sighting) -> None:
        """Vision has settled its doubt about a top card."""
        top = self.deal.top(sighting.pile)
        if top is None or top.card != sighting.card or top.doubtful == sighting.doubtful:
            return
        top.doubtful = sighting.doubtful
        top.settles_at = min(top.settles_at, self._wait(top))
        if top.kind is Kind.UNSURE:
            self._rule_misfit(top)

    def timers(self, in_view: bool) -> Iterator[Timer]:
        for landing in self.deal.landings:
            if landing.kind is None:
                yield Timer(landing.settles_at, partial(self._rule_misfit, landing))
        if in_view and (delay := self._stall_delay()) is not None:
            due = self.quiet_since + delay
            yield Timer(due, partial(self._prompt, due))

    def settle(self) -> None:
        for landing in self.deal.landings:
            if landing.kind is None:
                self._rule_misfit(landing)

    def resume(self, now: float, gap: float) -> None:
        """The picture is back after ``gap`` seconds, during which no timer ran (R1)."""
        self.quiet_since = now
        for landing in self.deal.landings:
            if landing.settles_at > now - gap:
                landing.settles_at += gap
                landing.excuse = landing.excuse or "the picture was lost just after"

    def _was_laid(self, arrival: Arrival) -> bool:
        """Whether the card was seen to be brought, and so is no old one showing again."""
        sighting, top = arrival.sighting, self.deal.top(arrival.sighting.pile)
        if arrival.card.is_joker:
            # Jokers look alike, so one that somebody laid is the other one.
            return sighting.origin is not Origin.UNKNOWN or sighting.player is not None
        # A camera can take the hand that lifts a misfit for one that brings the card beneath.
        if top and top.filmed and top.is_misfit and top.on and top.on.card == arrival.card:
            return False
        return sighting.origin is not Origin.UNKNOWN

    def _landing_of(self, arrival: Arrival) -> Landing:
        """Note all that is known of a card as it lands, before it joins the deal."""
        sighting, deal = arrival.sighting, self.deal
        top = deal.top(sighting.pile)
        fits = top is not None and (arrival.allowed or deal.rules.fits(arrival.card, top.card))
        landing = Landing(
            cause=arrival.cause,
            sighting=sighting,
            card=arrival.card,
            origin=self.flips.believed_origin(arrival, fits, self.prompted),
            on=top,
            fits=fits,
            doubtful=sighting.doubtful,
            pause=sighting.time - self.quiet_since,
            prompted=self.prompted,
            unseen=arrival.unseen,
        )
        slid, owed = self._slid.get(sighting.pile), self.flips.owed_to(sighting.pile)
        landing.excuse = excuse_for(landing, deal, arrival.blind, slid, owed)
        landing.may_not_count = deal.may_be_leftover(landing) or deal.is_buried(landing.card)
        landing.settles_at = self._wait(landing)
        return landing

    def _land(self, arrival: Arrival) -> None:
        landing = self._landing_of(arrival)
        if landing.filmed:
            self.deal.doubt_misfits(landing)
        self.deal.landings.append(landing)
        self.deal.stacks[landing.pile].append(landing)
        self._note_activity(landing.pile, landing.time)
        if landing.on is None:
            self._call(landing, Kind.FLIP, "Starts the pile", holdings=self.holdings)
        elif arrival.allowed:
            landing.origin, landing.settles_at = Origin.HAND, landing.time
            self._call(landing, Kind.PLAY, f"{self._words(landing)}, allowed by the players")
        elif flips := self.flips.shown_by(landing):
            for flip in flips:
                self._call_flip(flip)
        elif landing.fits:
            self.flips.doubt_fitting(landing)
            self._call(landing, Kind.PLAY, self._words(landing))

    def _note_activity(self, pile: Pile, time: float) -> None:
        self.quiet_since, self.prompted = max(self.quiet_since, time), False
        self._slid.pop(pile, None)

    @staticmethod
    def _wait(landing: Landing) -> float:
        """When nothing more can change this landing's call."""
        wait = 0.0
        if landing.filmed:
            second_look = 0.0 if landing.fits else timing.SECOND_LOOK
            wait = timing.LETTING_GO if landing.doubtful else second_look
        if (landing.origin is Origin.UNKNOWN or not landing.fits) and landing.pause >= timing.PAUSE:
            wait = timing.PROMPTED_WIN if landing.prompted else timing.FLIP_PAIR
            wait += landing.sighting.known_at - landing.time
        return landing.time + wait

    def _call_flip(self, landing: Landing) -> None:
        landing.hidden = 0
        seen = landing.origin is Origin.SIDE
        self._call(landing, Kind.FLIP, "From a side pile" if seen else "Turned up after a stall")

    def _rule_misfit(self, landing: Landing) -> None:
        """R7 to R9."""
        top = landing.on
        assert top is not None
        margin = landing.time - top.time
        if landing.raced and self.deal.fits_beneath(landing):
            close = margin <= (landing.sighting.frame or timing.TYPED_FRAME) + 1e-3
            reason = (
                "Lost the race: too close to time" if close else f"Lost the race by {margin:.2f} s"
            )
            landing.hidden = int(landing.may_hide_a_card)
            self._call(landing, Kind.LATE, reason, margin=round(margin, 3))
            return
        excuse, hidden = landing.excuse, self.deal.bridge(landing, top.card)
        if (
            hidden
            and not landing.sighting.followed
            and landing.unseen + 1e-9 >= (hidden + 1) * timing.HIDDEN_CARD
        ):
            landing.hidden, excuse = hidden, "cards may have landed unseen"
        elif landing.doubtful or top.doubtful:
            landing.hidden, excuse = int(hidden == 1), "a card was hard to read"
            # A misfit that the camera never saw let go may only have hovered.
            landing.may_not_count |= landing.doubtful and landing.filmed
        elif landing.card.is_joker or top.card.is_joker:
            excuse = excuse or "these rules have no jokers"
        if landing.may_be_uncovered:
            top.may_not_count, landing.hidden = True, max(landing.hidden, 1)
        if excuse:
            self._call(landing, Kind.UNSURE, f"{self._words(landing)}, but {excuse}")
        else:
            landing.hidden = 0
            self._call(landing, Kind.FOUL, self._words(landing))

    def _take_back(self, arrival: Arrival, top: Landing) -> None:
        if top.kind is None:
            self._rule_misfit(top)
        if top.kind is Kind.UNSURE and not top.raced_for_unknown_card:
            self._call(top, Kind.FOUL, f"{self._words(top)}, and taken back")
        top.taken_back = True
        self.flips.forget(only=top)
        self.deal.stacks[top.pile].pop()
        time, reason = arrival.sighting.time, f"{top.card.word.capitalize()} taken back"
        self._note_activity(top.pile, time)
        self.sheet.make(
            Call(
                Kind.TAKE_BACK,
                time,
                reason,
                self.game,
                arrival.cause,
                top.pile,
                top.card,
                top.player,
            )
        )

    def _stall_delay(self) -> float | None:
        """R10. How long the table may be quiet before the prompt; None if none is due."""
        deal, tops = self.deal, self.deal.tops
        if self.prompted or len(tops) < deal.pile_count or any(top.is_misfit for top in tops):
            return None
        last = deal.landings[-1]
        if self.flips.awaited or (last.is_played and deal.nearly_out(last.player)):
            return None
        if deal.is_blocked():
            return min(timing.PROVEN_STALL, deal.rules.stall_seconds)
        gaps = [landing.pause for landing in deal.landings if landing.kind is Kind.PLAY]
        usual = timing.SLOW_TABLE * median(gaps[-_PACE_PLAYS:]) if len(gaps) > 2 else 0
        setting = deal.rules.stall_seconds
        return min(max(usual, setting), timing.SLOWEST_TABLE * setting)

    def _prompt(self, time: float) -> None:
        self.prompted = True
        self.flips.forget()
        left = self.deal.flips_left
        flips = f"{left or 'No'} flip{'' if left == 1 else 's'} left"
        reason = "Stuck?" + (" No card can fit." if self.deal.is_blocked() else "")
        reason += f" {flips}" if self.deal.known else ""
        self.sheet.make(
            Call(Kind.STALL, round(time, 3), reason, self.game, self.deal.landings[-1].cause)
        )

    @staticmethod
    def _words(landing: Landing) -> str:
        assert landing.on is not None
        return f"{landing.card.word.capitalize()} on {landing.on.card.word}"

    def _call(
        self,
        landing: Landing,
        kind: Kind,
        reason: str,
        margin: float | None = None,
        holdings: tuple[int, int] | None = None,
    ) -> None:
        if landing.call and (landing.call.kind, landing.call.reason) == (kind, reason):
            return
        self.sheet.withdraw(landing.call)
        player = None if kind is Kind.FLIP else landing.player
        landing.kind = kind
        landing.call = self.sheet.make(
            Call(
                kind,
                landing.time,
                reason,
                self.game,
                landing.cause,
                landing.pile,
                landing.card,
                player,
                margin,
                holdings,
            )
        )
