"""The shipped weights and the tracker, on the rendered demo."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.events import Pile
from referee.referee import Referee
from session.pipeline.refereeing import Refereeing
from tests.footage import (
    OPENING,
    TRUTH,
    WINNER,
    called_cards,
    demo_frames,
    demo_pictures,
    true_cards,
)
from tests.scripts import START, heard, sightings
from tests.tables import PICTURE, Watcher
from vision.frames import Frame
from vision.layout.rows import left_to_right
from vision.quads import corner_gap, decode_shape, encode_shape
from vision.quality.inspector import Inspector
from vision.reading.black_decks import negative
from vision.table import TableWatcher

DISC = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (45, 45))


def test_the_demo_is_refereed_from_end_to_end(saved_demo):
    referee = saved_demo[1].referee
    assert called_cards(referee) == true_cards(end=99)
    assert [call.player for call in heard(referee, "win")] == [WINNER]
    assert heard(referee, "win")[0].called_at < referee.events[-1].time
    assert len(heard(referee, "foul")) == sum(fact["call"] == "foul" for fact in TRUTH)
    long = [fact for fact in TRUTH if fact["call"] == "stall" and fact["until"] > fact["time"] + 6]
    for stall, prompt in zip(long, heard(referee, "stall"), strict=True):
        assert stall["time"] < prompt.called_at < stall["until"]


@pytest.mark.parametrize(
    "change",
    [
        lambda number, pictures: np.rot90(pictures[number], 2 * (number > 150)),
        lambda number, pictures: np.rot90(pictures[number], number > 150),
        lambda number, pictures: np.roll(pictures[number], 70 * (number > 150), axis=1),
        lambda number, pictures: pictures[number - number % 3],
    ],
    ids=["half turn", "quarter turn", "knock", "repeated frames"],
)
def test_piles_players_and_calls_outlast_what_happens_to_the_camera(networks, change):
    pictures = [picture for _, picture in demo_pictures()]
    sitting = Refereeing(TableWatcher(networks), Referee())
    for number in range(len(pictures)):
        sitting.see(Frame.from_bgr(number / 30, np.ascontiguousarray(change(number, pictures))))
    assert called_cards(sitting.referee, OPENING - 1) == true_cards(end=OPENING - 1)


def test_the_watcher_is_told_of_each_game_after_the_first(networks):
    cleared = "1 left 6S 1; 3 left empty; 3 right empty;"
    seen = sightings(START + cleared + "60 left 2C side; 60 right KD side; 61 left 3C 1")
    watcher = Watcher(lambda: [seen.pop(0)], networks)
    refereeing, begun = Refereeing(watcher, Referee()), []
    watcher.begin_a_game = lambda: begun.append(refereeing.time)
    while seen:
        refereeing.see(replace(PICTURE, time=seen[0].time))
    assert begun == [60]


def test_a_deck_with_black_faces_is_refereed(networks):
    refereeing = Refereeing(TableWatcher(networks), Referee())
    for time, picture in demo_pictures():
        paper = cv2.morphologyEx(
            cv2.inRange(picture, (170,) * 3, (255,) * 3), cv2.MORPH_CLOSE, DISC
        )
        refereeing.see(Frame.from_bgr(time, cv2.copyTo(negative(picture), paper, picture)))
    assert called_cards(refereeing.referee, OPENING - 1) == true_cards(end=OPENING - 1)


def test_a_card_held_over_the_piles_is_named_as_a_fan_and_nothing_is_judged(networks):
    _, table = next(demo_pictures(45, 46))
    held, watcher, seen = (
        cv2.resize(table[165:315, 282:420], None, fx=1.7, fy=1.7),
        TableWatcher(networks, inspector=Inspector()),
        [],
    )
    for number in range(210):
        time, picture = number / 15, table.copy()
        if 1 < time < 8:
            left, top = 310 + round(14 * np.sin(2 * time)), 130 + round(14 * np.cos(2 * time))
            picture[top : top + len(held), left : left + held.shape[1]] = held
        seen += watcher.see(Frame.from_bgr(time, picture))
        if number == 115:
            assert watcher.advice() == "fan"
    assert watcher.advice() is None
    assert not [each for each in seen if each.card and 1 < each.time < 8]


def test_the_seats_are_given_as_places_in_the_picture(networks):
    (_, one), (_, two) = watch(networks).state().seats
    assert 0 < two < 0.3 < 0.7 < one < 1


def watch(networks, change=lambda picture: picture, side=1280, seen=None):
    watcher = TableWatcher(networks)
    for frame in demo_frames(45, 46, side):
        found = watcher.see(Frame.from_bgr(frame.time, np.ascontiguousarray(change(frame.bgr()))))
        if seen is not None:
            seen += found
    return watcher


@pytest.mark.parametrize(("turns", "same"), [(0, True), (1, True), (2, False), (3, False)])
def test_the_piles_are_found_and_named_however_the_picture_is_turned(networks, turns, same):
    left = next(f["card"] for f in reversed(TRUTH) if f.get("pile") == "left" and f["time"] < 45)
    seen = []
    watch(networks, lambda picture: np.rot90(picture, turns), seen=seen)
    assert {each.pile for each in seen if str(each.card) == left} == {
        Pile.LEFT if same else Pile.RIGHT
    }


@pytest.mark.parametrize("step", [1, -1])
def test_mirroring_is_noticed(networks, step):
    assert watch(networks, lambda picture: picture[:, ::step]).state().mirrored == (step < 0)


@given(st.floats(0, 6.28))
def test_of_two_piles_exactly_one_is_the_left(angle):
    other = np.array([np.cos(angle), np.sin(angle)])
    assert left_to_right(other * 0, other) != left_to_right(other, other * 0)


@given(st.floats(0, 6.28), st.lists(st.floats(-6, 6), min_size=8, max_size=8))
def test_any_outline_survives_the_detectors_encoding(angle, slips):
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    quad = (np.array([[0, 0], [63, 0], [63, 88], [0, 88]]) + np.reshape(slips, (4, 2))) @ turn
    assert corner_gap(decode_shape(encode_shape(quad)), quad) < 0.01
