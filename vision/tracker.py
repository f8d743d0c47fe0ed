"""Looks in, sightings out: follows the cards over both piles, and reports each one that lands.

A card is reported as soon as it has probably landed, revised as more is seen of it, and retracted
if it turns out only to have been held there. Nothing here knows which cards would be legal.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

from referee.events import Pile, Sighting, View
from vision import reports
from vision.fitted import Fitted
from vision.landing import chances as landing
from vision.landing.association import associate
from vision.landing.looks import CORE, REACH, SAME_PLACE, Look
from vision.landing.stacks import Stack
from vision.landing.tracks import LIKELY, TRAVELLED, Claim, Track
from vision.players.origins import Origins
from vision.reading.readings import FACES

# Chances of having landed: to report a card, to report it at the last moment, and to retract it.
_REPORT, _LAST_CHANCE, _RETRACT = 0.5, 0.05, 0.12
# Durations are in seconds.
_WEIGHED, _FORGOTTEN = 0.7, 2.5  # out of sight: until a card is no longer weighed, and given up
_FOLLOWED = 0.3  # no card can slip in beneath one that was in sight, alone, for only this long
_SINKING, _REACHING = 0.05, 0.15  # to a landing: from the last glimpse, and from the pile's hiding
_LINGERING = 0.5  # how long a hand usually hides the card that it has laid


def _is_down(track: Track, stack: Stack) -> bool:
    return stack.pile.down is track.last and track.landed >= landing.BELIEVED


class Tracker:
    def __init__(self, fitted: Fitted, first: Look) -> None:
        self.stacks = [Stack(pile, first.time) for pile in first.piles]
        self.origins = Origins(fitted, first.table)
        self.one_pile = False  # only one is in use, so a card that spills over still belongs to it
        self._fitted, self._look = fitted, first
        self._loose: list[Track] = []

    def observe(self, look: Look) -> Iterator[Sighting]:
        self._look, time = look, look.time
        for stack, pile in zip(self.stacks, look.piles, strict=True):
            stack.pile = pile
        if looked := [stack for stack in self.stacks if stack.pile.looked]:
            self.origins.backs += look.backs
            self._follow()
        for stack in looked:
            yield from self._review(stack)
            yield from self._land(stack)
            if (gone := stack.pile.gone) and stack.view is not gone.view:
                taker = self.origins.taker(stack, self._loose, look)
                stack.view, stack.cards = gone.view, []
                yield Sighting(gone.since, stack.pile.name, gone.view, player=taker)
            yield from stack.after_look(time)
        last_card = max(stack.landed_at for stack in self.stacks)
        for stack in self.stacks:
            yield from stack.after_frame(time, last_card)

    def lose_picture(self) -> list[Sighting]:
        self._loose = []
        for stack in self.stacks:
            stack.view, stack.in_view = View.LOST, False
        return [Sighting(stack.seen_at, stack.pile.name, View.LOST) for stack in self.stacks]

    def retract_all(self) -> Iterator[Sighting]:
        """These were not the piles."""
        for stack in self.stacks:
            yield from [self._retract(track, stack) for track in stack.cards[::-1]]
            yield Sighting(self._look.time, stack.pile.name, View.EMPTY)

    def stack(self, name: Pile) -> Stack:
        return self.stacks[name is Pile.RIGHT]

    @property
    def _recent(self) -> list[Track]:
        return [*self._loose, *(track for stack in self.stacks for track in stack.cards[-4:])]

    def _follow(self) -> None:
        time = self._look.time
        for track in [track for track in self._loose if time - track.last.time > _FORGOTTEN]:
            self._loose.remove(track)
            track.earlier = {}
        for track in self._loose:
            # The pile has shown for a while without it, so if it comes back, it has come anew.
            stack = self._stack_of(track)
            track.left |= stack.in_view and stack.seen_at - track.last.time > _WEIGHED
        depths: dict[Track, int | None] = dict.fromkeys(self._loose)
        for stack in self.stacks:
            depths |= {track: depth for depth, track in enumerate(reversed(stack.cards))}
        self._loose += associate(self._fitted.same_card, depths, self._look)

    def _stack_of(self, track: Track) -> Stack:
        nearest, other = sorted(self.stacks, key=lambda stack: stack.pile.distance(track.last))
        spills = self.one_pile and other.top and not nearest.top
        return other if spills and other.pile.distance(track.last) < REACH else nearest

    def _weigh(self, track: Track, stack: Stack) -> float:
        model = self._fitted.landed
        track.landed = landing.landed_chance(model, track, stack, self._recent, self._look)
        return track.landed

    def _review(self, stack: Stack) -> Iterator[Sighting]:
        """Revise or retract the cards of which more is known, and notice any that is taken off."""
        time, recent = self._look.time, self._recent
        seen_again = {old for each in recent if each.last.time == time for old in each.earlier}
        for track in stack.cards[::-1]:
            claim, since = track.claim, time - track.last.time
            if not claim or not (since < _WEIGHED or track is stack.top or track in seen_again):
                continue
            # A pile that has long been out of sight may have been taken up and dealt again.
            if not claim.down and time - max(stack.seen_at, track.last.time) < _FORGOTTEN:
                if self._weigh(track, stack) < self._least_chance(track):
                    yield self._retract(track, stack)
                    continue
                claim.down = _is_down(track, stack)
            source = self.origins.final_source(track, stack.pile, self._look)
            claim.source = source or claim.source
            if claim.sighting.doubtful or source:
                yield from self._revise(track, self._report(track))
            if source:
                yield from self._reconsider_players()
        for buried in [track for track in stack.cards[-2::-1] if track.last.time == time]:
            if (shown := landing.uncovered_at(buried, stack, recent)) is not None:
                yield from self._uncover(buried, stack, shown)
                break

    def _least_chance(self, track: Track) -> float:
        """Below this chance of having landed, a reported card is retracted."""
        if track.belief and track.belief.best in self._lying_faces(track):
            return _REPORT
        # What became of a card that is out of sight is left to the referee.
        return _RETRACT if track.last.time == self._look.time else _LAST_CHANCE / 2

    def _lying_faces(self, but: Track) -> set[int]:
        cards = (each for stack in self.stacks for each in stack.cards if each is not but)
        return {each.claim.face for each in cards if each.claim and each.claim.down}

    def _revise(self, track: Track, sighting: Sighting) -> Iterator[Sighting]:
        if track.claim and reports.differs(sighting, track.claim.sighting):
            track.claim.sighting = sighting
            yield replace(sighting, revises=True)

    def _retract(self, track: Track, stack: Stack) -> Sighting:
        assert track.claim
        if track is stack.top:
            stack.view, stack.in_view, stack.seen_at = View.CLEAR, False, track.claim.hidden_since
        time, track.claim = track.claim.sighting.time, None
        stack.cards.remove(track)
        self._loose.append(track)
        return Sighting(time, stack.pile.name, View.CLEAR, revises=True)

    def _uncover(self, buried: Track, stack: Stack, time: float) -> Iterator[Sighting]:
        for track in stack.cards[: stack.cards.index(buried) : -1]:
            if track.landed < _REPORT:
                yield self._retract(track, stack)
        if stack.top is not buried and (claim := buried.claim):
            del stack.cards[stack.cards.index(buried) + 1 :]
            if not claim.down:
                claim.down, buried.landed = True, 1.0
                yield from self._revise(buried, self._report(buried))
            # The referee knows the card, so nothing more is said about it.
            claim.sighting, stack.view = replace(claim.sighting, doubtful=False), View.CARD
            gap = round(self._look.footage.frame_gap, 3)
            yield Sighting(time, stack.pile.name, View.CARD, FACES[claim.face], frame=gap)

    def _land(self, stack: Stack) -> Iterator[Sighting]:
        time, pile = self._look.time, stack.pile
        near = [
            track
            for track in self._loose
            if track.belief
            and pile.distance(track.last) < REACH
            and (track.last.time > stack.seen_at or time - track.last.time < _WEIGHED)
            and self._stack_of(track) is stack
        ]
        near.sort(key=lambda track: track.rest.arrived)
        for track in near[::-1]:
            self._weigh(track, stack)
        for place, track in enumerate(near):
            # A card that was covered as it came is reported, with its doubt, before the next one.
            next_one = any(each.landed > _REPORT for each in near[place + 1 :])
            vanished = stack.seen_at < track.last.time < time
            if track.landed > (_LAST_CHANCE if next_one and vanished else _REPORT):
                yield from self._claim(track, stack)
                for each in near[place + 1 :]:
                    self._weigh(each, stack)
            elif track.last.time == time and (old := self._found_again(track, stack)):
                old.absorb(track)
                self._loose.remove(track)

    def _found_again(self, track: Track, stack: Stack) -> Track | None:
        """The reported card that this is: where it was, or on top of a pile that has moved."""
        for old, chance in track.earlier.items():
            if chance > LIKELY and old in stack.cards:
                there = track.last.gap(old.last) < 3 * SAME_PLACE and track.rest.looks > 1
                if there or (track.rest.free_looks > 1 and stack.depth(old) < 2):
                    return old
        return None

    def _landing_time(self, track: Track, stack: Stack) -> float:
        time, before = track.rest.arrived, track.before
        if stack.top and abs(track.travel) < TRAVELLED and stack.view is View.COVERED:
            # It came under a hand or a card, some time before that moved away.
            guess = max(stack.seen_at + _REACHING, min(time, stack.pile.moved_at) - _LINGERING)
            if before and before.last.time > stack.seen_at:
                glimpsed = before.last.time + _SINKING
                guess = glimpsed if before.rest.looks == 1 else max(guess, glimpsed)
            time = min(time, guess)
        return round(max(time, stack.landed_at + 0.001), 3)

    def _claim(self, track: Track, stack: Stack) -> Iterator[Sighting]:
        time, gap = self._landing_time(track, stack), self._look.footage.frame_gap
        found = track.opening and abs(track.travel) < TRAVELLED
        others = [
            each
            for each in (*self._loose, *(card for card in stack.cards if card.landed < _REPORT))
            if each is not track and each.last.time >= stack.seen_at and each is not track.before
        ]
        crowded = any(stack.pile.distance(step) < CORE for each in others for step in each.steps)
        # A top card that may only have been held there could have hidden another's landing.
        crowded |= stack.top is not None and stack.top.landed < _REPORT
        yield from stack.notice_hidden(math.inf if crowded else time)
        moment = 2.5 * gap
        unbroken = track.first.time <= stack.seen_at + moment and track.longest_gap <= moment
        followed = unbroken and not crowded and track.rest.arrived - stack.seen_at < _FOLLOWED
        sighting = Sighting(
            time, stack.pile.name, View.CARD, found=found, followed=followed, frame=round(gap, 3)
        )
        claim = track.claim = Claim(sighting, None, stack.seen_at)
        claim.down = _is_down(track, stack)
        claim.source = None if found else self.origins.source(track, stack, others, self._look)
        claim.sighting = self._report(track)
        track.stop()
        self._loose.remove(track)
        stack.cards.append(track)
        stack.view, stack.seen_at = View.CARD, max(stack.seen_at, track.last.time)
        yield claim.sighting
        yield from self._reconsider_players()

    def _reconsider_players(self) -> Iterator[Sighting]:
        """What a card shows of the seats may give earlier ones to the other player."""
        if not self.origins.seats.learning:
            return
        for track in (each for stack in self.stacks for each in stack.cards):
            claim = track.claim
            if claim and claim.source and claim.source.flipped < landing.BELIEVED:
                sighting = reports.with_origin(claim.sighting, claim.source, self.origins.seats)
                yield from self._revise(track, sighting)

    def _report(self, track: Track) -> Sighting:
        claim = track.claim
        assert claim
        assert track.belief
        claim.face = landing.likeliest_face(track.belief, self._lying_faces(track))
        read = landing.read_chance(self._fitted.read, track, claim.face)
        sighting = reports.with_chances(claim, track.landed, read)
        return reports.with_origin(sighting, claim.source, self.origins.seats)
