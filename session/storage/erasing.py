"""Taking a game out of a log, and putting it back from another copy. No other number changes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from referee.events import Action, Command, Event, Kind, Sighting, known_at
from session.storage.entries import ERASED, CallEntry, Entry, Log, TickEntry, WithdrawalEntry

_Step = list[Entry]  # an event, and the calls and withdrawals that it led to


@dataclass(frozen=True)
class Merged:
    """``agreed`` is how many events the two copies share before they go their own ways."""

    entries: list[Entry]
    agreed: int


def span_of(log: Log, game: int) -> range:
    """The places in the log from a game's first card to the next game's."""
    later = (call.game for call in log.standing() if call.game > game)
    return range(game, min(later, default=len(log.events)))


def erased(entries: Sequence[Entry], span: range) -> Iterator[Entry]:
    """Entry for entry: the span's cards and commands become ticks, and its calls become stubs."""
    log = Log.read(entries)
    events = enumerate(log.events)
    for entry in entries:
        if isinstance(entry, CallEntry) and entry.game in span:
            yield CallEntry(Kind.ABANDON, entry.time, "", ERASED, entry.cause, id=entry.id)
        elif isinstance(entry, CallEntry | WithdrawalEntry):
            yield entry
        else:
            place, event = next(events)
            yield TickEntry(known_at(event)) if _belongs(event, place, log, span) else entry


def merged(ours: Sequence[Entry], theirs: Sequence[Entry]) -> Merged:
    """Our copy of a log, with what we have erased or have not got yet taken from theirs."""
    steps, agreed = _steps(ours), 0
    for own, other in zip_longest(list(steps), _steps(theirs)):
        step = other if own is None else other and _merged_step(own, other)
        if not step:
            break
        steps[agreed : agreed + 1] = [step]
        agreed += 1
    return Merged([entry for step in steps for entry in step], agreed)


def _belongs(event: Event, place: int, log: Log, span: range) -> bool:
    """The clearing of the piles stays, and so do pauses: the next game rests on them."""
    if isinstance(event, Command) and event.call in log.calls:
        return log.calls[event.call].game in span
    if isinstance(event, Command):
        return place in span and event.action not in (Action.PAUSE, Action.RESUME)
    return place in span and isinstance(event, Sighting) and bool(event.card or event.revises)


def _steps(entries: Sequence[Entry]) -> list[_Step]:
    steps: list[_Step] = []
    for entry in entries:
        if not steps or not isinstance(entry, CallEntry | WithdrawalEntry):
            steps.append([])
        steps[-1].append(entry)
    return steps


def _merged_step(own: _Step, other: _Step) -> _Step | None:
    """None if the two differ by more than erasing."""
    # Format 2 followed each stub with a withdrawal, which the whole step does not have.
    own, other = (
        [entry for entry in step if not isinstance(entry, WithdrawalEntry) or entry in twin]
        for step, twin in ((own, other), (other, own))
    )
    if len(own) != len(other):
        return None
    step = []
    for mine, theirs in zip(own, other, strict=True):
        if mine == theirs or _stands_in_for(theirs, mine):
            step.append(mine)
        elif _stands_in_for(mine, theirs):
            step.append(theirs)
        else:
            return None
    return step


def _stands_in_for(stub: Entry, whole: Entry) -> bool:
    if isinstance(whole, CallEntry):
        return isinstance(stub, CallEntry) and (stub.game, stub.id) == (ERASED, whole.id)
    if isinstance(whole, WithdrawalEntry):
        return False
    seen_at = getattr(whole, "seen_at", None)
    return stub == TickEntry(whole.time if seen_at is None else seen_at)
