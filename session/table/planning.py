"""What a change of the settings comes to for the people at the table, and for their match."""

from __future__ import annotations

from dataclasses import dataclass, replace

from msgspec import structs

from referee.matches import match_score
from session.errors import Answer, Choice, QuestionError
from session.pipeline.sources import Source
from session.storage import matches
from session.storage.database import Database
from session.storage.grouping import Length
from session.storage.head_starts import cards_for, remember_head_start
from session.storage.history import match_line
from session.storage.matches import SINGLE, Match, length_of
from session.storage.settings import Settings
from session.table.changes import SettingsChange
from session.table.people import NameChange, Seating, may_be_somebody_else, rename
from session.table.setup import Setup


@dataclass(frozen=True)
class Plan:
    before: Settings
    settings: Settings
    match: Match | None  # the one in progress
    renamings: tuple[NameChange, ...]  # of people who stay
    ends_match: bool

    @property
    def sets_the_table_anew(self) -> bool:
        """Whether the last game's result no longer fits the table."""
        old, new = self.before, self.settings
        other_names = old.names != new.names and not (self.match and self.renamings)
        return other_names or (old.swapped, old.rules) != (new.swapped, new.rules)

    @property
    def seats_somebody_else(self) -> bool:
        return self.ends_match and {*self.before.names} != {*self.settings.names}

    def write(self, db: Database) -> None:
        old, new = self.before, self.settings
        for renaming in self.renamings:
            rename(db, self.match, old.swapped, renaming)
        if self.match and self.ends_match:
            matches.end_match(db, self.match.id)
        elif self.match and length_of(old.rules) != length_of(new.rules):
            matches.change_length(db, self.match.id, length_of(new.rules))
        if (old.names, old.rules.cards) != (new.names, new.rules.cards):
            remember_head_start(db, new.names, new.rules.cards)


def plan_change(
    db: Database, setup: Setup, change: SettingsChange, source: Source | None, in_play: bool
) -> Plan:
    """Raises QuestionError, unless answered, if a score or the game ``in_play`` hangs on it."""
    old, match = setup.settings, matches.open_match(db, setup.series)
    new = change.applied_to(old, source)
    seating = Seating.between(old.names, new.names)
    strangers = [
        each for each in seating.changes if may_be_somebody_else(db, match, old.swapped, each)
    ]
    new_people = _are_new_people(db, match, strangers, change.answer, in_play)
    too_short = not new_people and _is_too_short(db, match, old, new, change.answer)
    if new.rules.cards == old.rules.cards:
        new = _with_cards(new, _head_start(db, new, seating, new_people))
    if change.swap:
        names, cards = new.names, new.rules.cards
        new = _with_cards(structs.replace(new, names=(names[1], names[0])), (cards[1], cards[0]))
    new = structs.replace(new, swapped=old.swapped ^ seating.swapped ^ change.swap)
    return Plan(old, new, match, () if new_people else seating.changes, new_people or too_short)


def _are_new_people(
    db: Database,
    match: Match | None,
    strangers: list[NameChange],
    answer: Answer | None,
    in_play: bool,
) -> bool:
    """Another name is another person, unless somebody says that it is the same."""
    if not strangers or answer is Answer.SAME_PERSON:
        return False
    if answer is Answer.END_MATCH:
        return True
    same_person = Choice(Answer.SAME_PERSON, "Same person: rename, and play on")
    if match and match.has_score:
        raise QuestionError(
            f"A new player would end the match, which stands at {_standing(db, match)}. "
            + _who_is_it(strangers),
            Choice(Answer.END_MATCH, "Someone else: end the match"),
            same_person,
        )
    if in_play:
        raise QuestionError(
            f"A game is being played. {_who_is_it(strangers)}",
            Choice(Answer.END_MATCH, "Someone else, from the next game"),
            same_person,
        )
    return True


def _who_is_it(strangers: list[NameChange]) -> str:
    pairs = (
        f"{each.new or 'the player with no name'} the same person as "
        f"{each.old or 'the player who was deleted'}"
        for each in strangers
    )
    return f"Is {', and '.join(pairs)}?"


def _is_too_short(
    db: Database, match: Match | None, old: Settings, new: Settings, answer: Answer | None
) -> bool:
    """Whether the match must end undecided. One that is cut to its leader's score is theirs."""
    length = length_of(new.rules)
    if not (match and match.has_score) or length == length_of(old.rules):
        return False
    if length.form != SINGLE and not _is_won(match, length, len(match.results)):
        return False
    if answer is not Answer.END_MATCH:
        raise QuestionError(
            f"That would end the match, which stands at {_standing(db, match)}. End it?",
            Choice(Answer.END_MATCH, "End the match"),
        )
    return length.form != match.form or _is_won(match, length, len(match.results) - 1)


def _is_won(match: Match, length: Length, games: int) -> bool:
    return match_score(length.form, length.target, match.results[:games]).winner is not None


def _head_start(db: Database, new: Settings, seating: Seating, new_people: bool) -> tuple[int, int]:
    """The cards by seat when each person keeps their own head start."""
    one, two = new.rules.cards
    if new_people or (seating.changes and one == two):
        return cards_for(db, new.names, one + two)
    return (two, one) if seating.swapped else (one, two)


def _with_cards(settings: Settings, cards: tuple[int, int]) -> Settings:
    return structs.replace(settings, rules=replace(settings.rules, cards=cards))


def _standing(db: Database, match: Match) -> str:
    line = match_line(db, match.id)
    return f"{line.players[0]} {line.score[0]}, {line.players[1]} {line.score[1]}"
