"""Whether the picture can be trusted at all, and what would make it better."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

import cv2
import numpy as np

from vision.frames import Frame
from vision.quads import Image, overlap, straighten
from vision.reading.readings import Reading
from vision.sharpness import ExposureMeter, FocusMeter
from vision.videos import FEWEST_FRAMES

_TOO_DARK = 34  # the brightest spots' luma, on a scale on which black is 16
_FROZEN = 1.2  # seconds of identical frames; a working sensor is never free of noise
_DIM = 75  # a card's lightest part is at least this bright in usable light
_SMALL = 80  # px along a card; below this the index is a few pixels
_BLURRED = 0.42  # the steepest step across a card's print, as a share of its contrast
_WASHED_OUT = 0.3  # contrast of ink with paper, as a share of the paper's brightness
_BRIGHT = 215  # luma of paper that a lamp may be shining on
_CLIPPED = 233  # luma at which a camera can show no more; its scale ends at 235
_FADED = 70  # luma of the darkest print, when the light has spilt into it
_FREE = 0.05  # share of a card under a hand, up to which its print is judged


class Loss(StrEnum):
    DARK = "dark"
    FROZEN = "frozen"
    NO_FRAMES = "no_frames"
    FAN = "fan"  # a player's cards are between the camera and the piles


@dataclass(frozen=True)
class Advice:
    code: str
    text: str


ADVICE = {
    advice.code: advice
    for advice in (
        Advice(
            Loss.DARK,
            "The picture is too dark to see. Turn on a light; nothing is judged until then.",
        ),
        Advice(
            Loss.FROZEN,
            "The picture is frozen. Unplug the camera and plug it in again, "
            "or reopen the phone's page.",
        ),
        Advice(
            Loss.NO_FRAMES,
            "The picture is lost. Check the cable or the phone; play carries on when it returns.",
        ),
        Advice(
            "no_piles",
            "The piles are not found yet. Lay the row of cards across the middle of the picture.",
        ),
        Advice(
            Loss.FAN,
            "Cards in a hand are hiding the piles. Hold them further back, "
            "or move the camera higher or to one side.",
        ),
        Advice("dim", "The table is too dark to be sure of every card. Add a lamp."),
        Advice(
            "blurred",
            "The cards are blurred. Turn off any background blur, as for video calls. "
            "If there is none, wipe the lens, or move the camera back until it focuses.",
        ),
        Advice(
            "hunting",
            "The focus keeps changing. Lock it in the camera's own settings, "
            "or move the camera further from the hands.",
        ),
        Advice(
            "smeared",
            "Moving cards are blurred by a long exposure. Add light, "
            "or turn off the camera's low-light setting.",
        ),
        Advice(
            "burnt_out",
            "The picture is too bright, and the cards' print is burnt out. "
            "Lower the camera's exposure, or play on a paler table.",
        ),
        Advice("glare", "Glare is washing out a card. Move the lamp or the camera to one side."),
        Advice(
            "small",
            "The cards are too small. Move the camera closer, until the row fills the picture.",
        ),
        Advice("slow", "Too few frames are arriving. Add light, or close other programs."),
        Advice("close", "The piles are too close. Push them a finger's width apart."),
    )
}
_BRIGHT = 215  # luma of paper that a lamp may be shining on
_CLIPPED = 233  # luma at which a camera can show no more; its scale ends at 235
_FADED = 70  # luma of the darkest print, when the light has spilt into it
_FREE = 0.05  # share of a card under a hand, up to which its print is judged


class LossWatch:
    """Tells a dark or frozen picture from a live one."""

    def __init__(self, may_freeze: bool) -> None:
        self._may_freeze = may_freeze
        self._last: Image | None = None
        self._changed_at = 0.0

    def check(self, frame: Frame) -> Loss | None:
        sample = frame.luma[4::32, 4::24]
        if np.count_nonzero(sample > _TOO_DARK) < sample.size / 200:
            return Loss.DARK
        if self._may_freeze:
            if (
                self._last is None
                or self._last.shape != frame.luma.shape
                or cv2.norm(self._last, frame.luma, cv2.NORM_INF)
            ):
                self._changed_at = frame.time
            self._last = frame.luma
            if frame.time - self._changed_at > _FROZEN:
                return Loss.FROZEN
        return None


class CameraWatch:
    """Advice on the camera itself, which only a run of frames can give."""

    def __init__(self) -> None:
        self._exposure, self._focus = ExposureMeter(), FocusMeter()

    def see(self, frame: Frame) -> None:
        self._exposure.see(frame)
        self._focus.see(frame)

    @property
    def exposure(self) -> float | None:
        return self._exposure.exposure

    def advice(self) -> list[Advice]:
        faults = {"hunting": self._focus.hunting, "smeared": self._exposure.too_long}
        return [ADVICE[code] for code, found in faults.items() if found]


def advise(frame: Frame, cards: list[Reading], frame_rate: float) -> list[Advice]:
    """What is wrong with the view of the piles' top cards, most important first."""
    codes = ["slow"] if round(frame_rate) < FEWEST_FRAMES else []
    if len(cards) == 2 and overlap(cards[0].quad, cards[1].quad) > 0.01:
        codes.append("close")
    codes += ["small" for card in cards if card.length < _SMALL]
    codes += [code for card in cards if card.handled <= _FREE and (code := _fault(frame, card))]
    return [advice for code, advice in ADVICE.items() if code in codes]


def _fault(frame: Frame, card: Reading) -> str | None:
    """The code of what makes a card's print hard to read, if anything does."""
    inside = straighten(frame.luma, card.quad)[0][14:-14, 11:-11].astype(np.float32)
    darkest, middle, brightest = np.percentile(inside, [0.3, 50, 99.7])
    contrast = max(brightest - darkest, 1)
    if brightest < _DIM:
        return "dim"
    if card.face_down:
        return None
    step = np.percentile(np.abs(inside[:, 2:] - inside[:, :-2]), 99.8) / contrast
    if step < _BLURRED and card.length >= _SMALL:
        return "blurred"
    if brightest > _BRIGHT and contrast < _WASHED_OUT * brightest:
        return "glare"
    return "burnt_out" if middle >= _CLIPPED and darkest > _FADED else None
