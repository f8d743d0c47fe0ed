"""From the letter that the networks read to a rank, and backs, which have none."""

import cv2
import numpy as np
import pytest

from models.training.chance import Chance
from models.training.decks import Deck
from models.training.lettering import Lettering
from models.training.validation import GROUPS, photos
from referee.cards import RANKS
from speedref.options import shipped_networks
from vision.reading.letters import COURT_LETTERS, Letters
from vision.reading.looking import CardReader
from vision.reading.photos import SURE, read_middle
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


@pytest.mark.parametrize(("seen", "wrong"), [("", False), ("KKJ", False), ("KJQ", True)])
def test_only_the_cards_can_contradict_a_choice_and_never_the_last_deck(seen, wrong):
    deck = DeckLetters(Letters.GERMAN, expected=Letters.ENGLISH)
    assert after(deck, *seen).are_not_as_chosen is wrong


@pytest.fixture(scope="module")
def networks():
    return shipped_networks(for_photos=True)


def read(reader, picture):
    answer = read_middle(reader, picture)
    return answer.card and answer.card[:-1], answer.sure


def court(art, letters, rank):
    """On a green table, from art that the networks have not seen."""
    return on_a_table(Deck(Chance(letters), art[1], letters).face(RANKS.index(rank)))


def on_a_table(face):
    return cv2.copyMakeBorder(face, 88, 88, 120, 120, cv2.BORDER_CONSTANT, value=(60, 110, 40))


@pytest.mark.parametrize("letters", Letters)
def test_the_networks_read_each_countrys_courts(art, networks, letters):
    for rank in "AJQK":
        reader = CardReader(networks, DeckLetters(letters))
        assert read(reader, court(art, letters, rank)) == (rank, True)


@pytest.mark.parametrize("letter", "COXPMNIF")
def test_a_letter_that_only_looks_like_a_known_one_is_not_sure(art, networks, letter):
    deck = Deck(Chance(letter), art[1], "two-index")
    deck.lettering = Lettering("A", (letter,) * 3)
    assert not read(CardReader(networks), on_a_table(deck.face(RANKS.index("Q"))))[1]


def test_a_cards_own_reading_does_not_vouch_for_its_letter():
    signs = np.log([{"G": 0.9, OTHER_LETTER: 0.1}.get(sign, 1e-9) for sign in SIGNS])
    first, second = (np.exp(after(DeckLetters(), *seen).ranks(signs)).max() for seen in ("G", "GG"))
    assert first < SURE < second


def test_a_dutch_queen_is_unsure_until_the_king_has_been_seen(art, networks):
    reader, queen = CardReader(networks), court(art, Letters.DUTCH, "Q")
    assert not read(reader, queen)[1]
    assert read(reader, court(art, Letters.DUTCH, "K")) == ("K", True)
    assert read(reader, queen) == ("Q", True)


def test_the_read_command_is_told_the_letters_or_asks_for_them(art, speedref, tmp_path):
    cv2.imwrite(path := str(tmp_path / "queen.png"), court(art, Letters.DUTCH, "Q"))
    for letters, rank in (("Dutch", "Q"), ("french", "J")):
        assert speedref("read", path, "--letters", letters, "--json").lines[0]["card"][0] == rank
    ran = speedref("read", path)
    assert ("not sure" in ran.out, "--letters" in ran.err) == (True, True)


def test_backs_of_every_kind_are_never_a_sure_face(art, networks):
    backs = [photo for group in GROUPS if "backs" in group for photo in photos(group, 3)]
    answers = [read_middle(CardReader(networks), photo.picture) for photo in backs]
    assert not [answer for answer in answers if answer.sure and answer.card != "back"]
    assert sum(answer.card == "back" for answer in answers) >= 0.8 * len(answers)
