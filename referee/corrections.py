"""People's corrections, and what they say of each card. A correction is certain and final."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from referee.agreement import Agreement
from referee.calling.reasons import Plain
from referee.errors import InputError
from referee.events import (
    LANDINGS,
    PLAYERS,
    RESULTS,
    Action,
    Call,
    Command,
    Kind,
    Origin,
    Sighting,
    View,
)
from referee.inference.evidence import Testimony

_JUST_BEFORE = 0.01  # seconds between an added card and the call that it goes before
_CORRECTABLE = {
    Action.WRONG_CARD: LANDINGS,
    Action.WRONG_PLAYER: LANDINGS | {Kind.WIN, Kind.TOOK},
    Action.NO_FOUL: LANDINGS - {Kind.FLIP, Kind.PLAY},
    Action.WAS_FOUL: LANDINGS - {Kind.FOUL},
    Action.WAS_FLIP: LANDINGS - {Kind.FLIP},
    Action.REMOVE: frozenset(Kind) - {Kind.TOOK},
}
_VERDICTS = (Action.WINNER, Action.VOID, Action.ABANDON)
_ON_CARDS = LANDINGS | {Kind.TAKE_BACK}


class Amended(NamedTuple):
    """A sighting, with what people have said of it."""

    sighting: Sighting
    told: Testimony = Testimony()


@dataclass(frozen=True)
class Correction:
    """A command that stands. ``standing`` is the game's calls when it was given."""

    place: int
    command: Command
    target: Call | None
    standing: Sequence[Call] = ()

    @property
    def is_verdict(self) -> bool:
        action, about_a_win = self.command.action, self.target and self.target.kind is Kind.WIN
        return action in _VERDICTS or (action is Action.WRONG_PLAYER and bool(about_a_win))

    @property
    def is_about_the_game(self) -> bool:
        """Whether it is simply obeyed when its turn comes, and changes no card."""
        return self.is_verdict or self.command.action in (Action.SPEED, Action.CARDS_LEFT)

    @property
    def about(self) -> int:
        """A place in the log within the game that it is about."""
        return self.target.game if self.target else self.place

    @property
    def loser_of_a_card(self) -> int | None:
        """The player from whose count it takes a card."""
        taken = self._gives_a_card or self.command.action in (Action.REMOVE, Action.WAS_FLIP)
        return self._landing.player if taken and self._landing else None

    @property
    def gainer_of_a_card(self) -> int | None:
        """The player to whose count it adds one."""
        gained = self._gives_a_card or self.command.action is Action.ADD_CARD
        return self.command.player if gained else None

    @property
    def _landing(self) -> Call | None:
        """Its target, if that is a call on a card."""
        return self.target if self.target and self.target.kind in LANDINGS else None

    @property
    def _gives_a_card(self) -> bool:
        if self._landing is None or self.command.action is not Action.WRONG_PLAYER:
            return False
        return self.command.player != self._landing.player


def is_starter(call: Call) -> bool:
    return call.reason == Plain.STARTER.value


def check(command: Command, target: Call | None) -> None:
    """Raise InputError unless the command has what its action needs."""
    action = command.action
    if action in _CORRECTABLE and target is None:
        raise InputError("Choose the call to correct.")
    if target and target.kind not in _CORRECTABLE.get(action, Kind):
        raise InputError(f"{action} does not apply to a {target.kind} call.")
    if action is Action.WAS_FOUL and target and is_starter(target):
        raise InputError("That card starts its pile, so it cannot be a foul.")
    if action in (Action.WRONG_CARD, Action.ADD_CARD) and command.card is None:
        raise InputError("Say which card it was.")
    if action is Action.ADD_CARD and command.pile is None:
        raise InputError("Say which pile the card went on.")
    needs_player = action in (Action.WRONG_PLAYER, Action.SPEED, Action.WINNER)
    if command.player not in (PLAYERS if needs_player else (*PLAYERS, None)):
        raise InputError("Say which player: 1 or 2.")


class Amendments:
    """What one game's corrections, oldest first, add up to."""

    def __init__(self, corrections: Iterable[Correction] = ()) -> None:
        self.commands: dict[int, Command] = {}  # by place: those that are about the game
        self.struck: set[tuple[Kind, int]] = set()  # removed calls that are about no card
        self._agreement = Agreement()
        self._on_card: dict[int, list[Correction]] = defaultdict(list)
        self._added: dict[int, Sighting] = {}  # by the place of the command
        self._goes_before: dict[int, int] = {}  # likewise: the place at which it is laid
        for correction in corrections:
            self._file(correction)

    def added_before(self, place: int) -> list[tuple[int, Amended]]:
        causes = (cause for cause, before in self._goes_before.items() if before == place)
        cards = ((cause, self.amended(cause, self._added[cause])) for cause in causes)
        kept = [(cause, card) for cause, card in cards if not card.told.removed]
        return sorted(kept, key=lambda each: each[1].sighting.time)

    def amended(self, place: int, sighting: Sighting) -> Amended:
        told = self._agreement.on(place, sighting)
        amended = Amended(sighting, _added_card(told, sighting) if place in self._added else told)
        for correction in self._on_card.get(place, ()):
            amended = _corrected(amended, correction)
        return amended

    def _file(self, correction: Correction) -> None:
        command, target = correction.command, correction.target
        if correction.is_about_the_game:
            self.commands[correction.place] = command
            return
        self._agreement.take(correction.place, command, target, correction.standing)
        self._agreement.move_a_card(correction.loser_of_a_card, correction.gainer_of_a_card)
        if command.action is Action.ADD_CARD:
            self._add(correction)
        elif target:
            self._on_card[target.cause].append(correction)
            if command.action is Action.REMOVE and target.kind not in _ON_CARDS:
                self.struck.add((target.kind, target.cause))
            if command.action is Action.REMOVE and target.kind in RESULTS:
                self.commands.pop(target.cause, None)

    def _add(self, correction: Correction) -> None:
        command, target, place = correction.command, correction.target, correction.place
        time, self._goes_before[place] = command.time, place
        if target and target.kind in _ON_CARDS and not command.last:
            time = round(target.time - _JUST_BEFORE, 3)
            self._goes_before[place] = self._goes_before.get(target.cause, target.cause)
        assert command.pile, "check() asks for it"
        origin = Origin.HAND if command.player else Origin.SIDE
        card = Sighting(time, command.pile, View.CARD, command.card, command.player, origin)
        self._added[place] = card


def _added_card(told: Testimony, sighting: Sighting) -> Testimony:
    kind, ruled = (Kind.PLAY, Kind.PLAY) if sighting.player else (Kind.FLIP, None)
    return Testimony(True, True, kind, sighting.player, ruled, added=True, short=told.short)


def _corrected(amended: Amended, correction: Correction) -> Amended:
    (sighting, told), command = amended, correction.command
    kind = correction.target and correction.target.kind
    if kind is Kind.TOOK:
        return Amended(sighting, replace(told, taker=command.player))
    if kind not in _ON_CARDS:
        ended = kind in (*RESULTS, Kind.ROUND) and command.action is Action.REMOVE
        return Amended(sighting, replace(told, not_last=told.not_last or ended))
    told = replace(told, corrected=True, in_game=True, excused=False, unlanded=False)
    match command.action:
        case Action.REMOVE:
            told = replace(told, removed=True)
        case Action.WRONG_CARD:
            sighting = replace(sighting, card=command.card, doubtful=False, read=1.0)
        case Action.WRONG_PLAYER:
            told = replace(told, kind=told.kind if told.ruled else Kind.PLAY, player=command.player)
        case Action.WAS_FLIP:
            sighting = replace(sighting, player=None, origin=Origin.SIDE)
            told = replace(told, kind=Kind.FLIP, player=None, ruled=None)
        case Action.NO_FOUL:
            told = replace(told, kind=Kind.PLAY, ruled=Kind.PLAY)
        case Action.WAS_FOUL:
            told = replace(told, kind=Kind.FOUL, ruled=Kind.FOUL)
    return Amended(sighting, told)
