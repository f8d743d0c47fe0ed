"""Which two cards are taken for the centre piles."""

from dataclasses import replace

import numpy as np
import pytest

from referee.events import Pile
from referee.referee import Referee
from session.pipeline.refereeing import Refereeing
from tests.footage import OPENING, called_cards, demo_pictures, true_cards
from tests.readings import LEFT, MAP, card
from vision.frames import Frame
from vision.layout.finding import Finder
from vision.layout.piles import CentrePile, Stay
from vision.layout.rows import find_row
from vision.table import TableWatcher

MIDDLE, ROW = np.array([400, 300]), (LEFT, -LEFT)


def faces(*places, handled=0.0):
    return [card("5S", place - LEFT, handled).outline for place in places]


def backs(*places):
    return [replace(each, face_down=True) for each in faces(*places)]


def best(cards):
    row = find_row(cards, MIDDLE, cards)
    return row and [row.left, row.right]


HAND = faces(*(0.8 * n + 1.5j for n in range(-2, 3)))
CLUTTER = {
    "a fan beside a draw pile that reads as a face": faces(3.3, handled=0.1) + faces(3.3 - 1.2j),
    "a hand laid on the table": HAND,
    "a draw pile in line with a pile and a card of that hand": HAND + backs(0.55 - 1.6j),
    "a fan at each end": faces(-3.2, 3.2, handled=0.1) + backs(3.2 - 1.3j),
}


@pytest.mark.parametrize("clutter", CLUTTER)
@pytest.mark.parametrize("side_piles", [[], backs(-1.9, 1.9)], ids=["alone", "with side piles"])
def test_the_piles_are_told_from_what_else_is_on_the_table(clutter, side_piles):
    piles = faces(-0.65, 0.65)
    assert best([*CLUTTER[clutter], *side_piles, *piles]) == piles


@pytest.mark.parametrize("clutter", CLUTTER)
def test_clutter_alone_is_no_row(clutter):
    assert best(CLUTTER[clutter] + backs(-3 + 2j)) is None


def test_two_cards_alone_are_the_piles_wherever_they_lie():
    piles = faces(2 + 2j, 3.3 + 2j)
    assert best(piles) == piles


def test_face_down_cards_are_the_piles_only_between_side_piles():
    row = backs(-1.9, -0.65, 0.65, 1.9)
    assert (best(row), best(row[1:])) == (row[1:3], None)


def test_cards_that_were_taken_for_the_piles_before_the_deal_leave_no_call(networks):
    _, played = next(demo_pictures(45, 46))
    pictures = [picture for _, picture in demo_pictures()]
    sitting = Refereeing(TableWatcher(networks), Referee())
    bare = np.full_like(played, np.median(played, axis=(0, 1)))
    for number, picture in enumerate([bare] * 45 + pictures):
        shown = picture.copy()
        shown[:150, :290] = played[165:315, 282:572]
        sitting.see(Frame.from_bgr(number / 30, shown))
    first = list(sitting.referee.calls.values())[:2]
    assert {str(call.card) for call in first} == {"4S", "9C"}
    assert called_cards(sitting.referee, OPENING + 0.5) == true_cards(end=OPENING - 1)


class Surveys:
    def survey(self, frame, side):
        return self.cards


def findings(surveys, lain):
    """What is found in each survey of a table whose piles have had so many cards."""
    finder, found = Finder(reader := Surveys()), []
    piles = [
        CentrePile(name, at, cards_lain=n) for name, at, n in zip(Pile, ROW, lain, strict=True)
    ]
    for number, (cards, tops) in enumerate(surveys):
        reader.cards = cards
        for pile, top in zip(piles, tops, strict=True):
            pile.lying = Stay(top, top, 0, False, reading=top.reading)
        frame = Frame.from_bgr(number, np.full((600, 800, 3), 40 * number, np.uint8))
        found.append(finder.check(frame, MAP, piles, 2))
    return found


def test_a_card_that_waits_beside_a_pile_does_not_draw_the_table_after_it():
    five, king, jack, sides = card("5S"), card("KS", 1.3), card("JD", -0.2 - 0.8j), backs(-1.9, 1.9)
    surveys = [([top.outline, king.outline, *sides], (top, king)) for top in (five, jack, five)]
    assert findings(surveys, (5, 1)) == [None] * 3


def test_piles_that_were_played_on_are_moved_and_never_given_up():
    five, king = card("5S"), card("KS", 1.3)
    row = [card("6C", 1j).outline, card("QC", 1.3 + 1j).outline, *backs(-1.9 + 1j, 1.9 + 1j)]
    surveys = [([five.outline, king.outline], (five, king)), *[(row, (five, king))] * 3]
    assert not next(filter(None, findings(surveys, (5, 1)))).mistaken
    assert next(filter(None, findings(surveys, (1, 1)))).mistaken
