"""The raw material: card sheets, fonts and photos from Debian packages, split for validation."""

from __future__ import annotations

import shutil
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
from PIL import ImageDraw, ImageFont
from platformdirs import user_cache_path

from vision.quads import Image
from vision.reading.letters import Letters

FACE_WIDTH, FACE_HEIGHT = 160, 224  # px; finer than any scene shows a card
JOKER_FACE, BACK_FACE = 52, 53  # faces 0 to 51 follow referee.cards.DECK

SHEET_FOLDER = Path("/usr/share/aisleriot/cards")
PHOTO_FOLDER = Path("/usr/share/backgrounds/mate/nature")
FONT_FOLDERS = (Path("/usr/share/fonts"), Path("/usr/share/texmf/fonts/opentype"))
PACKAGES = Path(__file__).with_name("debian-packages.txt")

_TRAINING_SHEETS = """ancient_french anglo anglo_bitmap anglo_modern anglo_poker atlasnye bellot
    berlin dondorf gnomangelo_bitmap orell paris rheinland tigullio plastic ornamental
    slavic_costumes""".split()
_HELD_OUT_SHEETS = ["lattmann", "neoclassical"]
_PICTURE_SHEETS = ["tarocco"]  # its letters are Italian, so only its pictures are used
_HELD_OUT_PICTURE_SHEETS = ["guyenne-classic"]  # its court cards have no index at all
# Their indices reach into the middle of the card, so their pictures cannot be cut out.
_WHOLE_ONLY_SHEETS = {"plastic", "ornamental"}
_ENGLISH_INDEX_SHEETS = """anglo anglo_bitmap anglo_modern anglo_poker atlasnye bellot dondorf
    gnomangelo_bitmap tigullio neoclassical""".split()
# Every other sheet has English letters.
FOREIGN_SHEETS = {
    "ancient_french": Letters.FRENCH,
    "berlin": Letters.GERMAN,
    "lattmann": Letters.GERMAN,
    "rheinland": Letters.GERMAN,
    "slavic_costumes": Letters.RUSSIAN,
}

_TRAINING_FONTS = """DejaVuS Liberation Nimbus C059 P052 URWBookman URWGothic FreeS FreeMono
    RobotoSlab Roboto- RobotoCondensed OpenSans Lato- Caladea Carlito LinLibertine_R LinBiolinum_R
    Oxygen LeagueSpartan Quicksand texgyre""".split()
_HELD_OUT_FONTS = ["Cabin", "Charis", "Cantarell"]
_UNCARDLIKE_FONTS = (
    "ital",
    "obli",
    "bdita",
    "thin",
    "hair",
    "light",
    "math",
    "chorus",
    "_ri",
    "_rbi",
    "_rzi",
)


class MissingArtError(Exception):
    """The Debian packages that hold the art are not installed."""


@dataclass(frozen=True)
class Art:
    """What one side of the split may draw from."""

    decks: tuple[str, ...]
    pictures: tuple[str, ...]
    indices: tuple[str, ...]
    fonts: tuple[Path, ...]
    photos: tuple[Path, ...]


@cache
def load_art(held_out: bool) -> Art:
    """The training art, or the decks, fonts and photos that training never sees."""
    families = tuple(_HELD_OUT_FONTS if held_out else _TRAINING_FONTS)
    fonts = sorted(
        path
        for folder in FONT_FOLDERS
        for path in folder.rglob("*.[ot]tf")
        if path.name.startswith(families)
        and not any(word in path.name.lower() for word in _UNCARDLIKE_FONTS)
    )
    photos = sorted(PHOTO_FOLDER.glob("*.jpg"))
    if not (fonts and photos and SHEET_FOLDER.is_dir() and shutil.which("rsvg-convert")):
        raise MissingArtError(f"Card art is missing. Install the packages listed in {PACKAGES}.")
    decks = _HELD_OUT_SHEETS if held_out else _TRAINING_SHEETS
    pictures = [name for name in decks if name not in _WHOLE_ONLY_SHEETS]
    pictures += _HELD_OUT_PICTURE_SHEETS if held_out else _PICTURE_SHEETS
    chosen = photos[:2] if held_out else photos[2:]
    indices = [name for name in decks if name in _ENGLISH_INDEX_SHEETS]
    return Art(tuple(decks), tuple(pictures), tuple(indices), tuple(fonts), tuple(chosen))


@cache
def _sheet(name: str) -> Image:
    path = user_cache_path("speedref") / "sheets" / f"{name}.png"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        size = ["-w", str(13 * FACE_WIDTH), "-h", str(5 * FACE_HEIGHT)]
        command = ["rsvg-convert", "-b", "white", *size, str(SHEET_FOLDER / f"{name}.svgz")]
        path.write_bytes(subprocess.run(command, check=True, capture_output=True).stdout)
    return np.asarray(cv2.imread(str(path)))


@cache
def sheet_face(name: str, face: int) -> Image:
    """One card of a sheet, without the outline that screen decks draw round it."""
    row, column = {JOKER_FACE: (4, 1), BACK_FACE: (4, 2)}.get(face) or divmod(face, 13)
    top, left = row * FACE_HEIGHT, column * FACE_WIDTH
    inside = _sheet(name)[top + 4 : top + FACE_HEIGHT - 4, left + 4 : left + FACE_WIDTH - 4]
    return cv2.copyMakeBorder(inside, 4, 4, 4, 4, cv2.BORDER_CONSTANT, value=_paper(name))


@cache
def _paper(name: str) -> tuple[float, ...]:
    return tuple(map(float, np.median(_sheet(name)[20:200, 20:140].reshape(-1, 3), axis=0)))


def _trimmed(mask: Image) -> Image:
    left, top, width, height = cv2.boundingRect((mask > 60).astype(np.uint8))
    return mask[top : top + height, left : left + width]


@cache
def pip_mask(name: str, suit: int) -> Image:
    """A suit's sign as an ink mask, cut from the middle of the sheet's three."""
    middle = sheet_face(name, suit * 13 + 2)[80:144, 48:112].min(axis=2)
    return _trimmed(255 - cv2.normalize(middle, middle, 0, 255, cv2.NORM_MINMAX))


@cache
def index_mask(name: str, rank: int) -> Image:
    """A rank's index as a card maker draws it, cut from the corner of the sheet's club."""
    corner = 255 - sheet_face(name, rank - 1)[5:50, 4:27].min(axis=2)
    _, labels, boxes, _ = cv2.connectedComponentsWithStats((corner > 110).astype(np.uint8))
    # The letter is the tall ink at the top; the suit's sign lies below it, and a frame is taller.
    letter = [
        n for n, (_, top, _, height, _) in enumerate(boxes) if n and top < 12 and 12 < height < 36
    ]
    mask = corner * cv2.dilate(np.isin(labels, letter).astype(np.uint8), np.ones((3, 3)))
    if not letter:
        return np.zeros((0, 0), np.uint8)
    return cv2.convertScaleAbs(cv2.resize(_trimmed(mask), None, fx=2, fy=2), alpha=300 / mask.max())


@cache
def text_mask(font: Path, text: str) -> Image:
    """Text as an ink mask, about 45 px tall."""
    page = PIL.Image.new("L", (70 * len(text) + 40, 120))
    ImageDraw.Draw(page).text((15, 10), text, fill=255, font=ImageFont.truetype(font, 64))
    return _trimmed(np.array(page))


def can_print(font: Path, text: str) -> bool:
    """A font prints the same thing for every character that it lacks."""
    mask = text_mask(font, text)
    return bool(mask.size) and not np.array_equal(mask, text_mask(font, "\uffff"))


@cache
def photo(path: Path) -> Image:
    return cv2.resize(np.asarray(cv2.imread(str(path))), (1280, 900), interpolation=cv2.INTER_AREA)
