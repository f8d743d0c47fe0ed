"""From the letter that the networks read to a rank."""

import numpy as np
import pytest

from referee.cards import RANKS
from vision.reading.letters import COURT_LETTERS, Letters
from vision.reading.photos import SURE
from vision.reading.signs import OTHER_LETTER, SIGNS, DeckLetters


def sure_rank(deck, letter):
    signs = np.where(np.array(SIGNS) == letter, 0.0, -12.0)
    chances = np.exp(deck.ranks(signs))
    return RANKS[chances.argmax()] if chances.max() >= SURE else None


def after(deck, *letters):
    for suit, letter in enumerate(letters):
        deck.note(SIGNS.index(letter), suit % 4)
    return deck


@pytest.mark.parametrize("letters", Letters)
def test_letters_that_are_chosen_or_have_been_seen(letters):
    printed = COURT_LETTERS[letters]
    seen = after(DeckLetters(), *printed)
    assert seen.worked_out is letters
    for deck in (DeckLetters(letters), seen, DeckLetters(expected=letters)):
        assert [sure_rank(deck, letter) for letter in printed] == ["J", "Q", "K"]


@pytest.mark.parametrize("letters", Letters)
def test_only_a_v_needs_the_rest_of_the_deck(letters):
    for letter, rank in zip(COURT_LETTERS[letters], "JQK", strict=True):
        assert sure_rank(DeckLetters(), letter) == (None if letter == "V" else rank)


@pytest.mark.parametrize(("seen", "rank"), [("H", "Q"), ("B", "Q"), ("R", "J"), ("D", "J")])
@pytest.mark.parametrize("last_deck", [None, Letters.ENGLISH])
def test_one_other_court_settles_a_v(seen, rank, last_deck):
    assert sure_rank(after(DeckLetters(expected=last_deck), seen), "V") == rank


def test_a_new_deck_takes_the_place_of_the_last():
    deck = after(DeckLetters(expected=Letters.FRENCH), "H", "B", "H")
    assert (deck.worked_out, sure_rank(deck, "V")) == (Letters.DUTCH, "Q")


def test_one_misread_card_does_not_change_the_deck_however_long_it_lies():
    deck = after(DeckLetters(), "J", "Q")
    for _ in range(50):
        deck.note(SIGNS.index("G"), 0)
    assert deck.worked_out is not Letters.ICELANDIC


@pytest.mark.parametrize("deck", [DeckLetters(), DeckLetters(Letters.ENGLISH)])
def test_an_unknown_letter_is_never_sure(deck):
    assert sure_rank(deck, OTHER_LETTER) is None


def test_a_letter_that_the_chosen_deck_lacks_is_never_sure():
    assert sure_rank(DeckLetters(Letters.DUTCH), "R") is None
