"""Keeps the table map on the table while the camera sways, is knocked, or turns its picture."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.frames import Frame, shrunk
from vision.layout.table_map import FROM_CELLS, TableMap
from vision.quads import Image, Vector

_LANDMARKS, _FEWEST = 40, 6  # corners on the map that are followed, and the fewest that can be
_UNCHANGED = 10  # grey levels by which a landmark may differ
# Hands hide many landmarks, but only the camera moves them all.
_STEADY, _AGREEING = 0.3, 0.4  # shares that must be unchanged, or that must have moved as one
_SLIP, _NUDGE = 0.7, 0.25  # px of the map: a landmark's error, and the least move that counts
_RENEWAL, _GIVING_UP = 0.5, 1.0  # seconds until new landmarks are chosen, found or not
_SEARCHING = 0.2  # seconds between searches of the whole picture
_SEARCH_SIDE, _FEATURES = 480, 500


@dataclass(frozen=True)
class _Landmarks:
    frame: Frame
    table: TableMap
    picture: Image
    points: Vector

    @cached_property
    def patches(self) -> Vector:
        """For each point, where the 3 by 3 px round it are in the flattened picture."""
        height, width = self.picture.shape
        columns, rows = np.clip(self.points.astype(int), 1, [width - 2, height - 2]).T
        around = np.add.outer([-width, 0, width], [-1, 0, 1]).ravel()
        return np.asarray(np.add.outer(rows * width + columns, around))


class Camera:
    """``settled`` is False for a moment after the table has been lost."""

    def __init__(self, table: TableMap) -> None:
        self.table, self.settled = table, True
        self._marks: _Landmarks | None = None
        self._found_at = self._searched_at = -np.inf

    def follow(self, frame: Frame) -> Image:
        """Move the map with the camera, and give its picture."""
        picture, marks = self.table.picture(frame), self._marks
        if marks is None or len(marks.points) < _FEWEST or _steady(marks, picture) > _STEADY:
            found: TableMap | None = self.table
        elif (found := _tracked(marks, self.table, picture)) is None:
            found = self._searched(marks, frame)
        if found:
            self._found_at = frame.time
            if found is not self.table:
                self.table, picture = found, found.picture(frame)
        lost_for = frame.time - self._found_at
        self.settled = (
            bool(found)
            or lost_for > 1.5 * _SEARCHING
            or marks is None
            or _steady(marks, picture) > _STEADY / 3
        )
        due = marks is None or frame.time - marks.frame.time > _RENEWAL
        if due and (found or lost_for > _GIVING_UP):
            self._choose(frame, picture, marks if found else None)
        return picture

    def _choose(self, frame: Frame, picture: Image, before: _Landmarks | None) -> None:
        """Corners that were there the last time too, and so belong to no moving hand."""
        still = cv2.compare(picture, 0, cv2.CMP_GT)  # type: ignore[call-overload]
        if before:
            change = cv2.blur(cv2.absdiff(picture, before.picture), (5, 5))
            if change.max() < _UNCHANGED:
                self._marks = _Landmarks(frame, self.table, before.picture, before.points)
                return
            still &= cv2.inRange(change, 0, 2 * _UNCHANGED)
        corners = cv2.goodFeaturesToTrack(
            picture, _LANDMARKS, 0.02, 5, mask=cv2.erode(still, np.ones((5, 5)))
        )
        points = np.zeros((0, 2), np.float32) if corners is None else corners.reshape(-1, 2)
        self._marks = _Landmarks(frame, self.table, picture, points)

    def _searched(self, marks: _Landmarks, frame: Frame) -> TableMap | None:
        """Match the whole picture with the last good one, and check the answer on the map."""
        if frame.time - self._searched_at < _SEARCHING:
            return None
        self._searched_at, orb = frame.time, cv2.ORB.create(_FEATURES, nlevels=3, fastThreshold=10)
        found = []
        for each in (marks.frame, frame):
            zoom = max(each.width, each.height) / _SEARCH_SIDE
            small = shrunk(each.luma, (round(each.width / zoom), round(each.height / zoom)))
            points, looks = orb.detectAndCompute(small, None)
            if len(points) < _FEWEST:
                return None
            found.append((np.array([point.pt for point in points]) * zoom, looks))
        (before, old_looks), (now, new_looks) = found
        matches = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(old_looks, new_looks)
        if len(matches) < _FEWEST:
            return None
        old, new = before[[m.queryIdx for m in matches]], now[[m.trainIdx for m in matches]]
        moved, _ = cv2.estimateAffinePartial2D(old, new, ransacReprojThreshold=2 * zoom)
        if moved is None:
            return None
        table = TableMap(np.vstack([moved, [0, 0, 1]]) @ marks.table.view)
        return _tracked(marks, table, table.picture(frame))


def _steady(marks: _Landmarks, picture: Image) -> float:
    """The share of the landmarks that have not changed."""
    change = cv2.absdiff(picture.take(marks.patches), marks.picture.take(marks.patches))
    return np.count_nonzero(change.sum(axis=1) < _UNCHANGED * change.shape[1]) / len(change)


def _tracked(marks: _Landmarks, table: TableMap, picture: Image) -> TableMap | None:
    """The map, moved as most of the landmarks have; None if they do not agree."""
    points, found, errors = cv2.calcOpticalFlowPyrLK(
        marks.picture, picture, marks.points, None, winSize=(9, 9), maxLevel=2
    )
    good = (found.ravel() > 0) & (errors.ravel() < 2.5 * _UNCHANGED)
    needed = max(_FEWEST, _AGREEING * len(good))
    if good.sum() < needed:
        return None
    before = marks.points[good]
    moved, agree = cv2.estimateAffinePartial2D(before, points[good], ransacReprojThreshold=_SLIP)
    if moved is None or agree.sum() < needed:
        return None
    if np.abs(before @ moved[:, :2].T + moved[:, 2] - before).max() < _NUDGE:
        return table
    shift = FROM_CELLS @ np.vstack([moved, [0, 0, 1]]) @ np.linalg.inv(FROM_CELLS)
    return TableMap(table.view @ shift)
