"""Where each reported card came from, and toward whom a pile went."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from referee.events import Origin, Pile
from vision.fitted import Fitted
from vision.landing.looks import Look
from vision.landing.stacks import Stack
from vision.landing.tracks import TRAVELLED, Track
from vision.landing.verdict import Question
from vision.layout.table_map import TableMap
from vision.players import paths
from vision.players.bringing import HandsAtLanding
from vision.players.flips import Flips
from vision.players.paths import Approach, Arrival
from vision.players.seats import Seats
from vision.players.sources import Source
from vision.quads import Vector

_RUN = 0.4  # seconds between the cards of one player's run
_TOGETHER = 0.25  # seconds; cards that reach both piles so close together are two people's
_SURE_FLIP = 0.9  # the chance of a side pile above which no hand is looked for
_WATCHED = 0.3  # card lengths toward a seat at which a card must have been read, to come from there
_PLAIN_PATH = 0.01  # the doubt of its player that such a card's path may leave
_NAMED = 0.65  # the chance at which a player is named
_NO_NEWS = 0.01  # a change in a chance that is too small to tell


@dataclass(frozen=True)
class Chances:
    """Of a card's origin."""

    first_player: float  # if it is either's
    flipped: float
    brought: bool  # it was seen to come, or in a hand

    @property
    def origin(self) -> Origin:
        return (
            Origin.SIDE if self.flipped > 0.5 else Origin.HAND if self.brought else Origin.UNKNOWN
        )

    @property
    def player(self) -> int | None:
        return named(self.first_player) if self.origin is Origin.HAND else None

    def is_near(self, other: Chances) -> bool:
        same = (self.flipped, self.brought) == (other.flipped, other.brought)
        return same and abs(self.first_player - other.first_player) < _NO_NEWS


def named(first: float) -> int | None:
    """The player, given the chance that it is player 1."""
    return (1 if first > 0.5 else 2) if max(first, 1 - first) > _NAMED else None


@dataclass(frozen=True)
class _Open:
    """What is kept of a card until it has been weighed for the last time."""

    arrival: Arrival
    hands: HandsAtLanding
    crossed: bool


class Origins:
    """A card is often reported while it still moves, so it is weighed again afterward."""

    def __init__(self, fitted: Fitted, table: TableMap) -> None:
        self.seats, self.flips = Seats(table), Flips(fitted.flipped)
        self.sources = WeakKeyDictionary[Track, Source]()
        self.thrifty = True  # hands are not looked for where they could change nothing
        self._bearing = fitted.bearing
        self._open = WeakKeyDictionary[Track, _Open]()
        self._told = WeakKeyDictionary[Track, Chances]()
        self._arrived = dict.fromkeys(Pile, -math.inf)  # each pile's latest card

    def note(self, question: Question, company: Sequence[Track]) -> None:
        """Of a card that is about to go on the stack."""
        track, stack = question.track, question.stack
        arrival = Arrival(stack.seen_at if stack.top else None, company, self._run(track, stack))
        hidden_for = track.first.time - stack.seen_at if paths.was_unseen(track, arrival) else 0
        self._arrived[stack.pile.name] = track.still.arrived
        crossed = abs(track.still.arrived - self._arrived[stack.pile.name.other]) < _TOGETHER
        self._open[track] = _Open(arrival, HandsAtLanding(track, hidden_for), crossed)
        self.weigh(question)

    def is_due(self, track: Track, look: Look) -> bool:
        """Whether it is time to weigh a card for the last time."""
        return track in self._open and _has_withdrawn(track, look)

    def weigh(self, question: Question) -> None:
        track, pile = question.track, question.stack.pile.name
        starter = self._open[track].arrival.covered_at is None
        source = self.sources[track] = self._source(question, starter)
        self.seats.note(track, replace(source, flipped=1) if starter else source)
        if _has_withdrawn(track, question.look):
            del self._open[track]
            self.flips.note(pile, source.bearings, 1 if starter else source.flipped)

    def forget(self, track: Track) -> None:
        self.seats.forget(track)
        self.sources.pop(track, None)

    def chances(self, track: Track) -> Chances | None:
        """None for a card that was not seen to come, or came too long ago."""
        source, first = self.sources.get(track), self.seats.first_player(track)
        return (
            None if not source or first is None else Chances(first, source.flipped, source.brought)
        )

    def news_of(self, track: Track) -> Chances | None:
        """The same, but None if they have hardly changed since this was last asked."""
        now, before = self.chances(track), self._told.get(track)
        if now is None or (before and now.is_near(before)):
            return None
        self._told[track] = now
        return now

    def taker(self, stack: Stack, loose: Sequence[Track], look: Look) -> int | None:
        """The player toward whom a pile has left: a card's approach, run backward."""
        if (top := stack.top) is None:
            return None
        # Later motion there may be the other pile passing over.
        pile = stack.pile
        gone_at = min(max(pile.moved_at, stack.seen_at), stack.seen_at + paths.REACHING)
        ends = (each.last.place - pile.centre for each in loose if each.before is top)
        activity = {
            "bringing": look.footage.activity(gone_at - paths.BRINGING / 2, gone_at),
            "setting off": look.footage.activity(gone_at, gone_at + paths.BRINGING / 2),
        }
        approach = Approach(pile.centre, {"path": max(ends, key=abs, default=0j)}, activity)
        return named(self.seats.first_player_by_path(paths.bearings(self._bearing, approach)))

    def _source(self, question: Question, starter: bool) -> Source:
        track, pile, look = question.track, question.stack.pile, question.look
        kept = self._open[track]
        approach = paths.approach_of(track, kept.arrival, look, _has_withdrawn(track, look))
        bearings = paths.bearings(self._bearing, approach, track)
        flipped = self.flips.chance(track, bearings, pile, self.seats, look)
        watched, bringer = self._was_watched(track, bearings), None
        rival = paths.held_over(track, kept.arrival, question.tracks)
        if not (starter or rival) and flipped < _SURE_FLIP and not (watched and self.thrifty):
            bringer = kept.hands.bringer(track, question.tracks, pile, look)
        seen = abs(approach.directions["path"]) > TRAVELLED or bool(approach.directions["grip"])
        in_hand = bringer is not None and bringer.chance > _NAMED
        return Source(bearings, flipped, bringer, seen or in_hand, watched, rival, kept.crossed)

    def _was_watched(self, track: Track, bearings: Vector) -> bool:
        """Whether its face was read on its way from one of two seats that are far apart.

        Then a hand from the other seat could not have moved with it, and none need be looked for.
        """
        one, two = self.seats.places
        first = self.seats.first_player_by_path(bearings)
        toward = (one - two) / abs(one - two) * (1 if first > 0.5 else -1)
        straight = (track.way_in.conjugate() * toward).real > _WATCHED
        return straight and self.seats.are_apart and min(first, 1 - first) < _PLAIN_PATH

    def _run(self, track: Track, stack: Stack) -> Vector | None:
        if (top := stack.top) is None or top not in self.sources:
            return None
        since = max(track.still.arrived - stack.landed_at, 0)
        return self.sources[top].bearings * top.landing.chance * math.exp(-since / _RUN)


def _has_withdrawn(track: Track, look: Look) -> bool:
    return look.time >= track.still.arrived + paths.WITHDRAWING or track.landing.certain
