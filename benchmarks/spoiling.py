"""Ways to spoil a film's frames as they are read: its light, blur, size and rate."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from models.training.staging import Stage
from vision.frames import Frame
from vision.quads import Image, project

_BLACK, _WHITE, _GREY = 16, 235, 128  # luma's two ends, and the middle of a colour plane
_DARK_NOISE = 3.0  # grey levels of sensor noise in a dim room
_SPILL = 0.8  # px by which light spills over the print in an overexposed picture
_KEPT_SHARP = 1.1  # card lengths across the band along an arm that a video call keeps sharp

Frames = Iterator[Frame]


def _planes(frame: Frame, change: Callable[[Image, float], Image]) -> Frame:
    """``change`` is given each plane and its scale."""
    return Frame(frame.time, change(frame.luma, 1), change(frame.blue, 0.5), change(frame.red, 0.5))


def _exposed(frame: Frame, gain: float) -> Frame:
    levels = np.arange(256)
    light = np.clip(_BLACK + (levels - _BLACK) * gain, _BLACK, _WHITE).astype(np.uint8)
    colour = np.clip(_GREY + (levels - _GREY) * min(gain, 1), 0, 255).astype(np.uint8)
    blue, red = (cv2.LUT(plane, colour) for plane in (frame.blue, frame.red))
    return Frame(frame.time, cv2.LUT(frame.luma, light), blue, red)


def _blurred(frame: Frame, spread: float) -> Frame:
    return _planes(frame, lambda plane, scale: cv2.GaussianBlur(plane, (0, 0), spread * scale))


def dim(frames: Frames, _: Stage, gain: float) -> Frames:
    chance = np.random.default_rng(0)
    grain = chance.normal(_GREY, _DARK_NOISE, (1200, 1400)).astype(np.uint8)
    for frame in frames:
        dark, (top, left) = _exposed(frame, gain), chance.integers(100, size=2)
        noise = grain[top : top + frame.height, left : left + frame.width]
        yield replace(dark, luma=cv2.addWeighted(dark.luma, 1, noise, 1, -_GREY))


def bright(frames: Frames, _: Stage, gain: float) -> Frames:
    return (_exposed(_blurred(frame, _SPILL), gain) for frame in frames)


def soft(frames: Frames, _: Stage, spread: float) -> Frames:
    return (_blurred(frame, spread) for frame in frames)


def smeared(frames: Frames, _: Stage, count: float) -> Frames:
    """The shutter stays open for ``count`` frames."""
    recent: deque[Image] = deque(maxlen=round(count))
    for frame in frames:
        recent.append(frame.luma)
        total = sum(recent, np.zeros(frame.luma.shape, np.uint16))
        yield replace(frame, luma=(total // len(recent)).astype(np.uint8))


def background_blur(frames: Frames, stage: Stage, spread: float) -> Frames:
    """Only the arms are sharp."""
    width = round(_KEPT_SHARP * stage.conditions.card_share * max(stage.conditions.size))
    for frame in frames:
        arms = np.zeros_like(frame.luma)
        for hand in stage.dance.hands:
            if hand.exists(frame.time) and hand.shoulder is not None:
                at = stage.lifted(hand.pose(frame.time))
                wrist = at + 0.6 * (hand.shoulder - at) / np.hypot(*(hand.shoulder - at))
                ends = project(stage.view(frame.time), np.array([wrist, hand.shoulder]))
                cv2.polylines(arms, [ends.astype(np.int32)], False, (255,), width)
        blurred = _blurred(frame, spread)
        yield replace(blurred, luma=cv2.copyTo(frame.luma, arms, blurred.luma))


def small(frames: Frames, _: Stage, share: float) -> Frames:
    return (frame.shrunk(round(frame.width * share)) for frame in frames)


def slow(frames: Frames, stage: Stage, rate: float) -> Frames:
    step = round(stage.conditions.frame_rate / rate)
    return (frame for number, frame in enumerate(frames) if number % step == 0)


@dataclass(frozen=True)
class Spoiling:
    way: Callable[[Frames, Stage, float], Frames]
    amount: float

    def __str__(self) -> str:
        return f"{self.way.__name__} {self.amount:g}"


# Each runs from what should do no harm to what cannot be refereed.
SWEEP = [
    Spoiling(way, amount)
    for way, amounts in (
        (dim, (0.6, 0.35, 0.2, 0.12)),
        (bright, (1.3, 1.8, 2.5, 3.5)),
        (soft, (0.8, 1.4, 2.2, 3.2)),
        (background_blur, (2.5, 5)),
        (smeared, (2, 4)),
        (small, (0.85, 0.65, 0.5, 0.38)),
        (slow, (15, 10, 7.5, 5)),
    )
    for amount in amounts
]
