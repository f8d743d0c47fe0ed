"""Whose card it is: by the hand that brought it, and by the seats."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.footage import OPENING, TRUTH, demo_pictures
from tests.readings import LEFT, MAP, card, hand
from vision.frames import Frame
from vision.landing.looks import Look, PileLook
from vision.landing.tracks import Track
from vision.layout.footage import Footage, MapPicture
from vision.layout.table_map import HEIGHT, WIDTH, square_at
from vision.players.bearings import BEARINGS, bump
from vision.players.bringing import Bringer, HandsAtLanding
from vision.players.seats import Seats, first_seat
from vision.players.sources import Source
from vision.table import TableWatcher

ANYWHERE = np.full(len(BEARINGS), 1 / len(BEARINGS))


def source(path=None, arm=None, **looks):
    """Directions are in degrees: 90 is down the map."""
    bearings = ANYWHERE if path is None else bump(BEARINGS, path, 10)
    bringer = None if arm is None else Bringer(hand(arm, 0j, **looks), 0.98)
    return Source(bearings / bearings.sum(), 0, bringer, brought=True)


def firsts(*sources):
    """The chance that each is player 1's, and the seats."""
    seats = Seats(MAP)
    for number, each in enumerate(sources):
        seats.note(number, each)
    return [seats.first_player(number) for number in range(len(sources))], seats


@pytest.mark.parametrize("cue", ["path", "arm"])
@pytest.mark.parametrize(
    ("one", "two"),
    [(90, 270), (125, 55), (90, 0), (180, 0), (180, 270)],
    ids=["opposite", "side by side", "a corner", "the ends", "a far corner"],
)
def test_seats_are_learned_and_numbered_from_the_bottom_or_the_left(one, two, cue):
    chances, seats = firsts(*(source(**{cue: degrees}) for degrees in [two, one] * 12))
    if cue == "path":
        assert np.degrees(np.angle(seats.places)) % 360 == pytest.approx([one, two], abs=11)
    assert min(chances[1::2]) > 0.9 > 0.1 > max(chances[::2])


def test_opposite_players_are_numbered_by_the_row_even_when_it_runs_up_the_picture():
    right, left, up = np.array([1, 0]), np.array([-1, 0]), np.array([0, -1])
    assert first_seat(right, left, up)
    assert not first_seat(left, right, up)


@pytest.mark.parametrize("arm", [90, 40, 140])
def test_a_hand_that_brought_the_card_overrules_its_path(arm):
    chances, _ = firsts(*[source(90, 90), source(270, 270)] * 2, source(path=270, arm=arm))
    assert chances[-1] > 0.7


def test_one_dealer_is_not_split_between_two_seats():
    chance = np.random.default_rng(0)
    deal = [source(chance.normal(80, 30), chance.normal(100, 14)) for _ in range(24)]
    assert min(firsts(*deal)[0]) > 0.65


def test_neighbours_are_told_apart_once_their_cards_have_landed_together():
    chance = np.random.default_rng(0)
    cards = [source(chance.normal(at, 8), chance.normal(at, 10)) for at in [105, 80] * 12]
    assert np.ptp(np.round(firsts(*cards)[0])) == 0
    cards[3], cards[7] = (replace(cards[n], crossed=True) for n in (3, 7))
    assert np.mean(np.round(firsts(*cards)[0]) == [1, 0] * 12) > 0.9


def test_no_card_is_surely_one_persons_until_the_other_has_shown_where_they_sit():
    run = [source(90, 90)] * 5
    assert 0.9 < min(firsts(*run)[0]) <= max(firsts(*run)[0]) < 0.95
    assert min(firsts(*run, source(270, 270))[0][:5]) > 0.98


def test_a_neighbour_whose_hands_are_never_found_is_not_taken_for_the_other():
    chances, _ = firsts(*[source(290, 270), source(275)] * 8)
    with_hand, without = np.abs(np.array([chances[::2], chances[1::2]]) - 0.5)
    assert with_hand.min() > 0.4 > 0.15 > without.max()


def test_arms_that_point_alike_are_told_apart_by_their_sleeves():
    played = [source(120, 90, sleeve=40), source(60, 90, sleeve=190)] * 8
    *_, dark, pale = firsts(*played, source(arm=90, sleeve=40), source(arm=90, sleeve=190))[0]
    assert dark > 0.7 > 0.3 > pale


def test_two_who_change_chairs_between_games_leave_the_seats_their_numbers():
    _, seats = firsts(*[source(120, 100, sleeve=40), source(60, 80, sleeve=190)] * 20)
    seats.begin_a_game()
    cards = [source(120, 100, sleeve=190), source(60, 80, sleeve=40)] * 4
    for number, each in enumerate(cards, 100):
        seats.note(number, each)
    chances = [seats.first_player(number) for number in range(100, 108)]
    assert min(chances[::2]) > 0.9 > 0.1 > max(chances[1::2])


class Found(list):
    def near(self, pile, card, time):
        return self


def bringing(came, waited=(), others=(), read_at=()):
    """The hand that likeliest brought a card, and its chance. The card was read at some places."""
    before, now = np.zeros((2, HEIGHT, WIDTH), np.uint8)
    for each in came:
        now[square_at(each.palm, 0.5)] = 150
    footage = Footage((MapPicture(-1, before), MapPicture(0, now)))
    pile = PileLook(None, LEFT, 1, 0.1, 0, 0, True, None, None, None)
    look = Look(0, MAP, footage, Found([*came, *waited]), (pile, pile), [], [], {}, False)
    first, *steps = (card("4C", off, time=-abs(off) / 8) for off in (*read_at, 0))
    track = Track(first)
    for step in steps:
        track.add(step)
    bringer = HandsAtLanding(track, 0).bringer(track, others, pile, look)
    return bringer.hand, bringer.chance


def test_a_hand_that_only_waits_says_nothing_even_with_a_finger_on_the_card():
    came, waited = hand(90, LEFT + 0.5j), hand(270)
    assert bringing([came], [waited]) == (came, pytest.approx(0.98, abs=0.02))
    assert bringing([], [waited]) == (waited, 0)


def test_a_hand_that_brings_another_card_did_not_throw_this_one():
    rival = hand(270, LEFT - 0.5j)
    assert bringing([rival], others=[Track(card("KD", -0.7j))])[1] < 0.3
    assert bringing([rival])[1] > 0.9


def test_a_hand_did_not_bring_a_card_that_was_read_coming_from_beyond_its_fingers():
    assert bringing([hand(270)], read_at=[0.6j, 0.3j])[1] < 0.3
    assert bringing([hand(270)], read_at=[0.6, 0.3])[1] > 0.9


def test_of_two_cards_under_its_fingers_a_hand_brought_the_one_that_came_along_its_arm():
    def chance(next_one_from):
        next_one = Track(card("KD", next_one_from, time=-0.1))
        next_one.add(card("KD", 0.1j))
        return bringing([hand(270)], others=[next_one], read_at=[0.6, 0.3])[1]

    assert chance(-0.6j) < 0.3 < 0.9 < chance(0.6)


FORMS = {
    "mirrored": (lambda picture: picture[:, ::-1], 1),
    "turned": (lambda picture: cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE), 1),
    "upside down, at 15 frames a second": (lambda picture: picture[::-1, ::-1], 2),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_film_gives_each_card_to_the_same_person(networks, form):
    (change, step), watcher, players = FORMS[form], TableWatcher(networks), {}
    for time, picture in list(demo_pictures())[::step]:
        for seen in watcher.see(Frame.from_bgr(time, np.ascontiguousarray(change(picture)))):
            players[str(seen.card)] = seen.player
    plays = [fact for fact in TRUTH if fact["call"] == "play" and fact["time"] < OPENING - 1]
    pairs = {(fact["player"], players[fact["card"]]) for fact in plays}
    assert pairs in ({(1, 1), (2, 2)}, {(1, 2), (2, 1)})
