"""A call in the players' words, and the fixes that make sense for it."""

from __future__ import annotations

from collections.abc import Sequence

from referee.corrections import is_starter
from referee.events import LANDINGS, RESULTS, Action, Call, Kind
from session.names import seat_name

TITLES = {
    Kind.FLIP: "Flip",
    Kind.PLAY: "Play",
    Kind.FOUL: "Foul",
    Kind.LATE: "Too late",
    Kind.UNSURE: "Not sure",
    Kind.TAKE_BACK: "Taken back",
    Kind.STALL: "Stuck?",
    Kind.RESHUFFLE: "Reshuffle",
    Kind.WIN: "Win",
    Kind.NO_WIN: "No win",
    Kind.ABANDON: "Abandoned",
    Kind.CLAIM: "Speed!",
    Kind.ROUND: "Round over",
    Kind.TOOK: "Pile taken",
    Kind.DISPUTED: "Went out",
    Kind.FLIP_OWED: "Your flip",
    Kind.LOST_TRACK: "I can’t follow this game",
    Kind.MIXED_DECK: "Check the deck",
}
_MISFIT = (Action.NO_FOUL, Action.WRONG_CARD, Action.WRONG_PLAYER, Action.WAS_FLIP)
_FIXES = {
    Kind.PLAY: (Action.WRONG_PLAYER, Action.WRONG_CARD, Action.WAS_FLIP, Action.WAS_FOUL),
    Kind.FLIP: (Action.WRONG_CARD, Action.WRONG_PLAYER, Action.WAS_FOUL),
    Kind.FOUL: _MISFIT,
    Kind.LATE: (*_MISFIT, Action.WAS_FOUL),
    Kind.UNSURE: (Action.NO_FOUL, Action.WAS_FOUL, *_MISFIT[1:]),
    Kind.WIN: (Action.WRONG_PLAYER,),
    Kind.TOOK: (Action.WRONG_PLAYER,),
}


def headline(kind: Kind, player: int | None, names: Sequence[str | None]) -> str:
    if player is None:
        return TITLES[kind]
    name = seat_name(names, player)
    return f"{name} wins" if kind is Kind.WIN else f"{TITLES[kind]}: {name}"


def detail(kind: Kind, reason: str) -> str:
    """The reason, less what the title has said already."""
    return reason.removeprefix(TITLES[kind]).lstrip(" .:")


def fixes(call: Call) -> list[Action]:
    """The likeliest first."""
    kind, changes = call.kind, _FIXES.get(call.kind, ())
    if is_starter(call):
        changes = (Action.WRONG_CARD, Action.WRONG_PLAYER) if call.player else (Action.WRONG_CARD,)
    missed = [Action.ADD_CARD] if kind in LANDINGS | RESULTS else []
    return [*changes, *missed, *([] if kind is Kind.TOOK else [Action.REMOVE])]


def counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'' if count == 1 else 's'}"
