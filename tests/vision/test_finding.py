"""Which two cards are taken for the centre piles."""

from dataclasses import replace

import numpy as np
import pytest

from referee.referee import Referee
from session.pipeline.refereeing import Refereeing
from tests.footage import OPENING, called_cards, demo_pictures, true_cards
from tests.readings import LEFT, MAP, card
from vision.frames import Frame
from vision.layout.finding import Finder, Place
from vision.layout.rows import find_row
from vision.reading.backs import DeckBack, side_piles_among
from vision.reading.readings import FACES, JOKER_FACE, FaceOdds
from vision.table import TableWatcher

MIDDLE, ROW = np.array([400, 300]), (LEFT, -LEFT)


def faces(*places, handled=0.0):
    return [card("5S", place - LEFT, handled).outline for place in places]


def backs(*places):
    return [replace(each, face_down=True) for each in faces(*places)]


def best(cards):
    row = find_row(cards, MIDDLE)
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


def test_face_down_cards_are_the_piles_between_side_piles_or_in_the_middle():
    row, aside = backs(-1.9, -0.65, 0.65, 1.9), backs(*(x + 2j for x in (-1.9, -0.65, 0.65, 1.9)))
    assert best(row) == best(row[1:]) == best(row[1:3]) == row[1:3]
    assert (best(aside), best(aside[1:])) == (aside[1:3], None)


def test_a_joker_is_a_pile_only_between_side_piles_since_strange_backs_read_as_one():
    odds = FaceOdds(np.where(np.arange(len(FACES)) == JOKER_FACE, 0.0, -9), 1)
    one, other = faces(-0.65, 0.65)
    pair = [replace(one, odds=odds), other]
    assert (best(pair), best([*pair, *backs(-1.9, 1.9)])) == (None, pair)


def test_two_starters_are_found_between_two_hands_that_lie_close_beside_them():
    starters, seen = backs(-0.7, 0.7), (-2, -1, 1)
    hands = faces(*(0.8 * n + way * 1.05j for n in seen for way in (-1, 1)))
    assert best([*hands, *starters]) == starters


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


def findings(surveys, lain=(1, 1), table=MAP):
    """What is found in surveys half a second apart. Each has its cards and the piles' tops."""
    finder, found = Finder(reader := Surveys()), []
    for number, (cards, tops) in enumerate(surveys):
        reader.cards = cards
        piles = [
            Place(at, top, top in cards, count)
            for at, top, count in zip(ROW, tops, lain, strict=False)
        ]
        frame = Frame.from_bgr(number / 2, np.full((600, 800, 3), 20 * number, np.uint8))
        found.append(finder.check(frame, table, piles, 2))
    return found, finder


FIVE, KING, SIDES = card("5S").outline, card("KS", 1.3).outline, backs(-1.9, 1.9)
ELSEWHERE = [card("6C", 1j).outline, card("QC", 1.3 + 1j).outline, *backs(-1.9 + 1j, 1.9 + 1j)]


def fan(number, off):
    """Its top card, which drifts."""
    return card("JD", off + 0.07 * number, size=1.3).outline


def test_a_card_that_waits_beside_a_pile_does_not_draw_the_table_after_it():
    jack = card("JD", -0.2 - 0.8j).outline
    surveys = [([top, KING, *SIDES], (FIVE, KING)) for top in (FIVE, jack, jack, jack, FIVE)]
    assert findings(surveys)[0] == [None] * 5


def test_piles_that_were_played_on_are_never_left_while_they_may_lie_there():
    for showing in ([], [FIVE], [FIVE, KING]):
        assert findings([([*ELSEWHERE, *showing], (FIVE, KING))] * 4, (5, 1))[0] == [None] * 4


def test_piles_that_were_played_on_move_once_their_places_are_bare():
    found, _ = findings([(ELSEWHERE, (None, None))] * 3, (5, 1))
    assert not next(filter(None, found)).mistaken


def test_piles_follow_their_top_cards():
    moved = [card("5S", 1j).outline, card("KS", 1.3 + 1j).outline]
    found, _ = findings([(moved, (FIVE, KING))] * 3, (5, 5))
    assert next(filter(None, found)).left == pytest.approx(moved[0].centre)


def test_two_cards_that_nobody_played_on_give_way_to_a_deal():
    found, _ = findings([([FIVE, KING, *ELSEWHERE], (FIVE, KING))] * 3)
    assert next(filter(None, found)).mistaken


def test_a_side_pile_that_was_misread_beside_the_first_starter_gives_way_to_the_deal():
    dealt = [KING, card("QC", 2.6).outline, *backs(-0.65, 3.25)]
    found = next(filter(None, findings([(dealt, (FIVE, KING))] * 3)[0]))
    assert found.mistaken
    assert found.left == pytest.approx(KING.centre)


def are_left(tops, bare_for=0.0):
    """Whether two starters are, while hands hide them and two other cards show."""
    finder, found = Finder(reader := Surveys()), []
    piles = [Place(at, top, False, bool(top), bare_for) for at, top in zip(ROW, tops, strict=True)]
    for number in range(5):
        reader.cards = ELSEWHERE[:2] if number else backs(*ROW)
        frame = Frame.from_bgr(number / 2, np.full((600, 800, 3), 20 * number, np.uint8))
        found.append(finder.check(frame, MAP if number else None, piles if number else [], 2))
    assert found[0].left == pytest.approx(backs(LEFT)[0].centre)
    return any(found[1:])


@pytest.mark.parametrize("tops", [(None, None), (FIVE, None), (FIVE, KING)])
def test_starters_are_not_left_while_they_are_turned_over(tops):
    assert not are_left(tops)


def test_starters_that_were_taken_away_are_left():
    assert are_left((None, None), bare_for=4)


def test_a_fan_is_never_taken_for_a_pile_and_is_named_when_it_hides_one():
    surveys = [([fan(number, 0.2j), KING, *SIDES], ()) for number in range(8)]
    found, finder = findings(surveys, table=None)
    assert (found, finder.fans.in_the_way) == ([None] * 8, True)
    assert finder.fans.holds(fan(8, 0.2j))
    assert not finder.fans.holds(KING)


def test_a_fan_beside_piles_that_show_is_in_nobodys_way():
    surveys = [([FIVE, KING, fan(number, 0.9j), *SIDES], (FIVE, KING)) for number in range(8)]
    found, finder = findings(surveys)
    assert (found, finder.fans.in_the_way) == ([None] * 8, False)


def test_two_like_cards_at_the_ends_of_a_row_are_backs_whatever_they_read_as():
    names = {"3S": [-1.25, 2.55], "4C": [0], "KD": [1.3]}
    cards = {card(name, off).outline: name for name, offs in names.items() for off in offs}

    def look_of(reading):
        return DeckBack(np.random.default_rng(ord(cards[reading][0])).random((16, 12, 3)))

    assert [cards[each] for each in side_piles_among(list(cards), look_of)] == ["3S", "3S"]
    assert not side_piles_among(list(cards)[1:], look_of)
