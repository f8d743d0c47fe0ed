"""Things that move over the simulated table: cards, hands and fans, in card lengths."""

from __future__ import annotations

import bisect
import math
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from referee.events import Pile
from vision.quads import Vector

_TREMOR = 0.015  # how much a hand in the air shakes


class Ease(Enum):
    """How a piece gets to a pose from the one before."""

    SMOOTH = auto()
    SPEEDING = auto()  # it arrives at speed
    SLIDING = auto()  # it starts at speed


@dataclass(frozen=True)
class Pose:
    """``width`` runs from 1, face up, through 0, edge on, to -1, face down.

    ``size`` is above 1 in the air. ``bow`` bends the path that leads here.
    """

    time: float
    at: Vector
    angle: float = 0.0
    size: float = 1.0
    width: float = 1.0
    ease: Ease = Ease.SMOOTH
    bow: float = 0.0


@dataclass(frozen=True)
class Landing:
    """When a card was let go on a pile, by whom, and when it left again."""

    time: float
    pile: Pile
    player: int
    is_flip: bool
    is_thrown: bool
    until: float = math.inf


@dataclass(eq=False)
class Piece:
    """It exists from its first pose until ``gone``.

    It is a card with one of ``faces``, a fan with several, or with none a hand.
    """

    faces: tuple[int, ...]
    poses: list[Pose]
    gone: float = math.inf
    player: int | None = None
    shoulder: Vector | None = None  # of the arm that it is, or that holds the fan
    landing: Landing | None = None

    def exists(self, time: float) -> bool:
        return self.poses[0].time <= time < self.gone

    def pose(self, time: float) -> Pose:
        after = bisect.bisect_right(self.poses, time, key=lambda pose: pose.time)
        pose = self.poses[max(after - 1, 0)]
        if 0 < after < len(self.poses):
            pose = _between(pose, self.poses[after], time)
        if pose.size == 1:
            return pose
        phase = time * np.array([7.0, 9.0]) + (self.player or 0)
        shake = _TREMOR * min(20 * (pose.size - 1), 1) * np.sin(phase)
        return Pose(time, pose.at + shake, pose.angle, pose.size, pose.width)


def _between(one: Pose, two: Pose, time: float) -> Pose:
    t = (time - one.time) / (two.time - one.time)
    share = {
        Ease.SMOOTH: t * t * (3 - 2 * t),
        Ease.SPEEDING: t * t * (2 - t),
        Ease.SLIDING: t * (2 - t),
    }[two.ease]
    angle, size, width = (
        a + (b - a) * share
        for a, b in ((one.angle, two.angle), (one.size, two.size), (one.width, two.width))
    )
    way = two.at - one.at
    bend = np.array([-way[1], way[0]]) * two.bow * 4 * share * (1 - share)
    return Pose(time, one.at + way * share + bend, angle, size, width)
