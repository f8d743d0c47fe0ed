"""The log's entries as they are stored and exported, and a whole log read back."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from functools import lru_cache
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct, structs

from referee.cards import Card
from referee.events import (
    Action,
    Call,
    Change,
    Command,
    Event,
    Kind,
    Origin,
    Pile,
    Sighting,
    Tally,
    Tick,
    View,
)
from referee.referee import Referee
from referee.rules import Rules

ERASED = -1  # the ``game`` of the withdrawn stub that keeps a deleted call's id in use

Seconds = Annotated[float, Meta(gt=-1e9, lt=1e9)]  # no session's clock runs this far
Number = Annotated[int, Meta(ge=ERASED, lt=10**9)]
Count = Annotated[int, Meta(ge=0, lt=1000)]  # of cards
Chance = Annotated[float, Meta(ge=0, le=1)]
Player = Literal[1, 2]

_card = lru_cache(Card.parse)  # a log spells the same few cards thousands of times


class _Entry(Struct, frozen=True, tag_field="type", omit_defaults=True, forbid_unknown_fields=True):
    """Each kind has the fields of the referee's class of that name, with a card as its spelling."""


class SightingEntry(_Entry, frozen=True, tag="sighting"):
    time: Seconds
    pile: Pile
    view: View
    card: str | None = None
    player: Player | None = None
    origin: Origin = Origin.UNKNOWN
    doubtful: bool = False
    followed: bool = False
    found: bool = False
    revises: bool = False
    seen_at: Seconds | None = None
    frame: Seconds | None = None
    landed: Chance | None = None
    read: Chance | None = None
    origins: tuple[Chance, Chance, Chance] | None = None
    virtual: bool = False


class TickEntry(_Entry, frozen=True, tag="tick"):
    time: Seconds
    final: bool = False


class CommandEntry(_Entry, frozen=True, tag="command"):
    time: Seconds
    action: Action
    call: Number | None = None
    card: str | None = None
    pile: Pile | None = None
    player: Player | None = None
    count: Count | None = None
    last: bool = False


class TallyEntry(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    tops: tuple[str | None, str | None]
    most: tuple[Count, Count]
    fewest: tuple[Count, Count]
    known: bool = True
    after_gap: bool = False

    @classmethod
    def of(cls, tally: Tally) -> TallyEntry:
        left, right = (str(top) if top else None for top in tally.tops)
        return cls((left, right), tally.most, tally.fewest, tally.known, tally.after_gap)

    def tally(self) -> Tally:
        left, right = (None if top is None else _card(top) for top in self.tops)
        return Tally((left, right), self.most, self.fewest, self.known, self.after_gap)


class CallEntry(_Entry, frozen=True, tag="call"):
    """A call is entered again, under the same id, when its tally changes or it gains its player."""

    kind: Kind
    time: Seconds
    reason: str
    game: Number
    cause: Number
    pile: Pile | None = None
    card: str | None = None
    player: Player | None = None
    margin: Seconds | None = None
    holdings: tuple[Number, Number] | None = None
    called_at: Seconds = 0.0
    id: Number = 0
    tally: TallyEntry | None = None


class WithdrawalEntry(_Entry, frozen=True, tag="withdrawal"):
    call: Number


Entry: TypeAlias = SightingEntry | TickEntry | CommandEntry | CallEntry | WithdrawalEntry

_ENTRY_OF: dict[type, type[Entry]] = {
    Sighting: SightingEntry,
    Tick: TickEntry,
    Command: CommandEntry,
    Call: CallEntry,
}
_VALUE_OF = {entry: value for value, entry in _ENTRY_OF.items()}


def to_entry(item: Event | Change) -> Entry:
    if isinstance(item, Change) and item.withdrawn:
        return WithdrawalEntry(item.call.id)
    value = item.call if isinstance(item, Change) else item
    content = {each.name: getattr(value, each.name) for each in fields(value)}
    if content.get("card"):
        content["card"] = str(content["card"])
    if content.get("tally"):
        content["tally"] = TallyEntry.of(content["tally"])
    return _ENTRY_OF[type(value)](**content)


def from_entry(entry: SightingEntry | TickEntry | CommandEntry | CallEntry) -> Event | Call:
    """Raises ValueError for a card that is none."""
    content = structs.asdict(entry)
    if content.get("card") is not None:
        content["card"] = _card(content["card"])
    if content.get("tally"):
        content["tally"] = content["tally"].tally()
    value: Event | Call = _VALUE_OF[type(entry)](**content)
    return value


@dataclass
class Log:
    """A session's entries, sorted by what they are. ``stood`` is as for ``Referee.restore``."""

    events: list[Event] = field(default_factory=list)
    calls: dict[int, Call] = field(default_factory=dict)
    withdrawn: set[int] = field(default_factory=set)
    stood: dict[int, range] = field(default_factory=dict)

    @classmethod
    def read(cls, entries: Iterable[Entry]) -> Log:
        """Raises ValueError at the first entry that is out of place."""
        log, made, gone = cls(), dict[int, int](), dict[int, int]()
        for entry in entries:
            if isinstance(entry, WithdrawalEntry):
                log.withdrawn.add(entry.call)
                gone[entry.call] = len(log.events)
            elif not isinstance(value := from_entry(entry), Call):
                log.events.append(value)
            elif 0 < value.id <= len(log.calls) + 1 and 0 <= value.cause < len(log.events):
                log.calls[value.id] = value
                made.setdefault(value.id, len(log.events))
                if value.game == ERASED:
                    log.withdrawn.add(value.id)
            else:
                raise ValueError(f"call {value.id} is out of order")
        log.stood = {call: range(made[call], gone.get(call, len(log.events))) for call in made}
        return log

    def made(self) -> list[Call]:
        """Every call in the order made, less those of deleted games."""
        return [call for call in self.calls.values() if call.game != ERASED]

    def standing(self) -> list[Call]:
        return [call for call in self.made() if call.id not in self.withdrawn]

    def referee(self, rules: Rules) -> Referee:
        return Referee.restore(rules, self.events, self.calls.values(), self.withdrawn, self.stood)
