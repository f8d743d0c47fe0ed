"""Decks to train on: the sheets as they are, and endless new ones composed from their parts."""

from __future__ import annotations

import cv2
import numpy as np

from models.training.art import (
    BACK_FACE,
    FACE_HEIGHT,
    FACE_WIDTH,
    FOREIGN_SHEETS,
    JOKER_FACE,
    Art,
    can_print,
    index_mask,
    pip_mask,
    sheet_face,
    text_mask,
)
from models.training.backs import card_back
from models.training.chance import Chance
from models.training.glyphs import DRAWN_LETTERS, drawn_letter, drawn_pip, drawn_star
from models.training.lettering import Lettering
from models.training.surfaces import pattern
from vision.quads import Image, Vector
from vision.reading.letters import Letters

# Times the usual width.
_INDEX_WIDTHS = {"J": 0.8, "1": 0.6, "Q": 1.1, "I": 0.5, "M": 1.15, "W": 1.15, "Д": 1.1}
_TWO_CHARACTERS = 1.25  # likewise
_STYLES = {"sheet": 12, "two-index": 44, "four-index": 27, "jumbo": 17}  # and how common each is
_MAKERS_WORDS = ("PLAYING CARDS", "MADE IN", "No 808", "TRADE MARK", "POKER", "CASINO", "PLASTIC")


def _columns(rows: int) -> list[tuple[float, float]]:
    return [(x, float(y)) for x in (-1, 1) for y in np.linspace(-1, 1, rows)]


def _middle(*heights: float) -> list[tuple[float, float]]:
    return [(0, y) for y in heights]


def _rows(*counts: int) -> list[tuple[float, float]]:
    return [
        (1.15 * (n - (count - 1) / 2), y - 1.0)
        for y, count in enumerate(counts)
        for n in range(count)
    ]


_INNER = [(x, y / 2) for x, y in _columns(2)]
# Each rank's usual layout comes first, then those of a few makers.
_LAYOUTS = {
    2: [_middle(-1, 1)],
    3: [_middle(-1, 0, 1)],
    4: [_columns(2)],
    5: [_columns(2) + _middle(0)],
    6: [_columns(3), _INNER + _middle(-1, 1)],
    7: [
        _columns(3) + _middle(-0.5),
        _columns(3) + _middle(0),
        _INNER + _middle(-1, 0, 1),
        _rows(2, 3, 2),
    ],
    8: [_columns(3) + _middle(-0.5, 0.5), _columns(4), _rows(3, 2, 3)],
    9: [_columns(4) + _middle(0), _columns(4) + _middle(-0.66), _rows(3, 3, 3)],
    10: [_columns(4) + _middle(-0.66, 0.66)],
}


def _fitted(mask: Image, width: float, height: float) -> Image:
    size = (max(2, round(width)), max(2, round(height)))
    return cv2.resize(mask, size, interpolation=cv2.INTER_AREA)


def _stamp(face: Image, mask: Image, x: float, y: float, ink: Vector) -> None:
    """Print a mask centred on (x, y), nudged so that it stays on the card."""
    mask = mask[:FACE_HEIGHT, :FACE_WIDTH]
    height, width = mask.shape
    top = min(max(round(y - height / 2), 0), FACE_HEIGHT - height)
    left = min(max(round(x - width / 2), 0), FACE_WIDTH - width)
    patch = face[top : top + height, left : left + width]
    patch[:] = patch + (ink - patch) * (mask[..., None] * np.float32(1 / 255))


def _lettering_of(sheet: str) -> Lettering:
    return Lettering.of(FOREIGN_SHEETS.get(sheet, Letters.ENGLISH))


class Deck:
    """One design of deck. Faces are drawn when first asked for, on white paper."""

    def __init__(self, chance: Chance, art: Art, style: str | None = None) -> None:
        """``style`` is sheet, two-index, four-index, jumbo or a country's ``Letters``.

        By default, it is any of the first four, with any letters.
        """
        self._seed, self._art = chance.getrandbits(48), art
        self.faces: dict[int, Image] = {}
        letters = Letters(style) if style in list(Letters) else Letters.ENGLISH
        self.lettering = Lettering.of(letters) if style else Lettering.any(chance)
        style = style or chance.choices(list(_STYLES), list(_STYLES.values()))[0]
        self._sheet = chance.choice(art.decks) if style == "sheet" else None
        if self._sheet:
            self.lettering = _lettering_of(self._sheet)
        self._jumbo = style == "jumbo"
        self._four = style != "two-index" and chance.happens(0.25 if self._jumbo else 0.9)
        self._font = chance.choice(art.fonts)
        self._bold = chance.choice([1, 1, 2, 3, 4])
        self._index_height = chance.uniform(30, 50) if self._jumbo else chance.uniform(14, 29)
        self._index_width = self._index_height * chance.uniform(0.42, 0.8)
        if not self._jumbo:
            self._index_width = min(self._index_width, 19)
        self._index_x = self._index_width / 2 + chance.uniform(4, 11)
        self._index_y = self._index_height / 2 + chance.uniform(6, 17)
        self._small_pip = self._index_width * chance.uniform(0.75, 1.1)
        self._pips, self._pictures = chance.choice(art.pictures), chance.choice(art.pictures)
        if "anglo" in art.pictures and chance.happens(0.4):
            self._pictures = chance.choice([name for name in art.pictures if "angl" in name])
        shrink = chance.uniform(0.55, 0.75) if self._jumbo else 1
        self._pip = chance.uniform(25, 37) * shrink
        self._pip_aspect = chance.uniform(1, 1.28)
        self._reach = np.array([chance.uniform(28, 37), chance.uniform(62, 76)]) * shrink
        self._frame = np.array(
            [
                min(72 - self._index_width, 58) - chance.uniform(0, 7),
                chance.uniform(78, 98) * shrink,
            ]
        )
        self._framed = self._jumbo or chance.happens(0.55)
        self._boxed = chance.happens(0.6 if self._jumbo else 0.04)
        self._box_tint = np.array([chance.uniform(190, 255), chance.uniform(240, 255), 252])
        self._frame_ink = chance.choice([chance.colour(0, 200), np.array([140, 70, 40])]).tolist()
        self._red = np.array(
            [chance.uniform(10, 80), chance.uniform(5, 70), chance.uniform(170, 250)]
        )
        self._black = chance.colour(5, 55)
        self._own_pips, self._own_letters = chance.happens(0.45), chance.happens(0.33)
        self._index_sheet = chance.choice(art.indices) if chance.happens(0.4) else None
        self._engraved = chance.happens(0.08)
        self.aspect = chance.uniform(0.62, 0.74)
        self.paper = 255 - chance.random() ** 2 * np.array([55, 25, 12]) - chance.uniform(0, 15)

    def face(self, face: int) -> Image:
        if face not in self.faces:
            self.faces[face] = self._draw(face, Chance(self._seed + face))
        return self.faces[face]

    def _draw(self, face: int, chance: Chance) -> Image:
        if face == BACK_FACE:
            return card_back(chance, self._art)
        if self._sheet:
            return sheet_face(self._sheet, face)
        picture = np.full((FACE_HEIGHT, FACE_WIDTH, 3), 255, np.uint8)
        if face == JOKER_FACE:
            return self._joker(picture, chance)
        suit, rank = face // 13, face % 13 + 1
        ink = self._red if suit in (1, 2) else self._black
        pip = drawn_pip(chance, suit) if self._own_pips else pip_mask(self._pips, suit)
        if rank > 10:
            self._court(picture, chance, face, pip, ink)
        else:
            if self._boxed:
                self._box(picture, self._box_tint.tolist(), -1)
                self._box(picture, self._frame_ink, 1)
            if rank == 1:
                self._ace(picture, chance, suit, pip, ink)
            else:
                self._number(picture, chance, rank, pip, ink)
            if chance.happens(0.3 if rank in (1, 2, 4, 6, 8) else 0.12):
                self._makers_mark(picture, chance)
        self._indices(picture, chance, rank, pip, ink)
        return picture

    def _box(self, picture: Image, colour: list[float], thickness: int) -> None:
        x, y = (int(half) for half in self._frame)
        cv2.rectangle(picture, (80 - x, 112 - y), (80 + x, 112 + y), colour, thickness)

    def _number(self, picture: Image, chance: Chance, rank: int, pip: Image, ink: Vector) -> None:
        layout = chance.choice(_LAYOUTS[rank]) if chance.happens(0.35) else _LAYOUTS[rank][0]
        mask = _fitted(pip, self._pip * chance.uniform(0.85, 1), self._pip * self._pip_aspect)
        if self._engraved:
            mask = (mask * (1 - 0.6 * pattern(chance, mask.shape[1], mask.shape[0], 4))).astype(
                np.uint8
            )
        for x, y in layout:
            turned = mask[::-1, ::-1] if y > 0.01 else mask
            _stamp(picture, turned, 80 + x * self._reach[0], 112 + y * self._reach[1], ink)

    def _ace(self, picture: Image, chance: Chance, suit: int, pip: Image, ink: Vector) -> None:
        ornate = chance.happens(0.8 if suit == 3 else 0.15)
        width = chance.uniform(50, 105) if ornate else self._pip * chance.choice([1, 1, 1.2, 1.7])
        mask = _fitted(pip, width, width * self._pip_aspect)
        if ornate and chance.happens(0.8):
            core = cv2.erode(mask, np.ones((5, 5)), borderValue=0, iterations=chance.randint(1, 3))
            filigree = pattern(chance, mask.shape[1], mask.shape[0], chance.uniform(4, 16))
            mask = (mask - core * filigree).astype(np.uint8)
        if ornate and chance.happens(0.35):
            wreath = np.zeros((140, 120), np.uint8)
            cv2.ellipse(wreath, ((60, 70), (96, 116), 0), (255,), chance.randint(3, 22))
            leaves = wreath * pattern(chance, 120, 140, chance.uniform(4, 10))
            _stamp(picture, leaves, 80, 112, chance.choice([ink, chance.colour(0, 200)]))
        _stamp(picture, mask, 80, chance.uniform(92, 112) if ornate else 112, ink)
        for line in range(chance.randint(0, 4) if ornate else 0):
            words = text_mask(self._font, chance.choice(_MAKERS_WORDS))
            small = _fitted(words, chance.uniform(35, 95), chance.uniform(4, 11))
            _stamp(picture, small, 80, chance.choice([165, 165, 20]) + 11 * line, ink)

    def _makers_mark(self, picture: Image, chance: Chance) -> None:
        mark = _fitted(text_mask(self._font, chance.choice(_MAKERS_WORDS)), 36, 8)
        if chance.happens(0.6):
            mark = np.zeros((30, 30), np.uint8)
            cv2.circle(mark, (15, 15), chance.randint(9, 14), (255,), chance.choice([2, -1]))
            mark = np.maximum(
                mark * pattern(chance, 30, 30, 4),
                chance.uniform(0, 255) * cv2.erode(mark, np.ones((9, 9))) / 255,
            )
            mark = _fitted(
                mark.astype(np.uint8),
                side := chance.uniform(14, 40),
                side * chance.uniform(0.8, 1.3),
            )
        _stamp(picture, mark, 80, chance.choice([112, 112, 75, 150]), chance.colour(0, 190))

    def _court(self, picture: Image, chance: Chance, face: int, pip: Image, ink: Vector) -> None:
        # Many pictures belong to another rank, so the reader must learn the letter.
        shown = face if chance.happens(0.35) else face // 13 * 13 + chance.randint(10, 12)
        source = sheet_face(self._pictures, shown).copy()
        for rows in (slice(0, 62), slice(-62, None)):
            source[rows, :33] = source[rows, -33:] = 255
        if chance.happens(0.25):
            source = source[..., chance.sample(range(3), 3)]
        if chance.happens(0.5):
            source = source[:, ::-1]
        if chance.happens(0.35):
            source = cv2.convertScaleAbs(source, alpha=1.6, beta=-chance.uniform(60, 140))
        elif chance.happens(0.4):
            source = (255 - (255 - source) * chance.uniform(0.5, 0.9)).astype(np.uint8)
        x, y = (int(half) for half in self._frame)
        if self._framed:
            picture[112 - y : 112 + y, 80 - x : 80 + x] = _fitted(
                source[14:-14, 26:-26], 2 * x, 2 * y
            )
        else:
            picture[8:-8, 8:-8] = _fitted(source, FACE_WIDTH - 16, FACE_HEIGHT - 16)
        if self._framed or chance.happens(0.4):
            self._box(picture, self._frame_ink, 1)
        if chance.happens(0.7):
            mask = _fitted(pip, self._pip * 0.85, self._pip * 0.85 * self._pip_aspect)
            across = (x - self._pip * 0.55) * chance.choice([1, 1, -1])
            for turn in (1, -1):
                spot = (80 - turn * across, 112 - turn * (y - self._pip * 0.75))
                _stamp(picture, np.full_like(mask, 255), *spot, np.full(3, 255.0))
                _stamp(picture, mask[::turn, ::turn], *spot, ink)

    def _glyph(self, chance: Chance, rank: int, text: str) -> Image:
        """An index: drawn, or cut from a sheet that has it, or set in a font that has it."""
        if self._own_letters and text in DRAWN_LETTERS:
            return drawn_letter(chance, text)
        if sheet := self._index_sheet:
            foreign = [name for name in self._art.decks if name in FOREIGN_SHEETS]
            for name in (sheet, *chance.sample(foreign, len(foreign))):
                if _lettering_of(name).text(rank - 1) == text and index_mask(name, rank).size:
                    return index_mask(name, rank)
        fonts = (self._font, *chance.sample(self._art.fonts, len(self._art.fonts)))
        return text_mask(next(font for font in fonts if can_print(font, text)), text)

    def _indices(self, picture: Image, chance: Chance, rank: int, pip: Image, ink: Vector) -> None:
        text = self.lettering.text(rank - 1)
        glyph = np.pad(self._glyph(chance, rank, text), 2)
        glyph = cv2.dilate(glyph, np.ones((self._bold, self._bold), np.uint8))
        width = self._index_width * _INDEX_WIDTHS.get(text, _TWO_CHARACTERS if text[1:] else 1)
        glyph = _fitted(glyph, width, self._index_height * (1.12 if text == "Q" else 1))
        small = _fitted(pip, self._small_pip, self._small_pip * self._pip_aspect)
        below = self._index_y + self._index_height / 2 + small.shape[0] / 2 + 3
        for x in (self._index_x, FACE_WIDTH - self._index_x)[: 1 + self._four]:
            for mask, y in ((glyph, self._index_y), (small, below)):
                for turn in (1, -1):
                    spot = (80 + turn * (x - 80), 112 + turn * (y - 112))
                    _stamp(picture, np.full_like(mask, 255), *spot, np.full(3, 255.0))
                    _stamp(picture, mask[::turn, ::turn], *spot, ink)

    def _joker(self, picture: Image, chance: Chance) -> Image:
        if chance.happens(0.2):
            return sheet_face(self._pictures, JOKER_FACE)
        # Many show a court card's figure, so the reader must learn the lettering.
        figure = sheet_face(self._pictures, chance.choice([*[JOKER_FACE] * 4, 10, 23, 37, 51]))
        x, y = chance.randint(24, 44), chance.randint(14, 45)
        picture[y:-y, x:-x] = _fitted(figure[14:-14, 32:-32], 160 - 2 * x, 224 - 2 * y)
        if chance.happens(0.3):
            picture[:] = picture.min(axis=2, keepdims=True)
        ink, step = chance.choice([self._red, self._black]), chance.uniform(11, 20)
        column = chance.choice([14, 14, 14, 146])
        letters = enumerate(text_mask(self._font, letter) for letter in "JOKER")
        marks = [(_fitted(mask, 11, step - 3), column, 18 + step * n) for n, mask in letters]
        if column > 80 or chance.happens(0.15):
            marks = [*marks[: 5 * (column > 80)], (_fitted(drawn_star(chance), 20, 20), 15, 18)]
        for mask, across, down in marks:
            _stamp(picture, mask, across, down, ink)
            _stamp(picture, mask[::-1, ::-1], FACE_WIDTH - across, FACE_HEIGHT - down, ink)
        return picture
