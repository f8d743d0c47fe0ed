"""The results of games and evenings, for a spreadsheet."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Sequence
from datetime import datetime

from session.reports.evenings import EveningReport
from session.storage.history import GameLine

_GAME = ("winner", "result", "points", "rounds", "seconds", "rules", "kind", "starred", "match")
_STANDING = ("place", "name", "points", "won", "lost", "byes")
_FORMULA_STARTS = tuple("=+-@\t\r＝＋－＠")


def results_csv(games: Iterable[GameLine]) -> str:
    rows = (
        (_local(game.started), game.session, *game.players, *_cells(game, _GAME)) for game in games
    )
    return _table(("started", "session", "player_1", "player_2", *_GAME), rows)


def standings_csv(evening: EveningReport) -> str:
    occasion = _local(evening.started), evening.form.value
    rows = ((*_cells(row, _STANDING), *occasion) for row in evening.standings)
    return _table((*_STANDING, "started", "form"), rows)


def _cells(value: object, columns: Sequence[str]) -> list[object]:
    return [getattr(value, column) for column in columns]


def _local(moment: str) -> str:
    """As the clock on the wall showed it, with its offset from UTC."""
    return datetime.fromisoformat(moment).astimezone().isoformat(timespec="seconds")


def _table(headings: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(headings)
    writer.writerows(map(_as_text, row) for row in rows)
    return text.getvalue()


def _as_text(cell: object) -> object:
    """A leading apostrophe keeps a spreadsheet from running a name as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
