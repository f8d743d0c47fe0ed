"""Card backs: ornaments, suit signs, plain colours, photos and advertisements."""

from __future__ import annotations

import itertools

import cv2
import numpy as np

from models.training.art import BACK_FACE, FACE_HEIGHT, FACE_WIDTH, Art, sheet_face, text_mask
from models.training.chance import Chance
from models.training.glyphs import drawn_pip, drawn_star
from models.training.surfaces import blend, pattern, photo_patch
from vision.quads import Image, Vector

_USUAL_INKS = [(40, 30, 190), (150, 70, 30), (40, 40, 40), (50, 110, 30)]
_LETTERS = "ABCDEFGHILMNOPRSTUVWYZaeinorst0248"


def _ink(chance: Chance) -> Vector:
    usual = np.array(chance.choice(_USUAL_INKS)) + chance.colour(-25, 35)
    return np.asarray(np.clip(usual, 0, 255)) if chance.happens(0.6) else chance.colour()


def _print(picture: Image, mask: Image, centre: Vector, size: Vector, ink: Vector) -> None:
    """Print a mask at any place and size; what falls off the picture is lost."""
    scale = size / mask.shape[::-1]
    matrix = np.c_[np.diag(scale), centre - size / 2]
    cover = cv2.warpAffine(mask, matrix, picture.shape[1::-1])[..., None] / 255
    picture[:] = picture + (ink - picture) * cover


def _ground(chance: Chance, size: Vector, colour: Vector) -> Image:
    """One colour, or a slow shade from it."""
    shade = chance.noise(int(size[0]), int(size[1]), 2) * chance.choice([0, 0, 0.1, 0.3])
    return blend(colour, chance.colour(), shade)


def _ornament(chance: Chance, art: Art, size: Vector) -> Image:
    ink, (width, height) = _ink(chance), size.tolist()
    lines = pattern(chance, width, height, chance.log_uniform(4, 24))
    picture = blend(ink, chance.colour(200), lines * chance.uniform(0.2, 1))
    for down in chance.choice([[], [], [0.5], [0.28, 0.72]]):
        centre, radius = (width // 2, int(height * down)), chance.randint(14, 36)
        cv2.circle(picture, centre, radius, chance.choice([ink.tolist(), (240,) * 3]), -1)
        cv2.circle(picture, centre, radius * 2 // 3, chance.colour().tolist(), 3, cv2.LINE_AA)
    return picture


def _suit_signs(chance: Chance, art: Art, size: Vector) -> Image:
    """Suit signs as wallpaper, or as an emblem on a colour. A face would have an index too."""
    ground, ink = _ink(chance), chance.choice([chance.colour(180), chance.colour(0, 60)])
    tiled = chance.happens(0.65)
    if tiled and chance.happens(0.5):
        ground, ink = chance.colour(205), _ink(chance)
    picture = _ground(chance, size, ground) if chance.happens(0.7) else _ornament(chance, art, size)
    signs = [drawn_pip(chance, suit) for suit in chance.sample(range(4), chance.choice([1, 2, 4]))]
    step = chance.uniform(14, 42) if tiled else chance.uniform(35, 70)
    across, down = (np.ceil(size / step).astype(int) + 1) if tiled else chance.choice(_EMBLEMS)
    for column, row in itertools.product(range(across), range(down)):
        place = np.array([column - (across - 1) / 2 + tiled * (row % 2) / 2, row - (down - 1) / 2])
        sign = signs[(column + row * 2) % len(signs)]
        _print(picture, sign, size / 2 + place * step, np.full(2, 0.75 * step), ink)
    return picture


_EMBLEMS = [(1, 1), (1, 2), (1, 3), (2, 2)]


def _plain(chance: Chance, art: Art, size: Vector) -> Image:
    picture = _ground(chance, size, _ink(chance) * chance.uniform(0.4, 1))
    if chance.happens(0.15):
        _bands(chance, picture)
    if chance.happens(0.4):
        inset, colour = chance.randint(4, 16), chance.colour(120).tolist()
        cv2.rectangle(
            picture, (inset, inset), (size - inset).tolist(), colour, chance.randint(1, 3)
        )
    return picture


def _bands(chance: Chance, picture: Image) -> None:
    """Blocks of colour from edge to edge, which make one card look like several things."""
    rows = picture if chance.happens(0.6) else picture.swapaxes(0, 1)
    colour = chance.choice(
        [_ink(chance), chance.colour(), chance.colour(0, 50), chance.colour(230)]
    )
    start, end = sorted(int(len(rows) * chance.choice([0, chance.random()])) for _ in range(2))
    rows[start : end + len(rows) // 8] = colour
    if chance.happens(0.6):
        rows[::-1][start : end + len(rows) // 8] = colour


def _advertisement(chance: Chance, art: Art, size: Vector) -> Image:
    """A logo and lines of words, upright or along the card, on a colour, a photo or white."""
    size = size[::-1] if (turned := chance.happens(0.45)) else size
    ground = chance.choice([_ink(chance), chance.colour(), chance.colour(215), chance.colour(235)])
    photo = chance.happens(0.25)
    picture = photo_patch(chance, art, *size.tolist()) if photo else _ground(chance, size, ground)
    if chance.happens(0.45):
        _bands(chance, picture)
    for _ in range(chance.choice([0, 0, 1, 1, 2, 3])):
        shape = np.zeros((64, 64), np.uint8)
        cv2.circle(shape, (32, 32), chance.choice([30, 30, 60]), (255,), chance.choice([-1, -1, 6]))
        logo = chance.choice([shape, shape, drawn_star(chance), drawn_pip(chance, 2)])
        extent = size * chance.arrays.uniform(0.2, 1, 2)
        _print(picture, logo, size * (0.5 + chance.offset(0.15)), extent, chance.colour())
    ink = chance.colour(190) if picture.mean() < 140 else _ink(chance)
    font, down = chance.choice(art.fonts), size[1] * chance.uniform(0.12, 0.5)
    for _ in range(chance.randint(1, 5)):
        words = text_mask(font, "".join(chance.choices(_LETTERS, k=chance.randint(3, 12))))
        extent = np.array([size[0] * chance.uniform(0.3, 0.88), chance.log_uniform(8, 42)])
        _print(picture, words, np.array([size[0] / 2, down]), extent, ink)
        down += extent[1] * chance.uniform(1.1, 2.5)
    return np.ascontiguousarray(np.rot90(picture)) if turned else picture


def _photo(chance: Chance, art: Art, size: Vector) -> Image:
    return photo_patch(chance, art, *size.tolist())


BACK_KINDS = {
    "ornament": _ornament,
    "suit signs": _suit_signs,
    "plain": _plain,
    "advertisement": _advertisement,
    "photo": _photo,
}


def card_back(chance: Chance, art: Art, kind: str | None = None) -> Image:
    """A back of the given kind or of any, with or without a white border."""
    if kind is None and chance.happens(0.1):
        return sheet_face(chance.choice(art.decks), BACK_FACE)
    kind = kind or chance.choices(list(BACK_KINDS), [4, 3, 2, 4, 1])[0]
    border = chance.choice([0, 0, 0, 4, 6, 7, 8, 9, 10, 13])
    inside = BACK_KINDS[kind](chance, art, np.array([FACE_WIDTH, FACE_HEIGHT]) - 2 * border)
    return cv2.copyMakeBorder(
        inside, border, border, border, border, cv2.BORDER_CONSTANT, value=(255, 255, 255)
    )
