"""A perfect camera on a simulated person, for games against the computer that need no pictures."""

from dataclasses import replace

from benchmarks.person import REACH, WITHDRAWAL, Act
from referee.cards import Card
from referee.events import Origin, Pile, Sighting, View
from session.opponent.deck import Deck
from tests.tables import PICTURE
from vision.frames import Box
from vision.state import PileState, TableState
from vision.table import TableWatcher

DELAY = 0.2  # seconds from a card's landing until it is recognised


def stack_the_deck(monkeypatch, hand):
    """The computer is dealt these cards and then twos, and flips jacks."""

    def deal(deck, *_):
        deck._unplayed, deck._side_pile = cards(hand + " 2C" * 26), cards("JS " * 9)
        deck._flips = 0

    monkeypatch.setattr(Deck, "__init__", deal)


def cards(text):
    return list(map(Card.parse, text.split()))


class PerfectCamera:
    """It is both the camera of ``play_game`` and, through ``watcher``, the vision that reads it.

    Without ``warns`` it never sees a hand coming, so the computer cannot hold back.
    """

    def __init__(self, warns=True):
        self.warns, self.moves, self.time, self.before = warns, [], 0.0, 0.0
        self.stacks = {pile: [] for pile in Pile}

    def __call__(self, moves, time):
        self.moves, self.before, self.time = moves[-4:], self.time, time
        return replace(PICTURE, time=time)

    def sightings(self):
        for move in self.moves:
            steps = [(move.time - REACH / 2, self.covered), (move.time + DELAY, self.shown)]
            for due, sighting in steps:
                if self.before < due <= self.time:
                    yield replace(sighting(move), seen_at=round(self.time, 3), frame=1 / 30)

    def covered(self, move):
        return Sighting(round(move.time - REACH / 2, 3), move.pile, View.COVERED)

    def shown(self, move):
        stack, seen = self.stacks[move.pile], Sighting(round(move.time, 3), move.pile, View.CARD)
        match move.act:
            case Act.SLAP:
                return replace(seen, view=View.CLEAR if stack else View.EMPTY)
            case Act.GATHER:
                stack.clear()
                return replace(seen, view=View.EMPTY, player=2)
            case Act.TAKE_BACK:
                stack.pop()
                return replace(seen, card=stack[-1])
        stack.append(move.card)
        if move.act is Act.FLIP:
            return replace(seen, card=move.card, origin=Origin.SIDE, followed=True)
        # The person sits at the top of the picture, where vision counts them as player 2.
        return replace(seen, card=move.card, player=2, origin=Origin.HAND, followed=True)

    def is_approached(self, pile):
        near = (m for m in self.moves if -REACH / 2 < self.time - m.time < WITHDRAWAL / 2)
        return self.warns and any(move.pile is pile for move in near)

    @property
    def watcher(self):
        camera = self

        class Watcher(TableWatcher):
            def see(self, frame):
                return list(camera.sightings())

            def state(self):
                piles = {
                    pile: PileState(View.CARD, (across, 0.5), None, 30, camera.is_approached(pile))
                    for pile, across in zip(Pile, (0.3, 0.7), strict=True)
                }
                return TableState(piles, None, False, None, 30)

            def box_around(self, frame, piles, margin):
                return Box(0, 0, 64, 64)

            def advice(self):
                return None

        return Watcher
