"""An evening as a value: who is here, who was drawn against whom, and who won."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Annotated

from msgspec import Meta

MOST_PLAYERS = 64
Whole = Annotated[int, Meta(ge=0, lt=2**32)]
Seed = Annotated[int, Meta(ge=1, lt=2**16)]


class Form(StrEnum):
    WINNER_STAYS = "winner-stays"
    ROUND_ROBIN = "round-robin"
    SWISS = "swiss"
    KNOCKOUT = "knockout"


class Presence(StrEnum):
    HERE = "here"
    SITTING_OUT = "sitting_out"
    LEFT = "left"


@dataclass(frozen=True)
class Member:
    """``seed`` is their rank before play, from 1, or in winner-stays their order of arrival."""

    player: Whole
    seed: Seed
    presence: Presence = Presence.HERE
    since: Whole = 0  # the round in which they came, came back or were skipped


@dataclass(frozen=True)
class Pairing:
    """Two players who are to play a match. With no ``two``, it is a bye or a walkover.

    In winner-stays each pairing is a round. In a knockout ``round`` is the place in the bracket.
    """

    number: Whole  # never used again in its evening
    round: Whole
    one: Whole
    two: Whole | None
    walkover: bool = False  # their opponent went away
    drawn_on: Whole = 0  # a checksum of the results that it was drawn from
    # The rest is read from the games.
    winner: Whole | None = None
    begun: bool = False
    in_play: bool = False

    @property
    def players(self) -> frozenset[int]:
        return frozenset(player for player in (self.one, self.two) if player is not None)

    @property
    def is_open(self) -> bool:
        return self.two is not None and self.winner is None

    @property
    def is_untouched(self) -> bool:
        return self.is_open and not self.begun

    @property
    def loser(self) -> int | None:
        return None if self.winner is None else self.two if self.winner == self.one else self.one


@dataclass(frozen=True)
class Evening:
    form: Form
    members: tuple[Member, ...]
    pairings: tuple[Pairing, ...] = ()  # in the order drawn
    drawn: Whole = 0  # how many there have been, with those that were taken back
    rounds: Whole | None = None  # of a Swiss, if not the usual number
    most_wins: Whole | None = None  # in a row, after which a winner gives up the table

    @cached_property
    def here(self) -> tuple[int, ...]:
        """Those who can play, best seed first."""
        members = sorted(self.members, key=lambda member: member.seed)
        return tuple(member.player for member in members if member.presence is Presence.HERE)

    @cached_property
    def results(self) -> tuple[Pairing, ...]:
        return tuple(pairing for pairing in self.pairings if pairing.winner is not None)

    @cached_property
    def met(self) -> frozenset[frozenset[int]]:
        return frozenset(pairing.players for pairing in self.pairings)

    @cached_property
    def round(self) -> int:
        """The latest that has been drawn."""
        return max((pairing.round for pairing in self.pairings), default=0)

    @cached_property
    def byes(self) -> Counter[int]:
        return Counter(each.one for each in self.pairings if each.two is None and not each.walkover)

    @cached_property
    def playable(self) -> tuple[Pairing, ...]:
        """The pairings that may be played now. Nobody is in two of them."""
        busy: set[int] = set()
        found = []
        candidates = self.pairings[-1:] if self.form is Form.WINNER_STAYS else self.pairings
        for pairing in candidates:
            if pairing.is_open and not pairing.players & busy:
                found.append(pairing)
                busy |= pairing.players
        return tuple(found)

    def member(self, player: int | None) -> Member | None:
        return next((member for member in self.members if member.player == player), None)

    def with_member(self, member: Member) -> Evening:
        others = (each for each in self.members if each.player != member.player)
        return replace(self, members=(*others, member))

    def with_pairing(
        self, round_: int, one: int, two: int | None, walkover: bool = False, drawn_on: int = 0
    ) -> Evening:
        pairing = Pairing(self.drawn + 1, round_, one, two, walkover, drawn_on)
        return replace(self, pairings=(*self.pairings, pairing), drawn=pairing.number)

    def without(self, pairings: Iterable[Pairing]) -> Evening:
        gone = {pairing.number for pairing in pairings}
        if not gone:
            return self
        return replace(self, pairings=tuple(p for p in self.pairings if p.number not in gone))
