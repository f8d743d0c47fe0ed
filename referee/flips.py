"""Telling flips from plays (R5): they come from the side piles, after a pause, and in pairs."""

from __future__ import annotations

from dataclasses import dataclass

from referee import timing
from referee.deal import Arrival, Deal, Landing
from referee.events import Origin, Pile

_DEBT_CARDS = 2  # a flip still owed after this many cards on its pile was missed


@dataclass
class Flips:
    """``trusts_hands`` is False where the cards to flip are held in the hand."""

    deal: Deal
    trusts_hands: bool
    _single: Landing | None = None  # a flip whose partner has not landed yet
    _debt: bool = False  # whether that partner is certainly due

    @property
    def awaited(self) -> bool:
        """Whether the last card was a flip whose partner is still due."""
        return self._debt and self._single is self.deal.landings[-1]

    def owed_to(self, pile: Pile) -> bool:
        return self._debt and self._single is not None and self._single.pile is not pile

    def forget(self, only: Landing | None = None) -> None:
        """Stop waiting for a partner, to any flip or ``only`` to that one."""
        if only is None or only is self._single:
            self._single = None

    def believed_origin(self, arrival: Arrival, fits: bool, prompted: bool) -> Origin:
        """Some keep their side pile in front of them, and a camera can mistake a card's path."""
        origin, due = arrival.sighting.origin, prompted or self._lands_with_flip(arrival)
        doubted = not self.trusts_hands or (due and not fits)
        return Origin.UNKNOWN if origin is Origin.HAND and doubted else origin

    def shown_by(self, landing: Landing) -> list[Landing]:
        """The deal's latest card if it is a flip, after its partner where that is now clear."""
        single = self._single if self._single and self._single.pile is not landing.pile else None
        if landing.origin is Origin.HAND:
            stack = self.deal.stacks[landing.pile]
            if single and sum(card.time > single.time for card in stack) >= _DEBT_CARDS:
                self.forget()
            if landing.fits or single:
                return []
        soon = single is not None and landing.time - single.time <= timing.FLIP_PAIR
        if single and (self._debt or (soon and not landing.fits)):
            self.forget()
            return [landing]
        if partner := self._partner(landing):
            self.forget()
            return [partner, landing]
        expected = landing.prompted or self._may_be_lone(landing)
        if landing.origin is Origin.SIDE or (expected and not landing.fits):
            self._single, self._debt = landing, not self.deal.one_sided
            return [landing]
        return []

    def doubt_fitting(self, landing: Landing) -> None:
        """Flips that all happen to fit are called as plays, but no win may rest on them."""
        labelled = not landing.filmed and any(
            card.origin is Origin.SIDE for card in self.deal.landings
        )
        if landing.origin is not Origin.UNKNOWN or labelled:
            return
        landing.may_not_count |= self._may_be_lone(landing)
        before = self.deal.landings[-2]
        opener = (
            before.origin is Origin.UNKNOWN and before.is_played and before.pause >= timing.PAUSE
        )
        together = before.prompted or landing.time - before.time <= timing.TOGETHER
        apart = before.pile is not landing.pile and before.player != landing.player
        if opener and together and apart:
            before.opens_pair = not before.may_not_count  # tossed leftovers are no flips
            before.may_not_count = landing.may_not_count = True

    def _lands_with_flip(self, arrival: Arrival) -> bool:
        """Whether a camera saw it land just after the other pile's flip, with no card between."""
        sighting, single = arrival.sighting, self._single
        if single is None or not sighting.filmed or not self.owed_to(sighting.pile):
            return False
        watched = arrival.unseen < timing.TWO_CARDS
        return watched and sighting.time - single.time <= timing.TOGETHER

    def _may_be_lone(self, landing: Landing) -> bool:
        """Whether it may be a flip by the only player who has any left."""
        player, paused = landing.player, landing.pause >= timing.PAUSE
        able = player is None or self.trusts_hands or self.deal.stocks_left()[player - 1] > 0
        return self.deal.one_sided and landing.origin is Origin.UNKNOWN and paused and able

    def _partner(self, landing: Landing) -> Landing | None:
        """The card on the other pile that this one shows to have been a flip."""
        seen, earlier = landing.origin is Origin.SIDE, self.deal.landings[:-1]
        for other in reversed(earlier):
            if other.pile is landing.pile:
                return None
            from_hand = Origin.HAND in (other.origin, landing.origin)
            either_fits = other.fits or (landing.fits and not seen)
            if not other.is_played or (from_hand and either_fits and not other.prompted):
                continue
            if other.prompted and other is earlier[-1] and (seen or not landing.fits):
                return other
            one_player = other.player is not None and other.player == landing.player
            if one_player and from_hand and other.may_not_count:
                return None  # leftovers, tossed down after the other player went out
            misfits = (not other.fits) + (not landing.fits)
            soon = landing.time - other.time <= timing.FLIP_PAIR
            if soon and other.pause >= timing.PAUSE and (seen or misfits > one_player):
                return other
        return None
