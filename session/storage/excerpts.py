"""As much of a session's log as one game needs, so that a long evening costs little more."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from referee.events import Call, Tick
from session.storage.entries import (
    ERASED,
    CallEntry,
    CommandEntry,
    Entry,
    Log,
    WithdrawalEntry,
    from_entry,
)

_UNREAD = Tick(0)  # keeps the place of another game's event


class Wanted(NamedTuple):
    """The game of this call, or else the game of this number, or else the last."""

    call: int | None = None
    game: int | None = None


def excerpt(entries: Sequence[Entry], wanted: Wanted) -> Log:
    """Of the other games it has only what tells where they begin, and the commands.

    Every event keeps its place and every call its id, so a correction can be added to it.
    """
    calls = {each.id: each for each in entries if isinstance(each, CallEntry)}
    withdrawn = {each.call for each in entries if isinstance(each, WithdrawalEntry)}
    withdrawn |= {each.id for each in calls.values() if each.game == ERASED}
    events = [each for each in entries if not isinstance(each, CallEntry | WithdrawalEntry)]
    commands = {n: each for n, each in enumerate(events) if isinstance(each, CommandEntry)}
    one_of_each = {each.game: each.id for each in calls.values() if each.id not in withdrawn}

    game = max(one_of_each, default=0) if wanted.game is None else wanted.game
    game = calls[wanted.call].game if wanted.call in calls else game
    last = len(events) - 1
    end = min((start for start in one_of_each if start > game), default=last)

    log = Log([_UNREAD] * len(events), withdrawn=withdrawn)
    for place in {*range(max(game, 0), end + 1), *commands, *range(len(events))[-1:]}:
        if not isinstance(event := from_entry(events[place]), Call):
            log.events[place] = event
    named = {len(calls), *one_of_each.values(), *(each.call for each in commands.values())}
    kept = (from_entry(each) for each in calls.values() if each.game == game or each.id in named)
    log.calls = {call.id: call for call in kept if isinstance(call, Call)}
    return log
