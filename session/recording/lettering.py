"""Drawing a line of text in any script, with the fonts that ship."""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Iterator
from pathlib import Path

from PIL import ImageDraw, ImageFont

# Each covers more than the one before and looks plainer. The last has every script in use.
_FONTS = (
    "bricolage-grotesque-bold",
    "dejavu-sans-bold",
    "droid-sans-fallback",
    "noto-emoji-bold",
    "unifont",
)
# They choose an emoji's colour, skin or flag, and show nothing by themselves.
_EMOJI_STYLES = re.compile("[\ufe0e\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]|\u200d(?!\\w)")
_NO_LETTER = "\U0010fffd"  # in no font, so it is drawn as the font's empty box
_SAMPLE_SIZE = 16


@functools.lru_cache(maxsize=16)
def _font(name: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(Path(__file__).parent / "fonts" / f"{name}.woff2", size)


def _shape(name: str, letter: str) -> bytes:
    return bytes(_font(name, _SAMPLE_SIZE).getmask(letter))


@functools.lru_cache(maxsize=4096)
def font_for(text: str) -> str | None:
    """The first font that has every letter."""
    return next(
        (name for name in _FONTS if all(_shape(name, c) != _shape(name, _NO_LETTER) for c in text)),
        None,
    )


def _runs(text: str) -> Iterator[tuple[str, str]]:
    """Stretches in one font. A word is kept whole if it can be, since its letters may join."""
    pieces = []
    for word in re.findall(r"\w[^\s():,.]*\s*|.", _EMOJI_STYLES.sub("", text)):
        whole = font_for(word.rstrip())
        pieces += [(whole, word)] if whole else [(font_for(c) or _FONTS[0], c) for c in word]
    for name, run in itertools.groupby(pieces, key=lambda piece: piece[0]):
        stretch = "".join(letters for _, letters in run)
        # In a script that runs from the right, a space at the end would be drawn on the left.
        yield name, stretch.rstrip()
        yield _FONTS[0], stretch[len(stretch.rstrip()) :]


def write(
    canvas: ImageDraw.ImageDraw, text: str, at: tuple[int, int], size: int, width: int, colour: str
) -> None:
    """Centred on ``at``, which is on the baseline, and made smaller if it is over ``width``."""
    runs = list(_runs(text))

    def lengths() -> list[float]:
        return [_font(name, size).getlength(run) for name, run in runs]

    size = max(min(size, int(size * width / max(sum(lengths()), 1))), 1)
    left = at[0] - sum(lengths()) / 2
    for (name, run), length in zip(runs, lengths(), strict=True):
        canvas.text((left, at[1]), run, colour, _font(name, size), anchor="ls")
        left += length
