"""What the pipeline is told to do."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from referee.rules import Rules
from session.opponent.opponents import Opponent
from session.opponent.skills import Skill
from session.storage.matches import Lineup
from session.storage.sessions import SessionKind
from session.storage.settings import PilePlaces, Settings
from vision.reading.letters import Letters


@dataclass(frozen=True)
class ComputerSeat:
    """``skill`` is asked at each deal."""

    opponent: Opponent
    skill: Callable[[], Skill]
    seed: int | None


@dataclass(frozen=True)
class Brief:
    """How the next game is to be judged and kept."""

    rules: Rules
    lineup: Lineup
    kind: SessionKind | None  # None while the source is only looked at, and nothing is kept
    settings: Settings  # for the recording
    piles: PilePlaces | None = None  # where a person has pointed them out
    computer: ComputerSeat | None = None
    letters: Letters | None = None  # on the court cards; None has them worked out
    expected_letters: Letters | None = None  # until they are
