"""Turns the log, with its revisions and corrections, into what should have been seen."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from referee.errors import InputError
from referee.events import (
    LANDINGS,
    PLAYERS,
    RESULTS,
    Action,
    Call,
    Command,
    Event,
    Kind,
    Origin,
    Pile,
    Sighting,
    View,
)

CORRECTIONS = frozenset(
    {Action.WRONG_CARD, Action.WRONG_PLAYER, Action.NO_FOUL, Action.WAS_FLIP, Action.REMOVE}
)
_JUST_BEFORE = 0.01  # seconds between an added card and the call that it goes before
_CORRECTABLE = {
    Action.WRONG_CARD: LANDINGS,
    Action.WRONG_PLAYER: LANDINGS | {Kind.WIN, Kind.TOOK},
    Action.NO_FOUL: LANDINGS - {Kind.FLIP, Kind.PLAY},
    Action.WAS_FLIP: LANDINGS - {Kind.FLIP},
    Action.REMOVE: frozenset(Kind) - {Kind.TOOK},
}


@dataclass
class Amendments:
    """Every change to the log in force, keyed by place in the log."""

    sightings: dict[int, Sighting] = field(default_factory=dict)
    allowed: set[int] = field(default_factory=set)
    added: dict[int, list[tuple[int, Sighting]]] = field(default_factory=lambda: defaultdict(list))
    struck: set[tuple[Kind, int]] = field(default_factory=set)
    takers: dict[int, int] = field(default_factory=dict)
    undone: set[int] = field(default_factory=set)


def standing_commands(events: Sequence[Event]) -> list[tuple[int, Command]]:
    """The commands that an undo could take back, oldest first, with their places."""
    standing: list[tuple[int, Command]] = []
    for place, event in enumerate(events):
        if isinstance(event, Command) and event.action is Action.UNDO:
            del standing[-1:]
        elif isinstance(event, Command) and event.action not in (Action.PAUSE, Action.RESUME):
            standing.append((place, event))
    return standing


def check(command: Command, target: Call | None) -> None:
    """Raise InputError unless the command has what its action needs."""
    action = command.action
    if action in _CORRECTABLE and target is None:
        raise InputError("Choose the call to correct.")
    if target and target.kind not in _CORRECTABLE.get(action, Kind):
        raise InputError(f"{action} does not apply to a {target.kind} call.")
    if action in (Action.WRONG_CARD, Action.ADD_CARD) and command.card is None:
        raise InputError("Say which card it was.")
    if action is Action.ADD_CARD and command.pile is None:
        raise InputError("Say which pile the card went on.")
    needs_player = action in (Action.WRONG_PLAYER, Action.SPEED, Action.WINNER)
    if command.player not in (PLAYERS if needs_player else (*PLAYERS, None)):
        raise InputError("Say which player: 1 or 2.")


def amend(events: Sequence[Event], calls: Mapping[int, Call]) -> Amendments:
    """Apply vision's revisions, then people's corrections, which have the last word."""
    amendments = Amendments()
    _revise(events, amendments)
    standing = dict(standing_commands(events))
    amendments.undone = {
        place
        for place, event in enumerate(events)
        if isinstance(event, Command)
        and event.action not in (Action.PAUSE, Action.RESUME)
        and place not in standing
    }
    additions: dict[int, int] = {}
    for place, command in standing.items():
        target = calls.get(command.call or 0)
        if command.action is Action.ADD_CARD and command.pile:
            time = round(target.time - _JUST_BEFORE, 3) if target else command.time
            origin = Origin.HAND if command.player else Origin.SIDE
            amendments.sightings[place] = Sighting(
                time, command.pile, View.CARD, command.card, command.player, origin
            )
            additions[place] = additions.get(target.cause, target.cause) if target else place
        elif target and command.action in CORRECTIONS:
            _correct(events, amendments, command, target)
    for place, before in additions.items():
        amendments.added[before].append((place, amendments.sightings[place]))
    for cards in amendments.added.values():
        cards.sort(key=lambda card: card[1].time)
    return amendments


def _revise(events: Sequence[Event], amendments: Amendments) -> None:
    shown: dict[Pile, list[int]] = {pile: [] for pile in Pile}
    for place, event in enumerate(events):
        if not isinstance(event, Sighting):
            continue
        if not event.revises and event.card:
            shown[event.pile].append(place)
        elif event.revises and shown[event.pile]:
            first = shown[event.pile][-1]
            old = amendments.sightings.get(first, events[first])
            assert isinstance(old, Sighting)
            if event.card is None:
                amendments.sightings[first] = Sighting(
                    old.time, old.pile, View.COVERED, seen_at=old.seen_at
                )
                amendments.sightings[place] = replace(event, revises=False)
                shown[event.pile].pop()
            elif event.card != old.card:
                amendments.sightings[first] = replace(old, card=event.card, doubtful=True)


def _correct(
    events: Sequence[Event], amendments: Amendments, command: Command, target: Call
) -> None:
    cause, action = target.cause, command.action
    old = amendments.sightings.get(cause, events[cause])
    if target.kind is Kind.TOOK and command.player:
        amendments.takers[cause] = command.player
    elif target.kind not in LANDINGS | {Kind.TAKE_BACK} or not isinstance(old, Sighting):
        if action is Action.REMOVE:
            amendments.struck.add((target.kind, cause))
            if target.kind in RESULTS and isinstance(old, Command):
                amendments.undone.add(cause)
    elif action is Action.REMOVE:
        amendments.sightings[cause] = Sighting(old.time, old.pile, View.CLEAR, seen_at=old.seen_at)
    elif action is Action.WRONG_CARD:
        amendments.sightings[cause] = replace(old, card=command.card, doubtful=False)
    elif action is Action.WRONG_PLAYER:
        amendments.sightings[cause] = replace(old, player=command.player, origin=Origin.HAND)
    elif action is Action.WAS_FLIP:
        amendments.sightings[cause] = replace(old, player=None, origin=Origin.SIDE)
        amendments.allowed.discard(cause)
    else:
        amendments.allowed.add(cause)
