"""Choosing a computer opponent, and finding from the history how well it is to play."""

from __future__ import annotations

from dataclasses import dataclass, replace

from referee.errors import InputError
from referee.rules import Rules
from session.names import Names, clean_name, same_name
from session.opponent.opponents import EVEN, GHOST, Opponent, opponent_name
from session.opponent.skills import LEVELS, Skill, even_strength, ghost_strength, skill_at
from session.storage.challenges import results_of
from session.storage.database import Database
from session.storage.players import find_player
from session.storage.records import player_record
from session.storage.settings import Settings, read_settings

_CHOICES = f"1 to {max(LEVELS)}, {EVEN}, or the name of a player in the history"


@dataclass(frozen=True)
class Challenge:
    """One person against the computer. With no ``name``, the person is the table's first player."""

    opponent: Opponent
    computer_name: str
    strength: float | None  # None for an even match, which is worked out at each deal
    name: str | None = None
    seed: int | None = None

    def names(self, settings: Settings) -> Names:
        """As they are stored: the computer is no player."""
        return self.name or settings.names[0], None

    def rules(self, settings: Settings) -> Rules:
        """A head start stays with whoever has it: anybody else gets an even share."""
        one, two = settings.rules.cards
        if not (self.name and any(settings.names)) or same_name(self.name, settings.names[0]):
            return settings.rules
        even = (one + two) // 2
        cards = (two, one) if same_name(self.name, settings.names[1]) else (even, one + two - even)
        return replace(settings.rules, cards=cards)

    def skill(self, db: Database, settings: Settings) -> Skill:
        if self.strength is not None:
            return skill_at(self.strength)
        name = self.names(settings)[0]
        person = find_player(db, name)
        return skill_at(even_strength(results_of(db, person) if person or not name else []))


def challenge(
    db: Database,
    against: str,
    name: str | None = None,
    seed: int | None = None,
    ghost: int | None = None,
) -> Challenge:
    """``against`` is as typed after ``--against``. ``ghost`` is a player's id, and overrules it.

    With no ``name``, it is whoever played the computer last.
    """
    typed = " ".join(against.split()).casefold().removeprefix("level ")
    name = read_settings(db).challenger if name is None else clean_name(name)
    if ghost is None and typed in (EVEN, *map(str, LEVELS)):
        opponent = Opponent(typed)
        return Challenge(opponent, opponent_name(typed, None), opponent.level, name, seed)
    ghost = ghost or find_player(db, clean_name(against))
    if ghost is None:
        raise InputError(f"There is no opponent called {against[:60]!r}; choose {_CHOICES}.")
    record = player_record(db, ghost)
    if not record.cards_a_minute:
        raise InputError(
            f"{record.name} has not played another person yet, so their pace is not known."
        )
    strength = ghost_strength(record.median_reaction, record.cards_a_minute)
    return Challenge(
        Opponent(GHOST, ghost), opponent_name(GHOST, record.name), strength, name, seed
    )
