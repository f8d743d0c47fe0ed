"""The table map, and how it follows the camera."""

import cv2
import numpy as np
import pytest

from tests.readings import CORNERS, LEFT, MAP
from vision.frames import Frame
from vision.layout.camera import Camera
from vision.layout.table_map import TableMap
from vision.quads import project

FRAME = 1 / 30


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
