"""As much of a session's log as one game needs, so that a long evening costs little more."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import msgspec

from referee.events import Call, Event, Tick
from session.storage.entries import (
    ERASED,
    CallEntry,
    CommandEntry,
    Log,
    SightingEntry,
    TickEntry,
    from_entry,
)

_UNREAD = Tick(0)  # keeps the place of another game's event


class Wanted(NamedTuple):
    """The game of this call, or else the game of this number, or else the last."""

    call: int | None = None
    game: int | None = None


class _Label(msgspec.Struct, frozen=True, gc=False):
    """Just enough of an entry to tell whether the rest is worth reading."""

    type: str
    id: int = 0
    game: int = 0
    call: int | None = None


_LABELS = msgspec.json.Decoder(list[_Label])
_BODIES = msgspec.json.Decoder(list[msgspec.Raw])
_ENTRY: msgspec.json.Decoder[SightingEntry | TickEntry | CommandEntry | CallEntry] = (
    msgspec.json.Decoder(SightingEntry | TickEntry | CommandEntry | CallEntry)
)


def excerpt(entries: str, wanted: Wanted) -> Log:
    """Of the other games it has only the commands, and a call that tells where each begins.

    ``entries`` is the whole log as a JSON array. Every event keeps its place and every call its
    id, so a correction can be added to the excerpt.
    """
    labels, bodies = _LABELS.decode(entries), _BODIES.decode(entries)
    calls = {each.id: n for n, each in enumerate(labels) if each.type == "call"}
    events = [n for n, each in enumerate(labels) if each.type not in ("call", "withdrawal")]
    games = {call: labels[n].game for call, n in calls.items()}
    withdrawn = {each.call for each in labels if each.type == "withdrawal" and each.call}
    withdrawn |= {call for call, game in games.items() if game == ERASED}
    one_of_each = {game: call for call, game in games.items() if call not in withdrawn}
    commands = {place: labels[n] for place, n in enumerate(events) if labels[n].type == "command"}

    game = max(one_of_each, default=0) if wanted.game is None else wanted.game
    game = games.get(wanted.call or 0, game)
    end = min((start for start in one_of_each if start > game), default=len(events) - 1)
    places = {*range(max(game, 0), end + 1), *commands, *range(len(events))[-1:]}
    named = {len(calls), *one_of_each.values(), *(each.call for each in commands.values())}
    kept = [n for call, n in calls.items() if games[call] == game or call in named]

    def read(number: int) -> Event | Call:
        return from_entry(_ENTRY.decode(bodies[number]))

    log = Log([_UNREAD] * len(events), withdrawn=withdrawn)
    log.calls = {call.id: call for call in map(read, kept) if isinstance(call, Call)}
    log.stood = _stood(log.calls, labels, events)
    for place in places:
        if not isinstance(event := read(events[place]), Call):
            log.events[place] = event
    return log


def _stood(calls: Iterable[int], labels: Sequence[_Label], events: list[int]) -> dict[int, range]:
    """``events`` are their numbers among the entries."""
    made = {each.id: n for n, each in reversed(list(enumerate(labels))) if each.type == "call"}
    gone = {each.call: n for n, each in enumerate(labels) if each.type == "withdrawal"}
    return {
        call: range(bisect(events, made[call]), bisect(events, gone.get(call, len(labels))))
        for call in calls
    }
