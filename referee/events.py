"""The values that cross the referee's border. Times are seconds on the frames' own clock."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from referee.cards import Card

PLAYERS = (1, 2)


def opponent(player: int) -> int:
    return 3 - player


class Pile(StrEnum):
    LEFT = "left"
    RIGHT = "right"

    @property
    def other(self) -> Pile:
        return Pile.RIGHT if self is Pile.LEFT else Pile.LEFT


class View(StrEnum):
    """What a pile shows."""

    CARD = "card"
    COVERED = "covered"  # hidden, as by a hand
    CLEAR = "clear"  # in view again, unchanged
    EMPTY = "empty"
    BACK = "back"
    REACH = "reach"  # a hand is moving toward it; what it shows has not changed
    LOST = "lost"  # the whole picture is gone, frozen or too dark


class Origin(StrEnum):
    """Where a card was seen to come from."""

    UNKNOWN = "unknown"
    SIDE = "side"
    HAND = "hand"


@dataclass(frozen=True, slots=True)
class Sighting:
    """A change on one pile. For an ``EMPTY`` pile, ``player`` is whoever took it away."""

    time: float
    pile: Pile
    view: View
    card: Card | None = None
    player: int | None = None
    origin: Origin = Origin.UNKNOWN
    doubtful: bool = False  # the reading is weak, or the card has not been let go yet
    followed: bool = False  # watched all the way in, so no card can hide beneath it
    found: bool = False  # it already lay there when the picture began, or came back
    # It replaces the pile's card sighting of the same time, or its last; with CLEAR, retracts it.
    revises: bool = False
    seen_at: float | None = None  # the frame on which vision knew, if later than ``time``
    frame: float | None = None  # seconds between the camera's frames
    landed: float | None = None  # the chance that the card was let go on the pile
    read: float | None = None  # the chance that its rank is read right
    origins: tuple[float, float, float] | None = None  # chances: player 1, player 2, a side pile
    virtual: bool = False  # a computer opponent's card: on the screen, from a deck of its own

    @property
    def filmed(self) -> bool:
        return self.frame is not None

    @property
    def known_at(self) -> float:
        return self.time if self.seen_at is None else self.seen_at


@dataclass(frozen=True, slots=True)
class Tick:
    """Time has passed.

    A ``final`` tick ends the log: waiting calls settle and no prompt follows.
    """

    time: float
    final: bool = False


class Action(StrEnum):
    WRONG_CARD = "wrong_card"
    WRONG_PLAYER = "wrong_player"
    NO_FOUL = "no_foul"
    WAS_FOUL = "was_foul"
    WAS_FLIP = "was_flip"
    ADD_CARD = "add_card"
    REMOVE = "remove"
    UNDO = "undo"
    PAUSE = "pause"
    RESUME = "resume"
    SPEED = "speed"
    WINNER = "winner"
    VOID = "void"  # the player who went out does not win
    CARDS_LEFT = "cards_left"  # the loser has counted theirs
    ABANDON = "abandon"


@dataclass(frozen=True, slots=True)
class Command:
    """A person's word. ``call`` is the id of the call that it is about."""

    time: float
    action: Action
    call: int | None = None
    card: Card | None = None
    pile: Pile | None = None
    player: int | None = None
    count: int | None = None  # of the loser's cards
    last: bool = False  # an added card came after all the others of its call's game


Event: TypeAlias = Sighting | Tick | Command


def known_at(event: Event) -> float:
    return event.known_at if isinstance(event, Sighting) else event.time


def watched_until(event: Event) -> float:
    """A gap between frames shows only at its end, and the table was not seen to be quiet in it."""
    lost = isinstance(event, Sighting) and event.view is View.LOST
    return event.time if lost else known_at(event)


class Kind(StrEnum):
    FLIP = "flip"
    PLAY = "play"
    FOUL = "foul"
    LATE = "late"
    UNSURE = "unsure"
    TAKE_BACK = "take_back"
    STALL = "stall"
    RESHUFFLE = "reshuffle"
    WIN = "win"
    NO_WIN = "no_win"  # went out, but the house rules void a win with a standing foul
    DISPUTED = "disputed"  # went out after covering their own foul; the players are to decide
    ABANDON = "abandon"
    CLAIM = "claim"  # the answer to a shout of "Speed!" that won nothing new
    ROUND = "round"  # a round of Spit ended
    TOOK = "took"  # who took a pile after a round
    FLIP_OWED = "flip_owed"  # one player has flipped, and this one has not
    LOST_TRACK = "lost_track"  # the cards have stopped making sense
    MIXED_DECK = "mixed_deck"


LANDINGS = frozenset({Kind.FLIP, Kind.PLAY, Kind.FOUL, Kind.LATE, Kind.UNSURE})
PROMPTS = frozenset({Kind.STALL, Kind.FLIP_OWED})
RESULTS = frozenset({Kind.WIN, Kind.NO_WIN, Kind.DISPUTED, Kind.ABANDON})


@dataclass(frozen=True, slots=True)
class Tally:
    """The top cards, left then right, and the range of cards that each player has left."""

    tops: tuple[Card | None, Card | None]
    most: tuple[int, int]
    fewest: tuple[int, int]
    known: bool = True  # False if any number of cards may have been played unseen
    after_gap: bool = False  # cards may have come unseen since the call before

    def top(self, pile: Pile) -> Card | None:
        return self.tops[pile is Pile.RIGHT]

    def exactly(self, player: int) -> int | None:
        """The player's cards left, unless that is in doubt."""
        most = self.most[player - 1]
        return most if self.known and most == self.fewest[player - 1] else None


@dataclass(frozen=True, slots=True)
class Call:
    """One ruling. ``game`` and ``cause`` are places in the log of events."""

    kind: Kind
    time: float
    reason: str
    game: int
    cause: int
    pile: Pile | None = None
    card: Card | None = None
    player: int | None = None
    margin: float | None = None  # seconds by which a race was lost
    holdings: tuple[int, int] | None = None  # the players' cards as a deal begins, if known
    called_at: float = 0.0
    id: int = 0
    tally: Tally | None = None  # the table just after it; calls stored by format 2 have none

    @property
    def identity(self) -> tuple[object, ...]:
        """What was ruled, leaving out its wording, its tally and when it was said."""
        subject = (self.pile, self.card, self.player, self.holdings)
        return (self.kind, self.time, self.game, self.cause, *subject)


@dataclass(frozen=True, slots=True)
class Change:
    """A call made, or an earlier one withdrawn."""

    call: Call
    withdrawn: bool = False
