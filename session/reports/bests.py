"""The personal bests that were set in one game."""

from __future__ import annotations

from msgspec import Struct

from session.opponent.opponents import PERSON
from session.reports.shown import clock
from session.storage.challenges import computer_record
from session.storage.database import Database
from session.storage.matches import seated
from session.storage.records import new_bests

_WORDS = {
    "cards_a_minute": "fastest game yet: {:g} cards a minute",
    "best_reaction": "quickest reaction yet: {:.2f} s",
    "longest_run": "longest run yet: {} cards",
}


class Best(Struct, frozen=True):
    seat: int
    text: str


def personal_bests(db: Database, game: int, names: tuple[str, str]) -> list[Best]:
    bests = [
        Best(new.seat, f"{names[new.seat - 1]}’s {_WORDS[new.figure].format(new.value)}")
        for new in new_bests(db, game)
    ]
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
