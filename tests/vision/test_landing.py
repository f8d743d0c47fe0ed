"""The tracker's parts on made-up cards and pictures. No network runs here."""

import cmath
from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from models import weights
from referee.events import Pile, View
from tests.readings import LEFT, card, hand
from vision.fitted import Fitted
from vision.frames import Frame
from vision.landing.association import associate, link
from vision.landing.piles import CentrePile
from vision.landing.runs import earlier_card
from vision.landing.scheduling import needs_look
from vision.landing.spotting import Spotter
from vision.landing.still_cards import StillCard, Surroundings
from vision.landing.tracks import Landing, Track
from vision.layout.finding import Finding
from vision.layout.motion import Motion
from vision.layout.table_map import HEIGHT, WIDTH, cell_of
from vision.reading.readings import FaceOdds, Outline
from vision.tracker import Tracker

FITTED = Fitted.load(weights.FOLDER / "tracker.json")
FRAME = 1 / 30


def picture(*places):
    table = np.full((HEIGHT, WIDTH), 60, np.uint8)
    for place in places:
        x, y = map(round, cell_of(place))
        patch = np.random.default_rng(1).integers(150, 250, (5, 4), np.uint8)
        table[y - 10 : y + 10, x - 7 : x + 7] = cv2.resize(patch, (14, 20))
    return table


class Script:
    """Stands in for the networks: it finds the cards that are ``shown``, and no hands."""

    def keep(self, frame, table):
        pass

    def near(self, pile, card, time):
        return []

    def look(self, frame, centre, length, slant):
        near = (each for each in self.shown if np.abs(each.centre - centre).max() < 1.1 * length)
        return [Outline(each.quad, each.score, False) for each in near]

    def survey(self, frame, side):
        return self.shown

    def read(self, frame, outline, effort=None):
        return next(each for each in self.shown if each.quad is outline.quad)


def frame_of(time, readings):
    pixels = np.full((600, 800, 3), 60, np.uint8)
    for reading in readings[::-1]:
        left, top = (reading.centre - [35, 50]).astype(int)
        face = np.random.default_rng(reading.odds.best).integers(150, 250, (5, 4, 1), np.uint8)
        pixels[top : top + 100, left : left + 70] = cv2.resize(face, (70, 100))[..., None]
        pixels[top + 100 - round(100 * reading.handled) : top + 100, left : left + 70] = 110
    return Frame.from_bgr(time, pixels)


def sightings(*frames):
    """What is reported once a five of spades lies there. A frame lists the cards that it shows."""
    script, tracker, reported = Script(), None, []
    spotter = Spotter(script, script)
    beside, five = (card(*each).outline for each in (("9H", -2 * LEFT), ("5S",)))
    spotter.place(Finding(five.centre, beside.centre, [five.quad, beside.quad]), 0)
    spotter.pinned = True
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


@pytest.mark.parametrize("blur", ["JS~QH", "4S~7D"])
def test_a_card_that_is_misread_as_a_blur_and_then_comes_into_focus_is_one_card(blur):
    blurred = [[(blur, 0.2j, 0.05, 1.03)], [(blur, 0.08j, 0.05)]]
    reported = sightings(*blurred, *[[("4C", 0.02, 0.1)]] * 4, *[[("4C", 0.02)]] * 20)
    assert [str(each.card) for each in standing(reported)] == ["4C"]
    assert len({each.time for each in reported if each.card}) == 1


def test_a_card_that_is_thumbed_out_over_a_glimpsed_one_is_another_card():
    first = [[("4C~7D", 0.3j, 0.1, 1.03)], [("4C~7D", 0.03j, 0.1)]]
    second = [[("3H", far * 1j, 0.1, 1.03)] for far in (0.4, 0.4, 0.38, 0.3, 0.2, 0.1)]
    reported = standing(sightings(*first, *second, *[[("3H", 0.05j)]] * 20))
    assert [str(each.card) for each in reported] == ["4C", "3H"]


def likely(reported):
    return {str(each.card): each.landed > 0.5 for each in standing(reported)}


@pytest.mark.parametrize(("then", "landed"), [("3H", True), ("5C", False)])
def test_a_card_that_came_sharp_is_likely_a_misreading_only_of_one_of_its_own_suit(then, landed):
    first = [[("4C", 0.3j, 0.1, 1.03)], [("4C", 0.03j, 0.1)]]
    assert likely(sightings(*first, *[[(then, 0.25j)]] * 20)) == {"4C": landed, then: True}


def test_a_rank_that_changes_on_one_track_is_left_to_the_referee_as_two_cards():
    changing = [[(name, 0.03j, 0.3)] for name in ("4C", "4C", "3C~4C", "3C~4C")]
    reported = sightings(*flight("4C", 1j, 0.3), *changing, *[[("3C", 0.03j, 0.2)]] * 20)
    assert likely(reported) == {"4C": False, "3C": True}


def test_a_hand_that_draws_back_with_a_card_may_have_left_an_unread_one():
    places = (0.5, 0.25, 0.05, 0.3, 0.35)
    steps = [
        card("3H~8S" if n < 3 else "3H", far * 1j, time=n / 30) for n, far in enumerate(places)
    ]
    track, pile = Track(steps[0]), CentrePile(Pile.LEFT, LEFT).look(0)
    for step in steps[1:]:
        track.add(step)
    earlier = earlier_card(track, pile, since=0)
    assert (earlier.read < 0.6, earlier.until) == (True, steps[3].time)
    assert earlier_card(track, pile, since=earlier.until) is None


def test_a_card_that_lay_there_has_landed_though_it_is_picked_up_before_it_was_certain():
    lying = [[("KD", 0.02, 0.1)]] * 12
    picked_up = [[("KD", 0.03j * n, 0.4, 1 + n / 50)] for n in range(1, 16)]
    reported = sightings(*flight("KD", 1j), *lying, *picked_up, *[[("5S",)]] * 20)
    assert [str(each.card) for each in standing(reported)] == ["KD", "5S"]


@pytest.mark.parametrize(("held", "player"), [(1j, 2), (-1j, 1)])
def test_a_card_that_is_found_under_a_held_one_is_the_other_players(held, player):
    waiting = [[("KD", (0.6 + 0.01 * n) * held, 0.3, 1.15)] for n in range(9)]
    seated = [*flight("6C", 1j), *[[("6C", 0.02)]] * 15, *flight("5D", -1j), *[[("5D",)]] * 15]
    frames = [*seated, *flight("KD", held)[:2], *waiting, *[[("4C", 0.02)]] * 20]
    *_, seen = standing(sightings(*frames))
    assert str(seen.card) == "4C"
    assert seen.origins[player - 1] > 5 * seen.origins[2 - player]


def test_a_card_that_lands_squarely_on_another_is_not_taken_for_its_misreading():
    jack = Track(card("JD~QD", handled=0.3))
    jack.add(card("QD", handled=0.3, time=0.01))
    for tenths in range(1, 7):
        jack.add(card("JD", time=tenths / 10))
    queen = Track(card("QD", time=0.7))
    link(FITTED.same_card, {jack: 0}, [queen])
    assert queen.before is None


def goes_on_with(buried, name, time, others=()):
    """Whether a card that shows at that time is taken for one that lies under another."""
    piles = [CentrePile(Pile.LEFT, LEFT).look(time)]
    shown = card(name, time=time)
    look = SimpleNamespace(time=time, faces=[shown], unmoved={}, opening=False, piles=piles)
    associate(FITTED.same_card, {buried: 1} | dict.fromkeys(others), look)
    return buried.last is shown


def test_a_card_that_never_lay_free_shows_again_only_as_a_misfit_is_taken_back():
    assert goes_on_with(Track(card("JD", handled=0.3)), "JD", time=2)
    assert not goes_on_with(Track(card("JD", handled=0.3)), "JD", time=14)


@pytest.mark.parametrize("slowed", [False, True])
def test_a_card_that_flies_in_is_not_the_one_like_it_that_lies_beneath(slowed):
    flying, buried = Track(card("AS", 0.6j, 0.2, time=1.9)), Track(card("AC", time=1))
    for time in (1.95, 1.97)[: 1 + slowed]:
        flying.add(card("AS", 0.2j, 0.2, time=time))
    for look in range(1, 8):
        buried.add(card("AC", time=1 + look / 20))
    buried.landing = Landing(1.0, certain=True)
    assert not goes_on_with(buried, "AC", time=2, others=[flying])
    assert goes_on_with(buried, "AC", time=2.5)


def test_garbled_looks_do_not_undo_a_sure_reading():
    nine = Track(card("9C", handled=0.3))
    garbled = FaceOdds((card("QC").reading.odds.total + card("6C").reading.odds.total) / 2, 1)
    for tenths in range(1, 20):
        look = card("9C", time=tenths / 10)
        nine.add(replace(look, outline=replace(look.reading, odds=garbled)))
    assert str(nine.odds.card) == "9C"


def test_a_card_that_comes_to_a_long_hidden_pile_is_timed_as_it_lands():
    held = [[("KD", -0.5j + 0.012 * cmath.exp(1j * n), 0.3, 1.12)] for n in range(38)]
    coming = [[("KD", -0.9j, 0.3, 1.12)], [("4C", 0.17j, 0.1)], [("4C", 0.03j, 0.1)]]
    [seen] = standing(sightings(*held, *coming, *[[("4C", 0.02)]] * 12))
    assert seen.time == pytest.approx(100 * FRAME, abs=0.1)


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


def test_a_card_whose_shadows_pass_for_fingers_is_confirmed_once_nothing_has_moved_for_a_while():
    [seen] = standing(sightings(*flight("4C", 1j), *[[("4C", 0.02, 0.15)]] * 70))
    assert (seen.doubtful, seen.landed > 0.999) == (False, True)


@pytest.mark.parametrize(("fingertip", "let_go"), [(0.5j, False), (1.1j, True)])
def test_a_card_beside_an_arm_is_let_go_unless_a_fingertip_is_at_its_edge(fingertip, let_go):
    still = StillCard(card("KD"), card("KD"), 0, coming=True)
    for time in np.arange(12) * FRAME:
        still.add(seen := card("KD", time=time), seen)
        hands = [hand(90, LEFT + fingertip)]
        still.note_release(Surroundings(True, True, moved_at=time, hands=hands.copy))
    assert (still.let_go, still.is_pinched) == (let_go, not let_go)


def test_a_card_that_lands_just_where_another_lies_never_takes_its_place():
    four = [*flight("4S", 1j), *[[("4S", 0.02)]] * 8]
    five = [[("5C", 0.05, 0.2)]] * 3 + [[("5C", 0.03)]] * 20
    assert [str(each.card) for each in standing(sightings(*four, *five))] == ["4S", "5C"]


def test_the_card_beneath_is_reported_when_the_top_is_taken_back():
    played = [*flight("KD", 1j), *[[("KD", 0.02)]] * 30]
    taken = [*flight("KD", 1j)[::-1], *[[("5S",)]] * 10]
    assert [str(each.card) for each in standing(sightings(*played, *taken))] == ["KD", "5S"]


def test_a_card_that_slides_in_beneath_a_held_one_is_not_taken_back():
    held = [[("JC", 0.6j + 0.01 * n, 0, 1.07)] for n in range(7)]
    landing = [*flight("4C", -1j), [("4C", 0.02)]]
    again = [[("JC", 0.5j + 0.012 * cmath.exp(1j * n), 0, 1.07)] for n in range(12)]
    away = [[("JC", far * 1j, 0.1, 1.12), ("4C", 0.02)] for far in (0.8, 1.05)]
    came = flight("JC", 1j, 0)[:2]
    reported = sightings(*came, *held, *landing, *again, *away, *[[("4C", 0.02)]] * 30)
    assert [str(each.card) for each in standing(reported)] == ["4C"]


def test_association_goes_by_the_face_where_two_cards_cross():
    four, king = Track(card("4C", 0.3j)), Track(card("KD", -0.3j))
    later = [Track(card("4C", -0.05j, time=FRAME)), Track(card("KD", 0.05j, time=FRAME))]
    link(FITTED.same_card, {four: None, king: None}, later)
    assert [track.before for track in later] == [four, king]


def test_a_pile_is_looked_at_when_it_changes_and_not_for_what_moves_elsewhere():
    motion, pile = Motion(), CentrePile(Pile.LEFT, LEFT)
    motion.add(0, picture(LEFT))
    pile.note_look([], motion, Script(), 0)
    motion.add(0.1, picture(LEFT, 2 + 1j))
    assert not needs_look(pile, motion.footage, 0.1)
    motion.add(0.15, picture(LEFT, LEFT + 0.6j))
    assert needs_look(pile, motion.footage, 0.15)


@pytest.mark.parametrize(("name", "follows"), [("5C", True), ("5C~2S", False)])
def test_a_pile_follows_a_card_beside_it_but_not_a_patch_of_glare(name, follows):
    motion, pile = Motion(), CentrePile(Pile.LEFT, LEFT)
    motion.add(0, picture(LEFT))
    shown = card(name, 0.65, time=2)
    still = StillCard(shown, shown, since=0, coming=True)
    still.add(shown, shown)
    pile.note_look([still], motion, Script(), 2)
    assert (pile.centre != LEFT) == follows


def test_repeated_frames_are_passed_over():
    motion = Motion()
    kept = [motion.add(n * FRAME, picture(n // 3 * 0.1 - 2)) for n in range(60)]
    assert kept[30:] == [True, False, False] * 10
