"""The computer opponent's part of the live state."""

from __future__ import annotations

from msgspec import Struct

from referee.events import Pile
from referee.rules import Rules
from referee.state import Phase, State
from session.opponent.computer import Computer
from session.opponent.flipping import flippers
from session.opponent.opponents import PERSON, opponent_title
from session.opponent.slapping import Slap
from session.table.challenges import Challenge

_BOTH = "Turn up a card on each pile."


class SlapState(Struct, frozen=True):
    """``sizes`` counts virtual cards too. ``taken`` is the person's pile, once one was slapped."""

    sizes: dict[Pile, int]
    taken: Pile | None


class ComputerState(Struct, frozen=True):
    """``on_top`` is the piles whose top card is virtual. ``hint`` is what the person is to do."""

    against: str
    title: str
    stuck: bool
    on_top: list[Pile]
    slap: SlapState | None
    hint: str | None


def computer_state(
    challenge: Challenge, computer: Computer | None, state: State, rules: Rules
) -> ComputerState:
    against, playing = challenge.opponent.against, computer if state.game else None
    slap = playing.slap if playing else None
    return ComputerState(
        against,
        opponent_title(against),
        bool(playing and playing.stuck),
        list(playing.on_top()) if playing else [],
        SlapState(slap.sizes, slap.taken) if slap else None,
        _after_the_round(slap) if slap else _hint(state, rules),
    )


def _hint(state: State, rules: Rules) -> str | None:
    if state.phase in (Phase.WAITING, Phase.OVER):
        return _deal(rules.cards[PERSON - 1], rules, 2)
    if state.phase is Phase.BETWEEN_ROUNDS and state.game and state.game.holdings:
        return _deal(state.game.holdings[PERSON - 1], rules, state.piles_expected)
    if state.phase is Phase.RESHUFFLING:
        return _BOTH
    if state.phase is not Phase.STALLED:
        return None
    able = flippers(state)
    if able.person:
        if state.piles_expected == 1 or not able.computer:
            return "Flip a card. The computer has none to flip."
        return "Flip one card onto the left pile. The computer flips onto the right."
    if able.computer:
        return "You have no card to flip, so the computer flips alone."
    return f"Use only the real cards. {_BOTH}"


def _deal(cards: int, rules: Rules, piles: int) -> str:
    if not rules.rounds:
        return f"Deal yourself {cards} cards, and the centre row. {_BOTH}"
    start = f"Shuffle the whole deck, and count out {cards} cards for yourself."
    if piles == 2:
        return f"{start} Turn one of yours up on the left, and a spare one on the right."
    return f"{start} Turn {'one of yours' if cards > rules.stock else 'a spare one'} up."


def _after_the_round(slap: Slap) -> str:
    if slap.taken is None:
        return "Slap the smaller pile!"
    first = "You were" if slap.first == PERSON else "The computer was"
    return f"{first} first: the {slap.taken} pile is yours. Now clear both piles away."
