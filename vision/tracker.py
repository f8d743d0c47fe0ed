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
from vision.landing import arriving, runs
from vision.landing.association import associate
from vision.landing.blurs import is_legible
from vision.landing.faces import likeliest_face, read_chance
from vision.landing.looks import REACH, SAME_PLACE, Look
from vision.landing.stacks import Stack
from vision.landing.tracks import LIKELY, TRAVELLED, Landing, Report, Track
from vision.landing.verdict import LANDED, Question, uncovered_at, weigh_landing
from vision.players.origins import Origins
from vision.reading.readings import FACES

_REPORT = 0.5  # the chance of having landed at which a card is reported
_LAST_CHANCE = 0.05  # the same for one that has vanished under the next
_RETRACT = 0.12  # the chance below which a card that is in sight is retracted
_WELL_READ = 0.01  # and one that is not, but was read well: the next card may yet bear it out
_WEIGHED = 0.7  # seconds out of sight, after which a card is no longer weighed
_FORGOTTEN = 2.5  # and after which it is given up
_RECENT = 4  # cards of each pile that a new one is compared with


class Tracker:
    def __init__(self, fitted: Fitted, first: Look) -> None:
        self.stacks = [Stack(pile, first.time) for pile in first.piles]
        self.origins = Origins(fitted, first.table)
        self.one_pile = False  # only one is in use, so a card that spills over still belongs to it
        self._fitted, self._look = fitted, first
        self._loose: list[Track] = []

    def observe(self, look: Look) -> Iterator[Sighting]:
        self._look = look
        for stack, pile in zip(self.stacks, look.piles, strict=True):
            stack.pile = pile
        if looked := [stack for stack in self.stacks if stack.pile.looked]:
            self.origins.flips.backs += look.backs
            self._follow()
        for stack in looked:
            yield from self._review(stack)
            yield from self._notice_uncovered(stack)
            yield from self._land(stack)
            yield from self._notice_gone(stack)
            yield from stack.after_look(look.time)
        last_card = max(stack.landed_at for stack in self.stacks)
        for stack in self.stacks:
            yield from stack.after_frame(look.time, last_card)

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
        return [*self._loose, *(track for stack in self.stacks for track in stack.cards[-_RECENT:])]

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
        if free := [pile.free for pile in self._look.piles if pile.free]:
            for track in self._recent:
                track.still.let_go |= track.last in free

    def _stack_of(self, track: Track) -> Stack:
        nearest, other = sorted(self.stacks, key=lambda stack: stack.pile.distance(track.last))
        spills = self.one_pile and other.top and not nearest.top
        return other if spills and other.pile.distance(track.last) < REACH else nearest

    def _question(self, track: Track, stack: Stack) -> Question:
        return Question(track, stack, self._recent, self._look)

    def _weigh(self, track: Track, stack: Stack) -> float:
        track.landing = weigh_landing(self._fitted.landed, self._question(track, stack))
        return track.landing.chance

    def _review(self, stack: Stack) -> Iterator[Sighting]:
        """Revise or retract the reported cards of which more is known."""
        time = self._look.time
        in_sight = (each for each in self._recent if each.last.time == time)
        seen_again = {old for each in in_sight for old in each.earlier}
        for track in stack.cards[::-1]:
            if time - track.last.time < _WEIGHED or track is stack.top or track in seen_again:
                yield from self._review_card(track, stack)

    def _review_card(self, track: Track, stack: Stack) -> Iterator[Sighting]:
        assert track.report
        # A pile that has long been out of sight may have been taken up and dealt again.
        fresh = self._look.time - max(stack.seen_at, track.last.time) < _FORGOTTEN
        if fresh and not track.landing.certain and self._weigh(track, stack) < self._least(track):
            yield self._retract(track, stack)
            return
        if reviewed := self.origins.is_due(track, self._look):
            self.origins.weigh(self._question(track, stack))
        if track.report.sighting.doubtful:
            if covered := self._part_run(track, stack):
                yield replace(covered, revises=True)
                yield track.report.sighting
            yield from self._revise(track, self._sighting(track))
        if reviewed:
            yield from self._reconsider_players()

    def _part_run(self, track: Track, stack: Stack) -> Sighting | None:
        """A card that the top one may have covered. It takes over the report's time."""
        report = track.report
        assert report
        if track is not stack.top:
            return None
        if (earlier := runs.earlier_card(track, stack.pile, report.read_since)) is None:
            return None
        first = report.sighting
        time = round(max(earlier.until, first.time + 0.001), 3)
        report.sighting, report.read_since = replace(first, time=time), earlier.until
        report.sighting = self._sighting(track)
        return reports.as_earlier(first, earlier)

    def _least(self, track: Track) -> float:
        """Below this chance of having landed, a reported card is retracted."""
        if track.report and track.report.face in self._lying_faces(track):
            return _REPORT
        if track.last.time == self._look.time:
            return _RETRACT
        # What became of a card that is out of sight is left to the referee.
        return _WELL_READ if is_legible(track) else _LAST_CHANCE / 2

    def _lying_faces(self, but: Track) -> set[int]:
        cards = (each for stack in self.stacks for each in stack.cards if each is not but)
        return {each.report.face for each in cards if each.report and each.landing.certain}

    def _revise(self, track: Track, sighting: Sighting) -> Iterator[Sighting]:
        if track.report and reports.differs(sighting, track.report.sighting):
            track.report.sighting = sighting
            yield replace(sighting, revises=True)

    def _retract(self, track: Track, stack: Stack) -> Sighting:
        assert track.report
        if track is stack.top:
            stack.view, stack.in_view, stack.seen_at = View.CLEAR, False, track.report.hidden_since
        time, track.report = track.report.sighting.time, None
        track.landing = Landing(track.landing.chance)
        stack.cards.remove(track)
        self._loose.append(track)
        self.origins.forget(track)
        return Sighting(time, stack.pile.name, View.CLEAR, revises=True)

    def _notice_uncovered(self, stack: Stack) -> Iterator[Sighting]:
        for buried in [each for each in stack.cards[-2::-1] if each.last.time == self._look.time]:
            if (shown := uncovered_at(buried, stack, self._recent)) is not None:
                yield from self._uncover(buried, stack, shown)
                return

    def _uncover(self, buried: Track, stack: Stack, time: float) -> Iterator[Sighting]:
        if buried.landing.chance < _REPORT < stack.cards[-1].landing.chance:
            # It was only held over the pile, and the top card slid in beneath it.
            yield self._retract(buried, stack)
            return
        for track in stack.cards[: stack.cards.index(buried) : -1]:
            if track.landing.chance < _REPORT:
                yield self._retract(track, stack)
        if stack.top is not buried and (report := buried.report):
            stack.uncover(buried)
            if not buried.landing.certain:
                buried.landing = LANDED
                yield from self._revise(buried, self._sighting(buried))
            # The referee knows the card, so nothing more is said about it.
            report.sighting, stack.view = replace(report.sighting, doubtful=False), View.CARD
            gap = round(self._look.footage.frame_gap, 3)
            yield Sighting(time, stack.pile.name, View.CARD, FACES[report.face], frame=gap)

    def _notice_gone(self, stack: Stack) -> Iterator[Sighting]:
        if (gone := stack.pile.gone) and stack.view is not gone.view:
            taker = self.origins.taker(stack, self._loose, self._look)
            stack.view, stack.cards, stack.taken_back = gone.view, [], []
            yield Sighting(gone.since, stack.pile.name, gone.view, player=taker)

    def _candidates(self, stack: Stack) -> list[Track]:
        """The loose cards that may have landed on a pile, in the order in which they came."""
        time = self._look.time
        near = (
            track
            for track in self._loose
            if track.odds
            and stack.pile.distance(track.last) < REACH
            and (track.last.time > stack.seen_at or time - track.last.time < _WEIGHED)
            and self._stack_of(track) is stack
        )
        return sorted(near, key=lambda track: track.still.arrived)

    def _land(self, stack: Stack) -> Iterator[Sighting]:
        time, near = self._look.time, self._candidates(stack)
        for track in near[::-1]:
            self._weigh(track, stack)
        for place, track in enumerate(near):
            # A card that was covered as it came is reported, with its doubt, before the next one.
            next_one = any(each.landing.chance > _REPORT for each in near[place + 1 :])
            vanished = stack.seen_at < track.last.time < time
            if arriving.needs_another_look(track, stack, time):
                continue
            if track.landing.chance > (_LAST_CHANCE if next_one and vanished else _REPORT):
                yield from self._report(track, stack)
                for each in near[place + 1 :]:
                    self._weigh(each, stack)
            elif track.last.time == time and (old := _found_again(track, stack)):
                old.absorb(track)
                self._loose.remove(track)

    def _report(self, track: Track, stack: Stack) -> Iterator[Sighting]:
        company = arriving.company_of(track, stack, self._loose)
        time, gap = arriving.landing_time(track, stack, company), self._look.footage.frame_gap
        first_seen = stack.top is None or stack.view is View.LOST
        found = first_seen and track.opening and abs(track.travel) < TRAVELLED
        crowded = arriving.is_crowded(stack, company)
        yield from stack.notice_hidden(math.inf if crowded else time)
        followed = not crowded and arriving.was_followed(track, stack, gap)
        sighting = Sighting(
            time, stack.pile.name, View.CARD, found=found, followed=followed, frame=round(gap, 3)
        )
        report = track.report = Report(sighting, stack.seen_at)
        if not found:
            self.origins.note(self._question(track, stack), company)
        report.sighting = self._sighting(track)
        track.stop()
        self._loose.remove(track)
        stack.cards.append(track)
        stack.view, stack.seen_at = View.CARD, max(stack.seen_at, track.last.time)
        if covered := self._part_run(track, stack):
            yield covered
        yield report.sighting
        yield from self._reconsider_players()

    def _reconsider_players(self) -> Iterator[Sighting]:
        """What a card shows of the players may give earlier ones to the other."""
        for track in (each for stack in self.stacks for each in (*stack.cards, *stack.taken_back)):
            if track.report and (chances := self.origins.news_of(track)):
                yield from self._revise(track, reports.with_origin(track.report.sighting, chances))

    def _sighting(self, track: Track) -> Sighting:
        report = track.report
        assert report
        assert track.odds
        report.face = likeliest_face(track.odds, self._lying_faces(track))
        read = read_chance(self._fitted.read, track, report.face)
        sighting = reports.with_card(report.sighting, report.face, read, track.landing)
        return reports.with_origin(sighting, self.origins.chances(track))


def _found_again(track: Track, stack: Stack) -> Track | None:
    """The reported card that this is: where it was, or on top of a pile that has moved."""
    for old, chance in track.earlier.items():
        if chance > LIKELY and old in stack.cards:
            there = track.last.gap(old.last) < 3 * SAME_PLACE and track.still.looks > 1
            if there or (track.still.free_looks > 1 and stack.depth(old) < 2):
                return old
    return None
