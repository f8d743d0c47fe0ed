"""All that the referee knows of how a camera errs: what a sighting says for each way it could be.

A typed sighting and a person's correction are certain. A filmed one carries its own chances, or
only flags, which stand for the usual ones.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from referee.cards import Card
from referee.events import Kind, Origin, Sighting

# Cards that land unseen
_HIDDEN_CARD = 0.15  # seconds that a hand needs to lay one
_MOST_HIDDEN = 6  # cards under the next one
_HIDDEN_BY_HAND = 0.06  # odds of one for each second that a camera's pile is hidden
_HIDDEN_AS_TYPED = 0.35  # the same where a person typed "covered", which they do for a reason
_LIKELIEST_HIDDEN = 0.6  # odds, however long the pile was hidden
_BRIEFLY_HIDDEN = 0.015  # odds of one when the pile was hidden for only a moment
_NOT_FOLLOWED = 0.003  # when the next card was not watched all the way in
_NO_HAND_SEEN = 0.0007  # when it was, but not the hand that set off with it
_MISSED_WHILE_HIDDEN = 0.2  # the chance of missing a flip or a take-back under a hand
_MISSED_IN_VIEW = 0.003  # and with the pile in view
_CARDS_A_SECOND = 0.5  # on one pile, while the picture is lost
_STALLS_A_SECOND = 0.04  # likewise
_UNCOUNTABLE = 10.0  # seconds of lost picture after which the counts say nothing

# However sure vision is, it is wrong this often: it was fitted on simulated hands.
_LEAST_DOUBT = 1e-4  # that a card landed, and of its rank
_LEAST_OTHER_PLAYER = 3e-4
_LEAST_HAND = 0.01  # that what looks like a flip came from a hand
# Some turn their flips over in the hand, and then both flips of a pair look like plays.
_LIKE_A_PLAY = 0.25  # share of first flips
_PARTNER_OF_A_SLID_ONE = 0.15  # share of second flips, where the first was seen to be slid over
_PARTNER_OF_A_HELD_ONE = 0.85  # and where it looked like a play too
_NO_SIDE_PILES = 0.6  # odds: where all flips come from the players, no path says less for one
_FLIP_SHARE = 0.22  # of all cards; vision's chances of an origin have this built in
_MISTYPED = 1.5e-4  # odds that a typed player is wrong
_TYPED_HAND_FLIP = 0.01  # odds that a card typed as from a hand is a flip
_FILMED_SLIP = 0.01  # odds of a suit, or a player, that cannot be
_TYPED_SLIP = 0.001
_PLAINLY = 10  # times likelier than the other player, for a card to be plainly one player's
_CONCEIVABLE = 0.1  # the record never names a player whom the sighting gave less than this
_LIFTING_HAND = 0.03  # odds that a hand which lifts a card is taken for one that brings a card

_DOUBTFUL_LANDING = 0.9  # the chance that a flag stands for
_DOUBTFUL_READING = 0.7
_ORIGINS = {  # chances: the named player, the other one, a side pile
    Origin.SIDE: (0.005, 0.005, 0.99),
    Origin.HAND: (0.99, 0.005, 0.005),
    Origin.UNKNOWN: (0.7, 0.1, 0.2),
}
_IN_FLIGHT = 0.9  # a new card with less chance than this is blurred, and its suit often misread
_NEXT_LOOK = 0.03  # seconds to the next frame, at the usual rate
_FIRST_LOOKS = 0.3  # seconds within which a camera has its first second thoughts
_SECOND_LOOK = 0.6  # seconds within which a camera reads a card again
_LETTING_GO = 1.3  # seconds within which it confirms a doubtful one
_TYPED_FRAME = 1 / 30  # seconds, where no frame rate is given


@dataclass(frozen=True, slots=True)
class Gap:
    """What kept a pile out of sight just before a card showed on it."""

    seconds: float = 0.0
    blind: bool = False  # the picture itself was lost, so anything may have happened
    lifted: bool = False  # the pile was gone, or face down
    reached_at: float = math.inf  # when a hand was first seen making for it
    hand_seen: bool = False  # a hand set off for it just before this card
    other_hidden: bool = False  # the other pile is out of sight

    @property
    def uncountable(self) -> bool:
        return self.blind and self.seconds > _UNCOUNTABLE

    @property
    def cards_missed(self) -> int:
        """About how many may have landed on the pile while the picture was lost."""
        return math.ceil(self.seconds * _CARDS_A_SECOND) if self.blind else 0


@dataclass(frozen=True, slots=True)
class Testimony:
    """What people have said of a card, or have let stand while they corrected another."""

    corrected: bool = False  # they spoke of this very card, so it must have a call
    in_game: bool = False  # it has had a call, so it is no leftover
    kind: Kind | None = None  # it landed, as this; whether a play fits is still judged
    player: int | None = None
    ruled: Kind | None = None  # it is a fair play, or a foul, whatever it lies on
    added: bool = False  # vision never saw it
    removed: bool = False
    not_last: bool = False  # nobody went out with it
    unlanded: bool = False  # it had no call, and was not missed
    excused: bool = False  # it passed as unsure, or as a leftover, so nobody is accused on it
    short: frozenset[int] = frozenset()  # players who do not win with it while a card short
    taker: int | None = None  # who took the pile that it started


class Source(NamedTuple):
    """Likelihood ratios of where a card came from.

    ``slid_over`` is the chance that, if it is a flip, it was not held ready in a hand.
    """

    one: float
    two: float
    side: float
    slid_over: float = 1.0


@dataclass(frozen=True, slots=True)
class Arrival:
    """A card sighting as evidence."""

    cause: int
    sighting: Sighting
    card: Card
    gap: Gap
    landed: float
    read: float
    source: Source
    told: Testimony
    silent: bool = False  # it gets no call
    only_player: int | None = None  # whose any unseen cards are, in a game against the computer

    @property
    def time(self) -> float:
        return self.sighting.time

    @property
    def in_deck(self) -> bool:
        """The computer's cards are of another deck, and only on the screen."""
        return not self.sighting.virtual

    @property
    def glimpsed_until(self) -> float:
        """When a card that was reported in flight has been read once more."""
        in_flight = self.sighting.filmed and self.landed * self.read < _IN_FLIGHT
        return self.time + _NEXT_LOOK * in_flight

    @property
    def steady_at(self) -> float:
        """When its reading has stopped changing from frame to frame."""
        return self.time + _FIRST_LOOKS * (self.sighting.doubtful and self.sighting.filmed)

    @property
    def read_again_at(self) -> float:
        """When vision has had a second look at it."""
        return self.time + _SECOND_LOOK * self.sighting.filmed

    @property
    def let_go_at(self) -> float:
        """When it is known to be out of the hand, or else will never be."""
        in_hand = self.sighting.doubtful and self.sighting.filmed and not self.told.kind
        return self.time + _LETTING_GO if in_hand else -math.inf

    @property
    def settles_at(self) -> float:
        """When vision has had its say about it."""
        return max(self.read_again_at, self.let_go_at)

    @property
    def timing(self) -> float:
        """Seconds by which its time may be off."""
        return self.sighting.frame or _TYPED_FRAME

    @property
    def bringer(self) -> int | None:
        """The player whom it plainly came from, if any."""
        one, two = self.source.one, self.source.two
        if self.told.player or (self.only_player and self.in_deck):
            return self.told.player or self.only_player
        if self.sighting.virtual or two > _PLAINLY * one:
            return 2
        return 1 if one > _PLAINLY * two else self.sighting.player

    @property
    def brought(self) -> bool:
        """Whether it was seen to come."""
        return self.sighting.origin is not Origin.UNKNOWN or self.sighting.player is not None

    @property
    def slip(self) -> float:
        """How readily its suit, or its player, turns out to be one that cannot be."""
        return _FILMED_SLIP if self.sighting.filmed else _TYPED_SLIP

    @property
    def most_unseen(self) -> float:
        """No unseen move has better odds than this."""
        return max([self.unseen_move(), self.unseen_beside(), *self.unseen_plays()])

    def landed_after(self, other: Arrival) -> bool:
        """A card that lands under a hand is reported late, after later ones on the other pile."""
        return self.time > other.time and self.sighting.pile is not other.sighting.pile

    def by(self, player: int) -> float:
        return self.source.one if player == 1 else self.source.two

    def may_be_by(self, player: int) -> bool:
        return self.by(player) >= _CONCEIVABLE * (self.by(1) + self.by(2))

    def as_partner(self, slid_over: float) -> float:
        """What its path says for a second flip. ``slid_over`` is the first one's chance of that."""
        side, held = self.source.side, _PARTNER_OF_A_HELD_ONE
        like_a_play = held + slid_over * (_PARTNER_OF_A_SLID_ONE - held)
        return max(side, like_a_play) if side and self.sighting.filmed else side

    def unmoved(self, lying: bool) -> float:
        """The odds that no card came, and this is an old one that shows again."""
        flipped = self.sighting.origin is Origin.SIDE and not self.sighting.filmed
        if self.told.in_game or self.sighting.virtual or flipped:
            return 0.0
        if not self.brought:
            return 1.0
        return _LIFTING_HAND if lying or self.read < 1 - _FILMED_SLIP else 0.0

    def unseen_plays(self) -> list[float]:
        """The odds that one, two or more cards were played beneath it unseen."""
        seconds, filmed = self.gap.seconds, self.sighting.filmed
        room = min(int(seconds / _HIDDEN_CARD + 1e-9) - 1, _MOST_HIDDEN)
        if self.gap.blind:
            mean = min(seconds * _CARDS_A_SECOND, _MOST_HIDDEN / 2)
            return [mean**count / math.factorial(count) for count in range(1, max(room, 1) + 1)]
        if self.sighting.followed:
            return [_NO_HAND_SEEN] if filmed and not self.gap.hand_seen else []
        if room < 1:
            return [_BRIEFLY_HIDDEN if seconds else _NOT_FOLLOWED] if filmed else []
        each = min(_LIKELIEST_HIDDEN, seconds * (_HIDDEN_BY_HAND if filmed else _HIDDEN_AS_TYPED))
        return [each**count for count in range(1, room + 1)]

    def unseen_move(self) -> float:
        """The chance that a flip or a take-back on its pile, had there been one, was missed."""
        if self.gap.blind:
            return 1.0
        if self.gap.seconds > _HIDDEN_CARD:
            return _MISSED_WHILE_HIDDEN
        return _MISSED_IN_VIEW * self.sighting.filmed

    def unseen_beside(self) -> float:
        """The same for a flip on the other pile."""
        return _MISSED_WHILE_HIDDEN * self.gap.other_hidden

    def unseen_stall(self) -> float:
        """The odds that both flipped while the picture was lost."""
        return min(self.gap.seconds * _STALLS_A_SECOND, 1) * self.gap.blind


def weigh(
    cause: int, sighting: Sighting, card: Card, gap: Gap, told: Testimony, side_piles: bool
) -> Arrival:
    """Without ``side_piles``, flips come from the players, so their paths prove little."""
    sure = 1 - _LEAST_DOUBT * sighting.filmed
    weak = sighting.doubtful
    landed = _chance(sighting.landed, _DOUBTFUL_LANDING if weak and sighting.filmed else sure)
    landed = 0.0 if told.unlanded else landed
    read = _chance(sighting.read, _DOUBTFUL_READING if weak else sure)
    source = _source(sighting)
    if source.side and not side_piles:
        source = source._replace(side=max(source.side, _NO_SIDE_PILES), slid_over=1.0)
    silent = told.removed or (sighting.found and gap.blind and not told.corrected)
    seen = Arrival(cause, sighting, card, gap, landed, read, source, told, silent)
    return _as_told(seen) if told.in_game else seen


def _as_told(seen: Arrival) -> Arrival:
    told, source = seen.told, seen.source
    if told.kind is Kind.FLIP:
        source = Source(0.0, 0.0, 1.0)
    elif told.player or not source.one + source.two:
        hand = source.one + source.two or 1.0
        share = {1: 1.0, 2: 0.0, None: 0.5}[told.player]
        source = source._replace(one=hand * share, two=hand * (1 - share))
    landed = 1.0 if told.kind or told.corrected else seen.landed
    return replace(seen, source=source, landed=landed)


def side_chance(sighting: Sighting) -> float:
    """The chance that a filmed card came from a side pile, by its path alone."""
    return (sighting.origins or _ORIGINS[sighting.origin])[-1]


def only_by(seen: Arrival, person: int) -> Arrival:
    """Against the computer, all real cards are the person's, whether they were seen or not."""
    source = seen.source
    if seen.in_deck and not seen.told.player:
        hand = source.one + source.two
        source = source._replace(one=hand * (person == 1), two=hand * (person == 2))
    return replace(seen, source=source, only_player=person)


def _chance(given: float | None, usual: float) -> float:
    """Only a person says 1."""
    if given is None:
        return usual
    return given if given == 1 else min(given, 1 - _LEAST_DOUBT)


def _source(sighting: Sighting) -> Source:
    origin, player = sighting.origin, sighting.player
    if sighting.origins:
        return _from_chances(*sighting.origins)
    if origin is Origin.UNKNOWN and not player:
        return Source(0.5, 0.5, 1.0)
    if not sighting.filmed:
        return _as_typed(sighting)
    named, other, side = _ORIGINS[origin]
    if player == 2:
        return _from_chances(other, named, side)
    return _from_chances(named, other if player else named, side)


def _as_typed(sighting: Sighting) -> Source:
    if sighting.origin is Origin.SIDE:
        return Source(0.0, 0.0, 1.0)
    one, two = {1: (1.0, _MISTYPED), 2: (_MISTYPED, 1.0), None: (0.5, 0.5)}[sighting.player]
    side = 0.0 if sighting.virtual else _TYPED_HAND_FLIP if sighting.origin is Origin.HAND else 1.0
    return Source(one, two, side)


def _from_chances(one: float, two: float, side: float) -> Source:
    """A chance of 0 or 1 is a person's, and stays."""
    if max(one, two, side) == 1:
        return Source(one, two, side)
    hand = max(one + two, 1e-9)
    least = _LEAST_OTHER_PLAYER if one and two else 0
    share = min(max(one / hand, least), 1 - least)
    hand = max(hand / (hand + side), _LEAST_HAND) / (1 - _FLIP_SHARE)
    flip = max(side / _FLIP_SHARE, _LIKE_A_PLAY) if side else 0.0
    return Source(hand * share, hand * (1 - share), flip, min(2 * side, 1.0))
