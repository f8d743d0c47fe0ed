"""Reading the top card of the pile in the middle of a photo."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

import cv2
import numpy as np
import PIL.Image
import PIL.ImageOps

from referee.errors import InputError
from vision.frames import LEAST_SIDE, MOST_PIXELS, WORKING_SIDE, Frame
from vision.looking import VIEW_LENGTHS, Eyes
from vision.quads import Image
from vision.readings import BACK, JOKER_FACE, Reading

SURE = 0.97  # the chance of the rank at which a reading is called sure
_VIEWS = (1.0, 0.72, 1.4, 0.45, 0.25)  # sides of the squares searched, as shares of the short side
_FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "BMP", "GIF", "TIFF")
_REACH = 0.8  # card lengths from the picture's middle within which a card is "in the middle"
_FOUND, _PLAINLY = 0.5, 1.2  # support for a card, to which each good reading adds about 0.8
_NARROWEST = 0.56  # width over length: a bridge card's 0.64, a little foreshortened
_SAME_CARD = 0.12  # card lengths between the centres of two readings of one card


@dataclass(frozen=True)
class Answer:
    """``card`` is a card's spelling, ``back``, or None if there is no card."""

    card: str | None
    confidence: float
    sure: bool


def decode_picture(
    file: Path | IO[bytes],
    name: str,
    most_pixels: int = MOST_PIXELS,
    formats: Sequence[str] = _FORMATS,
) -> Image:
    """Upright BGR pixels from any common format. Raises InputError, naming ``name``."""
    if isinstance(file, Path):
        import pillow_heif  # slow to load, and only files need it

        pillow_heif.register_heif_opener()
    too_big = f"{name} is over the limit of {most_pixels // 10**6} megapixels; make it smaller."
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            PIL.Image.open(file, formats=list(formats)) as opened,
        ):
            if opened.width * opened.height > most_pixels:
                raise InputError(too_big)
            opened.draft("RGB", (WORKING_SIDE, WORKING_SIDE))
            upright = PIL.ImageOps.exif_transpose(opened)
    except PIL.Image.DecompressionBombError as error:
        raise InputError(too_big) from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or "it is empty, damaged or not a picture"
        raise InputError(
            f"{name} cannot be read: {cause.lower()}; give a JPEG, PNG, WebP or HEIC file."
        ) from error
    if min(upright.size) < LEAST_SIDE:
        raise InputError(
            f"{name} is too small to show a card; it needs {LEAST_SIDE} pixels each way."
        )
    if upright.mode.startswith("I"):
        upright = PIL.Image.fromarray((np.asarray(upright) >> 8).astype(np.uint8))
    if upright.has_transparency_data:
        table = PIL.Image.new("RGBA", upright.size, (90, 110, 90))
        upright = PIL.Image.alpha_composite(table, upright.convert("RGBA"))
    return cv2.cvtColor(np.asarray(upright.convert("RGB")), cv2.COLOR_RGB2BGR)


def read_middle(eyes: Eyes, picture: Image) -> Answer:
    """Look at a few scales, since nothing says how big the cards are, and add the readings up."""
    frame = Frame.from_bgr(0, picture)
    middle, short = np.array([frame.width, frame.height]) / 2, min(frame.width, frame.height)
    readings: list[Reading] = []
    for number, share in enumerate(_VIEWS):
        if number > 2 and readings:
            break
        look = eyes.look(frame, middle, short * share / VIEW_LENGTHS)
        for outline in look.outlines:
            if np.hypot(*(outline.centre - middle)) < _REACH * outline.length:
                reading = eyes.read(look, outline, cuts=3)
                turned = replace(reading, quad=np.roll(reading.quad, 2, axis=0))
                readings += [r for r in (reading, eyes.read(look, turned)) if r.whole > 0.3]

    def alike(one: Reading) -> list[Reading]:
        return [r for r in readings if np.hypot(*(r.centre - one.centre)) < _SAME_CARD * one.length]

    def support(one: Reading) -> float:
        nearness = np.exp(-2 * (np.hypot(*(one.centre - middle)) / one.length) ** 2)
        return float(nearness * sum(other.whole * other.score for other in alike(one)))

    best = max(readings, key=support, default=None)
    if best is None or support(best) < _FOUND:
        return Answer(None, 0.0, sure=False)
    group = alike(best)
    belief = sum((reading.belief for reading in group[1:]), group[0].belief)
    # Any patterned oblong can pass for a back or a joker, so those must also be plainly a card.
    if belief.best >= JOKER_FACE and (support(best) < _PLAINLY or best.squareness < _NARROWEST):
        return Answer(None, 0.0, sure=False)
    # The mean of the single readings' chances, so that one which disagrees leaves real doubt.
    weights = [reading.belief.weight for reading in group]
    chance = float(np.average([r.belief.rank_chance(belief.best) for r in group], weights=weights))
    chance *= max(reading.whole for reading in group)
    return Answer(
        "back" if belief.best == BACK else str(belief.card), round(chance, 3), chance >= SURE
    )
