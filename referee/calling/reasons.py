"""Why a call was made, as values, and the one place where those become words."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum
from typing import TypeAlias, assert_never

from referee.cards import Card
from referee.events import Kind, Pile
from referee.rules.variants import Offence


class Plain(Enum):
    """Reasons that need no details."""

    STARTER = "Starts the pile"
    FROM_SIDE = "From a side pile"
    FROM_OWN = "From a draw pile"
    AFTER_STALL = "Turned up after a stall"
    RAN_OUT = "The side piles ran out"
    THEIR_WORD = "The players' word"
    ABANDONED = "Abandoned"
    COUNT_AGREES = "The count agrees"
    VOIDED = "The players say that the win does not stand"
    FLIP_OWED = "The other flip is down"
    LOST_TRACK = "The cards have stopped making sense, so nobody is accused and nobody wins"
    MIXED_DECK = "The same cards have come up twice, so two decks may be mixed. Play goes on"


class Doubt(Enum):
    """The likeliest way in which a card that seems not to fit may be no foul."""

    PICTURE_LOST = "the picture was lost just before"
    UNSEEN = "cards may have landed unseen"
    MISREAD = "a card was hard to read"
    FLIP = "it may be a flip"
    RACE = "it may have lost a race"
    NOT_LANDED = "it may not have been let go"
    GAME_OVER = "the game may be over"
    LOST_TRACK = "the game could not be followed"
    MANY_FOULS = "three fouls are lying there already"
    NO_JOKERS = "these rules have no jokers"


@dataclass(frozen=True)
class Landed:
    """``on`` is None for a card that was never seen."""

    card: Card
    on: Card | None
    run: int = 1
    ruled: Kind | None = None  # by the players
    doubt: Doubt | None = None
    offence: Offence | None = None


@dataclass(frozen=True)
class LostRace:
    margin: float | None  # seconds; None if the camera cannot time it


@dataclass(frozen=True)
class TakenBack:
    card: Card


@dataclass(frozen=True)
class Stuck:
    blocked: bool
    flips_left: int | None


@dataclass(frozen=True)
class WentOut:
    counted: bool  # every card was seen to go
    fouls: int
    covered: int  # of those fouls, by the player who made them
    result: Kind


@dataclass(frozen=True)
class NotOut:
    left: int | None  # None if the count allows that they are


@dataclass(frozen=True)
class RoundEnded:
    number: int
    played_out: bool
    blocked: bool


@dataclass(frozen=True)
class Took:
    pile: Pile
    seen: bool
    holdings: tuple[int, int]


Reason: TypeAlias = (
    Plain | Landed | LostRace | TakenBack | Stuck | WentOut | NotOut | RoundEnded | Took
)


def _count(number: int, noun: str) -> str:
    return f"{number or 'No'} {noun}{'' if number == 1 else 's'}"


def words(reason: Reason) -> str:
    match reason:
        case Plain():
            return reason.value
        case Landed():
            return _landed(reason)
        case LostRace(margin):
            return "Lost the race" + (f" by {margin:.2f} s" if margin else ": too close to time")
        case TakenBack(card):
            return f"{card.word.capitalize()} taken back"
        case Stuck(blocked, flips):
            text = "Stuck? No card can fit." if blocked else "Stuck?"
            return text if flips is None else f"{text} {_count(flips, 'flip')} left"
        case WentOut():
            return _went_out(reason)
        case NotOut(None):
            return "Not certain: the count cannot show it"
        case NotOut(left):
            return f"Not out yet: {_count(left or 0, 'card')} left by the count"
        case RoundEnded(number, played_out, blocked):
            stopped = "blocked, with nothing to flip" if blocked else "the piles were taken"
            return f"Round {number}: {'played out' if played_out else stopped}"
        case Took(pile, seen, (one, two)):
            verb = "Took" if seen else "Probably took"
            return f"{verb} the {pile} pile. Cards now: {one} to {two}"
        case _:
            assert_never(reason)


def _landed(reason: Landed) -> str:
    parts = [
        f"{reason.card.word.capitalize()} on {reason.on.word if reason.on else 'an unseen card'}"
    ]
    if reason.run > 1:
        parts.append(f"ending a run of {reason.run}")
    if reason.offence:
        parts.append(reason.offence.value)
    if reason.ruled:
        parts.append(f"{'allowed' if reason.ruled is Kind.PLAY else 'called'} by the players")
    if reason.doubt:
        parts.append(f"but {reason.doubt.value}")
    return ", ".join(parts)


def _went_out(reason: WentOut) -> str:
    text = "Played every card"
    if not reason.counted:
        text = "Laid the last card, though the count is not certain"
    if reason.covered and reason.result is not Kind.WIN:
        text += f", but covered {_count(reason.covered, 'foul')} of their own"
    elif reason.fouls:
        text += f", with {_count(reason.fouls, 'foul')} standing"
    return f"{text}, so the win does not count" if reason.result is Kind.NO_WIN else text
