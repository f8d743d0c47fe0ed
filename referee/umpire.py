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
from referee.sheet import Sheet

_PACE_PLAYS = 8  # the table's pace is taken from this many of the latest plays
_DEBT_CARDS = 2  # a flip still owed after this many cards on its pile was missed


class Timer(NamedTuple):
    due: float
    ring: Callable[[], None]


@dataclass
class Umpire:
    """Rules on the cards of one deal.

    ``trusts_hands`` is False where flips are held in the hand.
    """

    deal: Deal
    sheet: Sheet
    game: int
    trusts_hands: bool
    holdings: tuple[int, int] | None
    quiet_since: float = 0.0
    prompted: bool = False
    _flip: Landing | None = None  # a flip whose partner has not landed yet
    _debt: bool = False  # whether that partner is certainly due
    _slid: dict[Pile, Card] = field(default_factory=dict)

    @property
    def awaits_flip(self) -> bool:
        """Whether the last card was a flip whose partner is still due."""
        return self._debt and self._flip is self.deal.landings[-1]

    def see(self, arrival: Arrival) -> None:
        """A card shows on a pile: the same, one from beneath (R4), or a new one."""
        sighting, card = arrival.sighting, arrival.card
        stack = self.deal.stacks[sighting.pile]
        # Jokers look alike, so one that somebody laid is the other one.
        new = sighting.origin is not Origin.UNKNOWN or (
            card.is_joker and sighting.player is not None
        )
        if stack and card == stack[-1].card and not (new and card.is_joker):
            self._slid.pop(sighting.pile, None)
        elif new or arrival.allowed or all(card != landing.card for landing in stack):
            self._land(arrival)
        elif card == stack[-2].card:
            self._take_back(arrival, stack[-1])
        elif sighting.frame is not None and sighting.player:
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

    def _landing_of(self, arrival: Arrival) -> Landing:
        """Note all that is known of a card as it lands, before it joins the deal."""
        sighting, deal = arrival.sighting, self.deal
        top = deal.top(sighting.pile)
        fits = top is not None and (arrival.allowed or deal.rules.fits(arrival.card, top.card))
        origin = sighting.origin
        # Some keep their side pile in front of them, so a misfit after a prompt is a flip even so.
        if origin is Origin.HAND and (not self.trusts_hands or (self.prompted and not fits)):
            origin = Origin.UNKNOWN
        landing = Landing(
            cause=arrival.cause,
            sighting=sighting,
            card=arrival.card,
            origin=origin,
            on=top,
            fits=fits,
            doubtful=sighting.doubtful,
            pause=sighting.time - self.quiet_since,
            prompted=self.prompted,
            unseen=arrival.unseen,
        )
        owed = self._debt and self._flip is not None and self._flip.pile is not sighting.pile
        slid = self._slid.get(sighting.pile)
        landing.excuse = excuse_for(landing, deal, arrival.blind, slid, owed)
        landing.may_not_count = deal.may_be_leftover(landing) or deal.is_buried(landing.card)
        landing.settles_at = self._wait(landing)
        return landing

    def _land(self, arrival: Arrival) -> None:
        landing, earlier = self._landing_of(arrival), self.deal.landings[:]
        self.deal.landings.append(landing)
        self.deal.stacks[landing.pile].append(landing)
        self._note_activity(landing.pile, landing.time)
        if landing.on is None:
            self._call(landing, Kind.FLIP, "Starts the pile", holdings=self.holdings)
        elif arrival.allowed:
            landing.origin, landing.settles_at = Origin.HAND, landing.time
            self._call(landing, Kind.PLAY, f"{self._words(landing)}, allowed by the players")
        elif self._rule_flip(landing, earlier):
            return
        elif landing.fits:
            self._doubt_if_flips(landing, earlier[-1])
            self._call(landing, Kind.PLAY, self._words(landing))

    def _note_activity(self, pile: Pile, time: float) -> None:
        self.quiet_since, self.prompted = max(self.quiet_since, time), False
        self._slid.pop(pile, None)

    def _doubt_if_flips(self, landing: Landing, before: Landing) -> None:
        """Flips that all happen to fit are called as plays, but no win may rest on them."""
        labelled = landing.sighting.frame is None and any(
            card.origin is Origin.SIDE for card in self.deal.landings
        )
        if landing.origin is not Origin.UNKNOWN or labelled:
            return
        if self.deal.one_sided and landing.pause >= timing.PAUSE and self._can_flip(landing.player):
            landing.may_not_count = True
        opener = (
            before.origin is Origin.UNKNOWN and before.is_played and before.pause >= timing.PAUSE
        )
        together = before.prompted or landing.time - before.time <= timing.TOGETHER
        if (
            opener
            and together
            and before.pile is not landing.pile
            and before.player != landing.player
        ):
            before.opens_pair = not before.may_not_count  # tossed leftovers are no flips
            before.may_not_count = landing.may_not_count = True

    @staticmethod
    def _wait(landing: Landing) -> float:
        """When nothing more can change this landing's call."""
        wait = 0.0
        if landing.sighting.frame is not None:
            second_look = 0.0 if landing.fits else timing.SECOND_LOOK
            wait = timing.LETTING_GO if landing.doubtful else second_look
        if (landing.origin is Origin.UNKNOWN or not landing.fits) and landing.pause >= timing.PAUSE:
            wait = timing.PROMPTED_WIN if landing.prompted else timing.FLIP_PAIR
            wait += landing.sighting.known_at - landing.time
        return landing.time + wait

    def _rule_flip(self, landing: Landing, earlier: list[Landing]) -> bool:
        """R5. Call the landing a flip if it is one, with its partner where that is now clear."""
        waiting = self._flip if self._flip and self._flip.pile is not landing.pile else None
        if landing.origin is Origin.HAND:
            stack = self.deal.stacks[landing.pile]
            if waiting and sum(card.time > waiting.time for card in stack) >= _DEBT_CARDS:
                self._flip = None
            if landing.fits or waiting:
                return False
        seen = landing.origin is Origin.SIDE
        if waiting and (
            self._debt or (landing.time - waiting.time <= timing.FLIP_PAIR and not landing.fits)
        ):
            self._flip = None
            return self._call_flip(landing)
        if partner := self._partner(landing, earlier):
            self._flip = None
            self._call_flip(partner)
            return self._call_flip(landing)
        one_sided = self.deal.one_sided
        lone = (
            one_sided
            and landing.origin is Origin.UNKNOWN
            and landing.pause >= timing.PAUSE
            and self._can_flip(landing.player)
        )
        if seen or (not landing.fits and (landing.prompted or lone)):
            self._flip, self._debt = landing, not one_sided
            return self._call_flip(landing)
        return False

    def _can_flip(self, player: int | None) -> bool:
        return player is None or self.trusts_hands or self.deal.stocks_left()[player - 1] > 0

    def _partner(self, landing: Landing, earlier: list[Landing]) -> Landing | None:
        """The card on the other pile that this one shows to have been a flip."""
        seen = landing.origin is Origin.SIDE
        for other in reversed(earlier):
            if other.pile is landing.pile:
                return None
            from_hand = Origin.HAND in (other.origin, landing.origin)
            if not other.is_played or (
                from_hand and not other.prompted and (other.fits or (landing.fits and not seen))
            ):
                continue
            if other.prompted and other is earlier[-1] and (seen or not landing.fits):
                return other
            one_player = other.player is not None and other.player == landing.player
            misfits = (not other.fits) + (not landing.fits)
            soon = landing.time - other.time <= timing.FLIP_PAIR
            if soon and other.pause >= timing.PAUSE and (seen or misfits > one_player):
                return other
        return None

    def _call_flip(self, landing: Landing) -> bool:
        landing.hidden = 0
        seen = landing.origin is Origin.SIDE
        self._call(landing, Kind.FLIP, "From a side pile" if seen else "Turned up after a stall")
        return True

    def _rule_misfit(self, landing: Landing) -> None:
        """R7 to R9."""
        top = landing.on
        assert top is not None
        margin = landing.time - top.time
        if top.on and landing.raced and self.deal.rules.fits(landing.card, top.on.card):
            close = margin <= (landing.sighting.frame or timing.TYPED_FRAME) + 1e-3
            reason = (
                "Lost the race: too close to time" if close else f"Lost the race by {margin:.2f} s"
            )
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
            landing.may_not_count |= landing.doubtful and landing.sighting.frame is not None
        elif landing.card.is_joker or top.card.is_joker:
            excuse = excuse or "these rules have no jokers"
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
        if self._flip is top:
            self._flip = None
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
        if self.awaits_flip or (last.is_played and deal.nearly_out(last.player)):
            return None
        if deal.is_blocked():
            return min(timing.PROVEN_STALL, deal.rules.stall_seconds)
        gaps = [landing.pause for landing in deal.landings if landing.kind is Kind.PLAY]
        usual = timing.SLOW_TABLE * median(gaps[-_PACE_PLAYS:]) if len(gaps) > 2 else 0
        setting = deal.rules.stall_seconds
        return min(max(usual, setting), timing.SLOWEST_TABLE * setting)

    def _prompt(self, time: float) -> None:
        self.prompted, self._flip = True, None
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
