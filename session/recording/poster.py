"""An evening's ending as a picture to post: the podium, the next places and the highlights."""

from __future__ import annotations

import io
from datetime import datetime

from PIL import Image, ImageDraw

from session.recording.lettering import write
from session.reports.call_words import counted
from session.reports.evening_endings import EveningDetails, Highlight
from session.reports.evenings import StandingRow

_WIDTH, _MARGIN = 1080, 60  # px
_FLOOR = 760  # px from the top, on which the podium stands
_STEPS = {1: 300, 2: 230, 3: 170}  # px high, by place
_LINE = 62  # px from one of the later places to the next
_HIGHLIGHTS = 200  # px
_MOST_LISTED = 12  # players; the sheet has them all
_FELT, _SHADE, _STOCK, _QUIET, _INK = "#15604a", "#0d4434", "#fffdf7", "#c4dbd1", "#17201d"
_MEDALS = {1: "#ffd15c", 2: "#dfe5e2", 3: "#e8a871"}


def poster(evening: EveningDetails) -> bytes:
    """A PNG."""
    podium = evening.podium
    others = [row for row in evening.standings if row not in podium][: _MOST_LISTED - len(podium)]
    below_list = _FLOOR + 40 + _LINE * len(others)
    height = below_list + (_HIGHLIGHTS if evening.highlights else 0) + 100
    picture = Image.new("RGB", (_WIDTH, height), _FELT)
    canvas, middle, room = ImageDraw.Draw(picture), _WIDTH // 2, _WIDTH - 2 * _MARGIN
    day = datetime.fromisoformat(evening.started).astimezone()
    headline = evening.announcement if evening.finished else "The evening so far"
    write(canvas, f"{evening.title} · {day.day} {day:%B %Y}", (middle, 110), 40, room, _QUIET)
    write(canvas, headline, (middle, 220), 84, room, _MEDALS[1])
    for column, row in zip((1, 0, 2), podium, strict=False):
        _step(canvas, row, _MARGIN + column * room // 3, room // 3)
    for line, row in enumerate(others, 1):
        text = f"{row.place}.  {row.name}  ·  {counted(row.won, 'win')}"
        write(canvas, text, (middle, _FLOOR + 20 + line * _LINE), 40, room, _STOCK)
    for column, highlight in enumerate(evening.highlights):
        width = room // len(evening.highlights)
        _highlight(canvas, highlight, (_MARGIN + column * width, below_list + 20), width)
    write(canvas, "speedref", (middle, height - 36), 30, room, _QUIET)
    file = io.BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()


def _step(canvas: ImageDraw.ImageDraw, row: StandingRow, left: int, width: int) -> None:
    top, middle = _FLOOR - _STEPS[row.place], left + width // 2
    canvas.rounded_rectangle((left + 8, top, left + width - 8, _FLOOR), 22, _MEDALS[row.place])
    write(canvas, row.name, (middle, top - 28), 64, width - 24, _STOCK)
    write(canvas, str(row.place), (middle, top + 92), 88, width, _INK)
    write(canvas, counted(row.won, "win"), (middle, top + 142), 36, width, _INK)


def _highlight(
    canvas: ImageDraw.ImageDraw, highlight: Highlight, corner: tuple[int, int], width: int
) -> None:
    left, top = corner
    middle, room = left + width // 2, width - 48
    canvas.rounded_rectangle((left + 8, top, left + width - 8, top + 170), 22, _SHADE)
    write(canvas, highlight.title, (middle, top + 46), 28, room, _QUIET)
    write(canvas, highlight.value, (middle, top + 102), 48, room, _MEDALS[1])
    write(canvas, highlight.text, (middle, top + 146), 30, room, _STOCK)
