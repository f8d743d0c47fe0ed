"""All that has been ruled in one game, but for its result."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from referee.calling.candidates import Candidate, Deal
from referee.calling.cards import decide
from referee.calling.reasons import Plain
from referee.calling.rulings import Ruling, Subject
from referee.events import PROMPTS, Kind, Tally
from referee.inference.belief import Belief
from referee.inference.evidence import Arrival
from referee.inference.moves import Move

_JUST_BEFORE = 0.01  # seconds between a restart that was not seen and the flip that shows it


class Transcript(NamedTuple):
    """Each method gives a new one. Its mappings are by cause, and are never changed in place."""

    cards: Mapping[int, Ruling] = {}
    others: tuple[Ruling, ...] = ()
    settled: Mapping[Subject, Ruling] = {}  # on cards that are no longer reconsidered
    tallies: Mapping[int, Tally] = {}  # after each card
    firm: Mapping[int, Move] = {}  # a card's call stands for as long as this is its likeliest move
    lawless: frozenset[int] = frozenset()  # the cards laid while the game made no sense

    @property
    def has_play(self) -> bool:
        """Whether anything but flips has happened."""
        return bool(self.settled) or any(each.kind is not Kind.FLIP for each in self.cards.values())

    def deal(self, view: Belief, arrivals: Sequence[Arrival], now: float) -> Deal:
        return Deal(view, arrivals, self.cards, self.tallies, self.lawless, now)

    def recent(self, deal: Deal) -> list[Ruling]:
        return [*_unseen_restarts(deal), *self.cards.values(), *self.others]

    def adding(self, ruling: Ruling) -> Transcript:
        return self._replace(others=(*self.others, ruling))

    def with_lawless(self, causes: Iterable[int]) -> Transcript:
        new = set(causes) - self.lawless
        firm = {cause: move for cause, move in self.firm.items() if cause not in new}
        return self._replace(lawless=self.lawless | new, firm=firm)

    def with_tally(self, cause: int, tally: Tally) -> Transcript:
        if self.tallies.get(cause) == tally:
            return self
        called = {cause: replace(self.cards[cause], tally=tally)} if cause in self.cards else {}
        return self._replace(tallies={**self.tallies, cause: tally}, cards={**self.cards, **called})

    def decided(self, deal: Deal) -> tuple[Transcript, list[float]]:
        """With a decision on every card that is still open, and the times to decide again."""
        cards, firm, waits = dict(self.cards), dict(self.firm), []
        deal = deal._replace(said=cards)
        for place, (seen, move) in enumerate(zip(deal.arrivals, deal.belief[0].moves, strict=True)):
            if firm.get(seen.cause) is move:
                continue
            decision = decide(Candidate(deal, place))
            waits.append(decision.until)
            firm.pop(seen.cause, None)
            if decision.firm:
                firm[seen.cause] = move
            if decision.ruling:
                cards[seen.cause] = decision.ruling
            else:
                cards.pop(seen.cause, None)
        return self._replace(cards=cards, firm=firm), waits

    def recalling(self, earlier: Transcript) -> Transcript:
        """With the calls that the players were really given, where those differ from these."""
        told = {
            cause: ruling
            for cause, ruling in earlier.cards.items()
            if (ruled := self.cards.get(cause)) is not ruling
            and cause in self.tallies
            and not _alike(ruling, ruled)
        }
        others = self.others
        if (asked := _prompts(earlier.others)) != _prompts(others):
            others = (*(each for each in others if each.kind not in PROMPTS), *asked)
        if not told and others is self.others:
            return self
        firm = {cause: move for cause, move in self.firm.items() if cause not in told}
        return self._replace(cards={**self.cards, **told}, others=others, firm=firm)

    def settling(self, oldest: Deal) -> Transcript:
        """With the calls on those cards made final."""
        old = {seen.cause for seen in oldest.arrivals}
        rulings = _unseen_restarts(oldest) + [r for c, r in self.cards.items() if c in old]
        return Transcript(
            {cause: ruling for cause, ruling in self.cards.items() if cause not in old},
            self.others,
            {**self.settled, **{ruling.subject: ruling for ruling in rulings}},
            {cause: tally for cause, tally in self.tallies.items() if cause not in old},
            {cause: move for cause, move in self.firm.items() if cause not in old},
            self.lawless - old,
        )


def _unseen_restarts(deal: Deal) -> list[Ruling]:
    return [
        Ruling(Kind.RESHUFFLE, round(seen.time - _JUST_BEFORE, 3), Plain.RAN_OUT, seen.cause)
        for seen, move in zip(deal.arrivals, deal.belief[0].moves, strict=False)
        if move.restart
    ]


def _alike(told: Ruling, ruled: Ruling | None) -> bool:
    if ruled is None:
        return False
    return (told.kind, told.card, told.player) == (ruled.kind, ruled.card, ruled.player)


def _prompts(rulings: Iterable[Ruling]) -> list[Ruling]:
    return [each for each in rulings if each.kind in PROMPTS]
