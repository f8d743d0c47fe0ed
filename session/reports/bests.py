"""The personal bests that were set in one game."""

from __future__ import annotations

from msgspec import Struct

from session.opponent.opponents import PERSON
from session.reports.shown import clock
from session.storage.challenges import computer_record
from session.storage.matches import seated
from session.storage.store import Database

# For each figure: the aggregate that finds the best, and the words for a new one.
_FIGURES = {
    "cards_a_minute": ("max", "fastest game yet: {:g} cards a minute"),
    "best_reaction": ("min", "quickest reaction yet: {:.2f} s"),
    "longest_run": ("max", "longest run yet: {} cards"),
}


class Best(Struct, frozen=True):
    seat: int
    text: str


def personal_bests(db: Database, game: int, names: tuple[str, str]) -> list[Best]:
    """A player's first game sets no best, since there was nothing to beat."""
    earlier = ", ".join(f"{pick}({figure}) AS {figure}" for figure, (pick, _) in _FIGURES.items())
    bests = []
    for own in db.execute("SELECT * FROM seats WHERE game = ? AND counted = 1", (game,)).fetchall():
        before = db.execute(
            f"""SELECT {earlier} FROM seats
                WHERE player = ? AND counted = 1 AND (started, game) < (?, ?)""",
            (own["player"], own["started"], game),
        ).fetchone()
        for figure, (pick, words) in _FIGURES.items():
            new, old = own[figure], before[figure]
            if new is not None and old is not None and (new > old if pick == "max" else new < old):
                bests.append(Best(own["seat"], f"{names[own['seat'] - 1]}’s {words.format(new)}"))
    return bests + _against_the_computer(db, game, names[PERSON - 1])


def _against_the_computer(db: Database, game: int, name: str) -> list[Best]:
    person = seated(db, game)[PERSON - 1]
    before, after = (computer_record(db, person, up_to) for up_to in (game - 1, game))
    texts = []
    if after.best_level != before.best_level:
        texts.append(f"{name} has beaten level {after.best_level}")
    if before.best_time and after.best_time and after.best_time < before.best_time:
        texts.append(f"{name}’s quickest win over the computer yet: {clock(after.best_time)}")
    return [Best(PERSON, text) for text in texts]
