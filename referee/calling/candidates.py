"""One card as the belief sees it: all that a call on it may ask."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from referee.calling.reasons import Reason
from referee.calling.rulings import Ruling
from referee.cards import Card
from referee.events import Kind, Tally, opponent
from referee.inference import habits
from referee.inference.belief import Belief
from referee.inference.evidence import Arrival
from referee.inference.moves import Move


class Deal(NamedTuple):
    """The cards so far, and what has been made of them. Its mappings are by cause."""

    belief: Belief
    arrivals: Sequence[Arrival]
    said: Mapping[int, Ruling]
    tallies: Mapping[int, Tally]
    lawless: Collection[int]  # the cards that were laid while the game made no sense
    now: float


class Candidate:
    """``kind`` is the card's likeliest explanation, and ``move`` the likeliest of that kind."""

    def __init__(self, deal: Deal, place: int) -> None:
        self.deal, self._place = deal, place
        self.seen = deal.arrivals[place]
        self.old = deal.said.get(self.seen.cause)
        self._chances: dict[Kind | None, float] = defaultdict(float)
        for history in deal.belief:
            self._chances[history.moves[place].kind] += history.weight
        self.kind = max(self._chances, key=self._chances.__getitem__)
        self.history = next(each for each in deal.belief if each.moves[place].kind is self.kind)
        self.move = self.history.moves[place]

    def chance_of(self, kind: Kind | None) -> float:
        return self._chances.get(kind, 0.0)

    def chance_that(self, holds: Callable[[Move], object]) -> float:
        place = self._place
        return sum(history.weight for history in self.deal.belief if holds(history.moves[place]))

    def chance_of_player(self, player: int) -> float:
        """That the card is theirs, if it landed in the game."""
        theirs = landed = 0.0
        for history in self.deal.belief:
            move = history.moves[self._place]
            if move.kind and move.laid:
                landed += history.weight
                theirs += history.weight * (move.laid.player == player)
        return theirs / landed

    def chance_against_a_swap(self, player: int) -> float:
        """The same, allowing that it is the other's and one of the other's cards is theirs.

        Such histories have the same counts, so the belief keeps only one of them.
        """
        believed, seen, other = self.chance_of_player(player), self.seen, opponent(player)
        as_seen = seen.by(player) / (seen.by(1) + seen.by(2) or 1)
        if believed <= as_seen or not (seen.sighting.filmed and as_seen):
            return believed
        moved = zip(self.deal.arrivals, self.history.moves, strict=True)
        others = (each for each, move in moved if move.laid and move.laid.player == other)
        odds = sum(each.by(player) / each.by(other) for each in others if each.by(other))
        return max(believed / (1 + odds * (1 - as_seen) / as_seen), as_seen)

    def likeliest_besides(self, kind: Kind) -> Move | None:
        moves = (history.moves[self._place] for history in self.deal.belief)
        return next((move for move in moves if move.kind is not kind), None)

    def was_called(self, *kinds: Kind) -> bool:
        return (self.old.kind if self.old else self.seen.told.kind) in kinds

    @property
    def is_lawless(self) -> bool:
        return self.seen.cause in self.deal.lawless

    @property
    def taken_back(self) -> bool:
        return any(each.kind is Kind.TAKE_BACK for each in self._next_moves())

    @property
    def just_taken_back(self) -> bool:
        last = self.history.moves[-1]
        return last.kind is Kind.TAKE_BACK and bool(last.on and last.on.cause == self.seen.cause)

    @property
    def in_a_flurry(self) -> bool:
        """Whether a camera saw another card come on its heels, so that either may lie on top."""
        crowded = self.is_covered_by(self.seen.time + habits.QUICKEST_CARD)
        return crowded and self.seen.sighting.filmed

    @property
    def picture_lost_since(self) -> bool:
        """Then its partner, if it was a flip, may have come unseen."""
        return any(each.gap.blind for each in self.deal.arrivals[self._place + 1 :])

    def is_covered_by(self, time: float) -> bool:
        pile, later = self.seen.sighting.pile, self.deal.arrivals[self._place + 1 :]
        return any(each.sighting.pile is pile and each.time < time for each in later)

    @property
    def played_over(self) -> bool:
        """Whether a later card lies on it, or on one that came unseen."""
        pile, after = self.seen.sighting.pile, self._place + 1
        later = zip(self.deal.arrivals[after:], self.history.moves[after:], strict=False)
        beneath = (move.on for seen, move in later if move.on and seen.sighting.pile is pile)
        return any(each.cause in (self.seen.cause, None) for each in beneath)

    @property
    def lies_between_equals(self) -> bool:
        """Then it fits them a rank up or a rank down, and the belief has kept only one of those."""
        on, above = self.move.on, (each.laid for each in self._next_moves())
        return any(on and laid and laid.ranks == on.ranks for laid in above)

    @property
    def beneath(self) -> Card | None:
        """None for a card that was never seen."""
        on, said = self.move.on, self.deal.said
        if on is None or on.cause is None:
            return None
        return on.card or (said[on.cause].card if on.cause in said else None)

    @property
    def beneath_seen(self) -> float:
        """Vision's own chance that the card beneath landed, and was read right.

        One that a camera found lying there may be a misfit, with a card under it that never showed.
        """
        cause = self.move.on and self.move.on.cause
        beneath = next((each for each in self.deal.arrivals if each.cause == cause), self.seen)
        if beneath.sighting.found and beneath.sighting.filmed:
            return 0.0
        return beneath.landed * beneath.read

    @property
    def shown_beneath(self) -> Card | None:
        """The top card that the players had been shown, whatever may have come unseen."""
        earlier = reversed(self.deal.arrivals[: self._place])
        before = next((each for each in earlier if not each.landed_after(self.seen)), None)
        return self.deal.tallies[before.cause].top(self.seen.sighting.pile) if before else None

    def fouls_left_lying(self, cards: int) -> int:
        """Among so many cards before it, the called fouls less the cards taken back."""
        recent = self.deal.arrivals[max(self._place - cards, 0) : self._place]
        kinds = [self.deal.said[each.cause].kind for each in recent if each.cause in self.deal.said]
        return kinds.count(Kind.FOUL) - kinds.count(Kind.TAKE_BACK)

    def ruled(
        self,
        kind: Kind,
        reason: Reason,
        player: int | None,
        card: Card | None = None,
        margin: float | None = None,
        holdings: tuple[int, int] | None = None,
    ) -> Ruling:
        seen = self.seen
        details = (card or seen.card, player, margin, holdings, self.deal.tallies[seen.cause])
        time = self.move.laid.time if self.move.laid and self.move.uncovered else seen.time
        return Ruling(kind, time, reason, seen.cause, seen.sighting.pile, *details)

    def _next_moves(self) -> list[Move]:
        later = self.history.moves[self._place + 1 :]
        return [each for each in later if each.on and each.on.cause == self.seen.cause]
