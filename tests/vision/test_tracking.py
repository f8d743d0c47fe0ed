"""The tracker's parts on made-up cards and pictures. No network runs here."""

import cmath

import cv2
import numpy as np
import pytest

from models import weights
from referee.events import Pile, View
from tests.readings import CORNERS, LEFT, MAP, card
from vision.fitted import Fitted
from vision.frames import Frame
from vision.landing.association import link
from vision.landing.scheduling import needs_look
from vision.landing.spotting import Spotter
from vision.landing.tracks import Track
from vision.layout.camera import Camera
from vision.layout.finding import Finding
from vision.layout.motion import Motion
from vision.layout.piles import CentrePile
from vision.layout.table_map import HEIGHT, WIDTH, TableMap, cell_of
from vision.players.seats import SEATS, Seats, first_seat
from vision.quads import project
from vision.reading.backs import DeckBack, side_piles_among
from vision.reading.readings import Outline
from vision.tracker import Tracker

FITTED = Fitted.load(weights.DETECTOR.with_name("tracker.json"))
FRAME = 1 / 30


def picture(*places):
    table = np.full((HEIGHT, WIDTH), 60, np.uint8)
    for place in places:
        x, y = map(round, cell_of(place))
        patch = np.random.default_rng(1).integers(150, 250, (5, 4), np.uint8)
        table[y - 10 : y + 10, x - 7 : x + 7] = cv2.resize(patch, (14, 20))
    return table


class Script:
    """Stands in for the networks: it finds the cards that it is told are ``shown``."""

    def look(self, frame, centre, length, slant):
        near = (each for each in self.shown if np.abs(each.centre - centre).max() < 1.1 * length)
        return [Outline(each.quad, each.score, False) for each in near]

    def read(self, frame, outline, cuts):
        return next(each for each in self.shown if each.quad is outline.quad)


def frame_of(time, readings):
    pixels = np.full((600, 800, 3), 60, np.uint8)
    for reading in readings[::-1]:
        left, top = (reading.centre - [35, 50]).astype(int)
        face = np.random.default_rng(reading.belief.best).integers(150, 250, (5, 4, 1), np.uint8)
        pixels[top : top + 100, left : left + 70] = cv2.resize(face, (70, 100))[..., None]
        pixels[top + 100 - round(100 * reading.handled) : top + 100, left : left + 70] = 110
    return Frame.from_bgr(time, pixels)


def sightings(*frames):
    """What is reported once a five of spades lies there. A frame lists the cards that it shows."""
    spotter, tracker, reported = Spotter(script := Script()), None, []
    beside, five = (card(*each).outline for each in (("9H", -2 * LEFT), ("5S",)))
    spotter.place(Finding(five.centre, beside.centre, [five.quad, beside.quad]), 0)
    spotter.finder = None
    for number, shown in enumerate([[("5S",)]] * 60 + list(frames)):
        script.shown = [*(card(*each).outline for each in shown), beside]
        if look := spotter.look(frame_of(number * FRAME, [*script.shown, five])):
            tracker = tracker or Tracker(FITTED, look)
            reported += tracker.observe(look)
    return [each for each in reported if each.time > 1.9 and each.view is not View.REACH]


def standing(reported):
    cards = {each.time: each for each in reported if each.card or each.revises}
    return [each for each in cards.values() if each.card]


def flight(name, way, handled=0.2):
    return [[(name, way * far, handled, 1 + far / 10)] for far in (1.0, 0.7, 0.4, 0.15, 0.04)]


@pytest.mark.parametrize(("way", "player"), [(1j, 1), (-1j, 2), (0.6 + 0.8j, 1)])
def test_a_card_that_flies_in_lands_once_and_belongs_to_whoever_sits_that_way(way, player):
    [seen] = standing(sightings(*flight("4C", way), *[[("4C", 0.02)]] * 12))
    assert (str(seen.card), seen.player, seen.doubtful) == ("4C", player, False)
    assert seen.time == pytest.approx(64 * FRAME, abs=0.07)


def test_a_card_that_is_held_over_the_pile_has_not_landed_however_long_it_waits():
    held = [[("KD", 0.6j + 0.012 * cmath.exp(1j * n), 0.2, 1.12)] for n in range(150)]
    away = [[("KD", far * 1j, 0.2, 1.12), ("5S",)] for far in (0.8, 1.05)]
    reported = sightings(*flight("KD", 1j)[:2], *held, *away, *[[("5S",)]] * 30)
    assert not standing(reported)
    assert all(each.landed < 0.99 for each in reported if each.card)


def test_a_card_that_waits_beside_the_pile_with_no_hand_in_sight_has_not_landed():
    waiting = [[("KD", 0.65j, 0, 1.1)]] * 10
    away = [[("KD", far * 1j, 0, 1.1), ("5S",)] for far in (0.8, 1.05)]
    assert not standing(sightings(*flight("KD", 1j, 0)[:2], *waiting, *away, *[[("5S",)]] * 30))


def test_a_card_under_a_hand_that_stays_is_reported_at_once_and_confirmed_later():
    reported = sightings(*flight("4C", 1j), *[[("4C", 0.02, 0.2)]] * 25, *[[("4C", 0.02)]] * 8)
    first, *_, last = (each for each in reported if each.card)
    assert standing(reported) == [last]
    assert (first.doubtful, last.doubtful, last.landed > 0.999) == (True, False, True)


def test_the_card_beneath_is_reported_when_the_top_is_taken_back():
    played = [*flight("KD", 1j), *[[("KD", 0.02)]] * 30]
    taken = [*flight("KD", 1j)[::-1], *[[("5S",)]] * 10]
    assert [str(each.card) for each in standing(sightings(*played, *taken))] == ["KD", "5S"]


def test_association_goes_by_the_face_where_two_cards_cross():
    four, king = Track(card("4C", 0.3j)), Track(card("KD", -0.3j))
    later = [Track(card("4C", -0.05j, time=FRAME)), Track(card("KD", 0.05j, time=FRAME))]
    link(FITTED.same_card, {four: None, king: None}, later)
    assert [track.before for track in later] == [four, king]


def test_a_pile_is_looked_at_when_it_changes_and_not_for_what_moves_elsewhere():
    motion, pile = Motion(), CentrePile(Pile.LEFT, LEFT)
    motion.add(0, picture(LEFT))
    pile.note_look([], motion, 0)
    motion.add(0.1, picture(LEFT, 2 + 1j))
    assert not needs_look(pile, motion.footage, 0.1)
    motion.add(0.15, picture(LEFT, LEFT + 0.6j))
    assert needs_look(pile, motion.footage, 0.15)


def test_repeated_frames_are_passed_over():
    motion = Motion()
    kept = [motion.add(n * FRAME, picture(n // 3 * 0.1 - 2)) for n in range(60)]
    assert kept[30:] == [True, False, False] * 10


def test_flow_leads_back_to_where_a_card_came_from():
    motion = Motion()
    for number in range(10):
        motion.add(number * FRAME, picture((9 - number) * (0.1 - 0.15j)))
    shift = motion.footage.trace(0j, 9 * FRAME, backward=True).shift
    assert abs(cmath.phase(shift / (0.1 - 0.15j))) < 0.2
    assert abs(shift) > 1


def test_the_map_undoes_a_slanted_view():
    view = np.array([[100, -20, 400], [10, 55, 300], [0.06, 0, 1]])
    places = (-1.9, -0.65, 0.65, 1.9)
    quads = [TableMap(view).in_picture(list(place + CORNERS)) for place in places]
    table = TableMap.of_row(*project(view, [[-0.65, 0], [0.65, 0]]), quads)
    for place, quad in zip(places, quads, strict=True):
        assert np.abs(np.array(table.on_map(quad)) - (place + CORNERS)).max() < 0.1


def moved(pixels, degrees, shift):
    matrix = cv2.getRotationMatrix2D((400, 300), degrees, 1) + np.c_[np.zeros((2, 2)), shift]
    return cv2.warpAffine(pixels, matrix, (800, 600), borderMode=cv2.BORDER_REFLECT), matrix


@pytest.mark.parametrize(
    ("degrees", "shift"), [(1, (6, -4)), (6, (90, 40)), (180, (0, 0)), (90, (0, 0))]
)
def test_the_map_stays_on_the_table_when_the_camera_moves(degrees, shift):
    table = cv2.resize(np.random.default_rng(0).integers(0, 255, (30, 40, 3), np.uint8), (800, 600))
    camera, (after, matrix) = Camera(MAP), moved(table, degrees, shift)
    camera.follow(Frame.from_bgr(0, table))
    camera.follow(Frame.from_bgr(FRAME, after))
    assert camera.table.in_picture([LEFT])[0] == pytest.approx(matrix @ [335, 300, 1], abs=4)


def test_an_arm_over_half_of_the_table_does_not_move_the_map():
    table = cv2.resize(np.random.default_rng(0).integers(0, 255, (30, 40, 3), np.uint8), (800, 600))
    camera = Camera(MAP)
    for number in range(30):
        arm = np.roll(table[::-1], 5 * number, axis=0)
        camera.follow(Frame.from_bgr(number * FRAME, np.hstack([table[:, :400], arm[:, 400:]])))
    assert camera.table is MAP


def bearings(degrees):
    chances = np.exp(25 * np.cos(np.angle(SEATS) - np.radians(degrees)))
    return chances / chances.sum()


@pytest.mark.parametrize(
    ("one", "two"),
    [(90, 270), (120, 60), (90, 0), (180, 0), (180, 270)],
    ids=["opposite", "side by side", "a corner", "the ends", "a far corner"],
)
def test_seats_are_learned_and_numbered_from_the_bottom_or_the_left(one, two):
    seats = Seats(MAP)
    for degrees in [two, one] * 6:
        seats.note(Pile.LEFT, bearings(degrees), 0)
    assert np.degrees(np.angle(seats.places)) % 360 == pytest.approx([one, two], abs=11)
    assert seats.first_player(bearings(one)) > 0.95 > 0.05 > seats.first_player(bearings(two))


def test_opposite_players_are_numbered_by_the_row_even_when_it_runs_up_the_picture():
    right, left, up = np.array([1, 0]), np.array([-1, 0]), np.array([0, -1])
    assert first_seat(right, left, up)
    assert not first_seat(left, right, up)


def test_two_like_cards_at_the_ends_of_a_row_are_backs_whatever_they_read_as():
    names = {"3S": [-1.25, 2.55], "4C": [0], "KD": [1.3]}
    cards = {card(name, off).outline: name for name, offs in names.items() for off in offs}

    def look_of(reading):
        return DeckBack(np.random.default_rng(ord(cards[reading][0])).random((16, 12, 3)))

    assert [cards[each] for each in side_piles_among(list(cards), look_of)] == ["3S", "3S"]
    assert not side_piles_among(list(cards)[1:], look_of)
