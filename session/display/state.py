"""The state of live play, as ``GET /api/state`` gives it."""

from __future__ import annotations

from enum import StrEnum

from msgspec import Struct

from referee.events import Kind, Pile, View
from referee.rules import Rules
from referee.state import Phase
from session.display.computer_state import ComputerState
from session.reports.evenings import EveningReport
from session.reports.shown import CallReport, SummaryReport
from session.storage.history import MatchLine
from session.storage.settings import Recording, Voice
from session.table.resuming import Offer
from vision.health import Loss
from vision.reading.letters import Letters
from vision.state import Point


class Notice(Struct, frozen=True):
    code: str
    text: str


class PlayerState(Struct, frozen=True):
    """``cards_left`` is the most that they can hold. ``place`` is where they sit in the picture."""

    seat: int
    name: str
    dealt: int
    cards_left: int
    fewest_left: int
    place: Point | None
    computer: bool


class PileReport(Struct, frozen=True):
    card: str | None
    view: View
    in_view: bool
    outline: tuple[Point, ...] | None
    centre: Point | None


class GameReport(Struct, frozen=True):
    number: int
    started: float
    ended: float | None
    counts_known: bool
    flips_left: int | None
    round: int | None
    holdings: tuple[int, int] | None
    summary: SummaryReport | None


class SourceState(Struct, frozen=True):
    name: str
    kind: str
    simulated: bool
    ended: bool
    size: tuple[int, int] | None
    frame_rate: float
    frames: int
    dropped: int
    mirrored: bool
    lost: Loss | None


class PhotoFinishState(Struct, frozen=True):
    call: int
    times: list[float]


class Question(StrEnum):
    """What only the players can settle."""

    WHO_WON = "who_won"
    WIN_STANDS = "win_stands"
    CARDS_LEFT = "cards_left"


class Banner(Struct, frozen=True):
    """``tone`` is the kind of its ``call``, or idle, asking or lost. ``count`` is to a flip."""

    tone: str
    title: str
    line: str
    call: int | None = None
    count: str | None = None
    question: Question | None = None


class Phrase(Struct, frozen=True):
    """``audio`` is its recording, or for a name the stand-in. ``at`` is seconds into the cue."""

    text: str
    audio: str
    is_name: bool = False
    at: float | None = None


class Cue(Struct, frozen=True):
    """Something to say, once for each ``key``, after the tune of that kind of call."""

    key: str
    tune: Kind
    phrases: list[Phrase]


class LiveState(Struct, frozen=True, kw_only=True):
    version: int = 0
    session: str | None
    game_id: int | None
    time: float
    phase: Phase
    players: list[PlayerState]
    piles: dict[Pile, PileReport]
    calls: list[CallReport]
    last_call: int | None
    winner: int | None
    game: GameReport | None
    match: MatchLine | None
    rules: Rules
    next_rules: Rules | None
    computer: ComputerState | None
    source: SourceState | None
    looking: bool
    voice: Voice
    letters: Letters | None  # on the court cards, if a person has said
    letters_seen: Letters | None  # as last worked out
    recording: Recording
    advice: list[Notice]
    poor_picture: bool  # calls are still made, but cannot be trusted until the advice is taken
    alerts: list[Notice]
    photo_finish: PhotoFinishState | None
    resume: Offer | None
    evening: EveningReport | None = None
    banner: Banner = Banner("idle", "", "")
    cue: Cue | None = None

    @property
    def in_game(self) -> bool:
        watching = self.source is not None and not self.source.ended
        return watching and self.game is not None and self.game.ended is None
