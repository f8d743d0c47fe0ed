"""The kinds of bad input that the pages and the command line tell apart."""

from __future__ import annotations

from enum import StrEnum

from msgspec import Struct

from referee.errors import InputError


class NotFoundError(InputError):
    """No stored thing has that id."""


class UnwritableError(InputError):
    """The data folder cannot be written now. What it holds is unharmed."""


class BusyError(UnwritableError):
    """Another program is writing to the database."""


class DiskFullError(UnwritableError):
    """Deleting files would help."""


class Answer(StrEnum):
    END_GAME = "end_game"
    END_MATCH = "end_match"
    END_EVENING = "end_evening"
    SAME_PERSON = "same_person"
    TAKE_OVER = "take_over"
    REPLACE = "replace"
    RESTORE = "restore"
    QUIT_UNSAVED = "quit_unsaved"


class Choice(Struct, frozen=True):
    answer: Answer
    label: str


class QuestionError(InputError):
    """Nothing was changed, because something would be lost. Ask, and try again with an answer."""

    def __init__(self, question: str, *choices: Choice) -> None:
        super().__init__(question)
        self.choices = list(choices)
