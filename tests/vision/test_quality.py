"""The verdict on a table, and the advice. Real weights, on the demo spoilt in various ways."""

from dataclasses import replace
from itertools import groupby

import cv2
import numpy as np
import pytest

from referee.cards import Card
from referee.events import Pile, Sighting, View
from session.pipeline.checkup import lasting_advice
from tests.footage import demo_pictures, write_video
from vision.frames import Frame
from vision.landing.runs import OF_A_RUN
from vision.quality.advice import Advice
from vision.quality.faults import Faults, TableView
from vision.quality.inspector import Inspector
from vision.quality.sureness import Sureness
from vision.reading.black_decks import negative
from vision.reading.letters import Letters
from vision.reading.signs import SIGNS, DeckLetters
from vision.table import TableWatcher


@pytest.fixture(scope="module")
def still():
    """Two cards lie on the piles."""
    return next(demo_pictures(45, 46, 1280))[1]


@pytest.fixture(scope="module")
def play():
    return list(demo_pictures(4, 10))


class Camera:
    """Shows a watcher one picture after another, and notes the advice at each frame."""

    def __init__(self, networks, may_darken=False, letters=None):
        self.inspector = Inspector(may_darken)
        self.watcher = TableWatcher(
            networks, letters=DeckLetters(letters), inspector=self.inspector
        )
        self.time, self.given = 0.0, []

    def show(self, picture, seconds=3, rate=15):
        frame = Frame.from_bgr(0, np.ascontiguousarray(picture))
        for _ in range(round(seconds * rate)):
            self.time += 1 / rate
            self.watcher.see(replace(frame, time=self.time))
            self.given.append(self.watcher.advice())
        return self.given[-1]

    def land(self, picture, cards, **chances):
        for card in cards.split():
            sure = Sighting(self.time, Pile.LEFT, View.CARD, Card.parse(card), read=1, landed=1)
            self.inspector.see(Frame.from_bgr(self.time, picture), [replace(sure, **chances)])
            self.show(picture, 0.2)
        return self.show(picture)

    @property
    def changes(self):
        return [advice for advice, _ in groupby(self.given) if advice != "no_piles"]


def blurred(picture, spread=5):
    return cv2.GaussianBlur(picture, (0, 0), spread)


def exposed(picture, gain):
    return cv2.convertScaleAbs(cv2.blur(picture, (3, 3)), alpha=gain)


STILLS = [
    (None, lambda picture: picture),
    (None, negative),
    ("dark", lambda picture: picture // 20),
    ("dim", lambda picture: picture // 4),
    ("blurred", blurred),
    ("blurred", lambda picture: blurred(picture, 14)),
    ("small", lambda picture: cv2.resize(picture, (304, 172), interpolation=cv2.INTER_AREA)),
    ("glare", lambda picture: cv2.convertScaleAbs(picture, alpha=0.25, beta=185)),
    ("burnt_out", lambda picture: exposed(picture, 2.4)),
    ("no_piles", lambda picture: picture[:200]),
]


@pytest.mark.parametrize(("advice", "spoil"), STILLS)
def test_what_is_wrong_with_the_picture_is_named(networks, still, advice, spoil):
    camera = Camera(networks)
    assert camera.show(spoil(still), 4) == advice
    assert advice is None or None not in camera.given


def test_too_few_frames_are_named(networks, still):
    assert Camera(networks).show(still, 8, rate=6) == "slow"


def test_a_table_does_not_pass_before_a_face_is_read(networks):
    assert Camera(networks).show(next(demo_pictures())[1]) == "no_faces"


def test_a_middling_picture_passes_once_its_cards_are_read_well(networks, still):
    camera, dim = Camera(networks), still // 4
    assert camera.show(dim) == "dim"
    assert camera.land(dim, "2S 3S 4S 5S 6S 7S 8S 9S") is None


@pytest.mark.parametrize(
    ("cards", "chances", "advice"),
    [
        ("2S 3S", {"read": 0.5}, None),
        ("2S 3S 4S 5S 6S 7S 8S 9S", {"read": 0.5}, "unsure"),
        ("2S 3S 4S 5S 6S 7S 8S 9S", {"landed": 0.5}, "unsure"),
        ("JS QS KS JH QH KH JD QD", {"read": 0.5}, "letters"),
    ],
)
def test_a_fine_picture_fails_if_its_cards_are_not(networks, still, cards, chances, advice):
    camera = Camera(networks)
    assert camera.show(still) is None
    assert camera.land(still, cards, **chances) == advice


def test_advice_comes_and_goes_with_a_lasting_fault_and_never_flickers(networks, still):
    camera, poor = Camera(networks), still // 6
    for picture, seconds in [(still, 3), (poor, 0.6), (still, 3)]:
        camera.show(picture, seconds)
    assert camera.changes == [None]
    for picture, seconds in [(poor, 5), (still, 0.6), (poor, 3), (still, 5)]:
        camera.show(picture, seconds)
    assert camera.changes == [None, "dim", None]


def test_a_picture_that_goes_too_bad_to_show_any_card_is_noticed(networks, still):
    camera = Camera(networks)
    assert (camera.show(still, 1), camera.show(blurred(still, 14), 6)) == (None, "blurred")


def with_sharp_hands(play, spread):
    """Skin is kept sharp, as a video call keeps people."""
    for at, picture in play:
        blue, _, red = cv2.split(picture[::4, ::4])
        skin = cv2.inRange(cv2.subtract(red, blue), 25, 110) & cv2.inRange(blue, 0, 130)
        skin = cv2.erode(skin, np.ones((5, 5), np.uint8))
        skin = cv2.resize(cv2.dilate(skin, np.ones((7, 7), np.uint8)), picture.shape[1::-1])
        yield at, cv2.copyTo(picture, skin, blurred(picture, spread))


def with_a_caption(play, spread):
    for at, picture in play:
        yield at, cv2.putText(blurred(picture, spread), "GARAGE CAM", (20, 40), 0, 1, (255,) * 3, 2)


@pytest.mark.parametrize("spread", [3, 9])
@pytest.mark.parametrize(
    ("spoil", "advice"), [(with_sharp_hands, "background_blur"), (with_a_caption, "blurred")]
)
def test_a_background_blur_is_told_from_a_blur_of_everything(play, spoil, advice, spread):
    faults, no_piles = Faults(), TableView(None, {}, False, 30, 30)
    for at, picture in spoil(play[::10], spread):
        strains = faults.measure(Frame.from_bgr(at, picture), no_piles)
    assert [each for each, strain in strains.items() if strain >= 1] == [advice]


def smeared(play):
    """A shutter that stays open for three frames."""
    pictures = [picture for _, picture in play]
    for number, (at, _) in enumerate(play[2:]):
        first, second, third = pictures[number : number + 3]
        yield at, cv2.addWeighted(cv2.addWeighted(first, 0.5, second, 0.5, 0), 0.67, third, 0.33, 0)


def soft_while(play, soft):
    return ((at, blurred(each, 2) if soft(at) else each) for at, each in play)


FILMS = {
    "sound": (lambda play: play, []),
    "smeared": (smeared, ["smeared"]),
    "hunting": (lambda play: soft_while(play, lambda at: at % 2 < 0.8), ["hunting"]),
    "one refocus": (lambda play: soft_while(play, lambda at: 2 < at < 3), []),
    "a flickering lamp": (lambda play: ((at, p // (1 + int(at) % 2)) for at, p in play), []),
}


@pytest.mark.parametrize("name", FILMS)
def test_a_long_exposure_and_a_hunting_focus_are_measured(play, name):
    (spoil, wanted), faults = FILMS[name], Faults()
    for at, picture in spoil(play):
        faults.see(frame := Frame.from_bgr(at, picture))
    strains = faults.measure(frame, TableView(None, {}, False, 30, 30))
    assert [each for each, strain in strains.items() if strain > 0.2] == wanted


def test_doctor_names_one_cause(tmp_path, speedref, play):
    film = write_video(tmp_path / "v.mp4", with_sharp_hands(play[::2], 4))
    ran = speedref("doctor", "--source", film)
    assert (ran.code, ran.out.count("Problem: ")) == (1, 1)
    assert "background blur seems to be on" in ran.out


@pytest.mark.parametrize(
    ("given", "verdict"),
    [
        ([], "no_frames"),
        (["no_piles"] * 20 + [None] * 3, None),
        (["no_piles", "no_faces"], "no_faces"),
        (["dim"] + [None] * 9, None),
        (["no_piles"] * 20 + ["fan"] * 4 + [None] * 6, "fan"),
        (["blurred"] * 6 + ["background_blur"] * 2, "background_blur"),
    ],
)
def test_a_stretch_is_judged_by_the_advice_that_lasts(given, verdict):
    assert lasting_advice(each and Advice(each) for each in given) == verdict


def film_with_exposure(camera, still, gain_at, seconds):
    """Gives each exposure that was asked for in turn."""
    asked = []
    for _ in range(2 * seconds):
        asked.append(camera.inspector.dimmer.stops)
        camera.show(exposed(still, gain_at(asked[-1])), 0.5)
    return [stops for stops, _ in groupby(asked)]


def test_the_exposure_is_lowered_until_the_print_is_back_and_raised_when_the_light_goes(
    networks, still
):
    camera = Camera(networks, may_darken=True)
    assert film_with_exposure(camera, still, lambda stops: 3.2 / 2**stops, 13) == [0, 1, 2]
    assert camera.changes[-2:] == ["darkening", None]
    assert film_with_exposure(camera, still, lambda stops: 1 / 2**stops, 10) == [2, 0]
    assert camera.given[-1] is None


@pytest.mark.parametrize("gain_at", [lambda stops: 2.4, lambda stops: 0.1 if stops else 2.4])
def test_a_lower_exposure_that_does_not_help_is_given_up_for_advice(networks, still, gain_at):
    camera = Camera(networks, may_darken=True)
    assert film_with_exposure(camera, still, gain_at, 12) == [0, 1, 0]
    assert camera.given[-1] == "burnt_out"


def test_letters_that_were_wrongly_chosen_are_pointed_out_until_they_are_put_right(networks, still):
    camera = Camera(networks, letters=Letters.FRENCH)
    assert camera.show(still) is None
    for suit, letter in enumerate("JQJ"):
        camera.watcher.letters.note(SIGNS.index(letter), suit)
    assert camera.show(still) is Advice.OTHER_LETTERS
    camera.watcher.letters.chosen = Letters.ENGLISH
    assert camera.show(still) is None


@pytest.mark.parametrize(("landed", "counts"), [(0.5, True), (OF_A_RUN, False)])
def test_a_first_reading_that_was_likely_of_the_next_card_is_no_doubtful_landing(landed, counts):
    sureness = Sureness()
    first = Sighting(1, Pile.LEFT, View.CARD, Card.parse("4C"), landed=0.9, read=0.99)
    sureness.hear([first, replace(first, landed=landed, revises=True)])
    assert bool(sureness.unsure_share(3)) == counts
