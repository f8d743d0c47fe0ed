"""What a change of the set-up comes to for the people at the table, and for their match."""

from __future__ import annotations

from dataclasses import dataclass, replace

from msgspec import structs

from referee.matches import match_score
from referee.rules import Rules
from session.errors import Answer, QuestionError
from session.storage.head_starts import cards_for
from session.storage.history import match_line
from session.storage.matches import SINGLE, Match
from session.storage.settings import Settings
from session.storage.store import Database
from session.table.changes import SettingsChange
from session.table.seating import NameChange, Seating, is_same_person


@dataclass(frozen=True)
class Plan:
    settings: Settings
    match: Match | None  # the one in progress
    renamings: tuple[NameChange, ...]  # of people who stay in it
    new_people: bool
    new_length: bool  # the match in progress takes the new rules' length
    ends_match: bool


def plan_change(db: Database, old: Settings, change: SettingsChange, match: Match | None) -> Plan:
    """Raises QuestionError if it would end a match that has a score, unless that is answered."""
    new = change.applied_to(old)
    seating = Seating.between(old.names, new.names)
    strangers = [each for each in seating.changes if not is_same_person(db, match, each)]
    new_people = bool(strangers) and change.answer is not Answer.SAME_PERSON
    new_length = _length(old.rules) != _length(new.rules)
    too_short = False
    if match and match.has_score:
        if strangers and change.answer not in (Answer.SAME_PERSON, Answer.END_MATCH):
            raise _who_is_it(db, match, strangers[0])
        if new_length and _would_end(match, new.rules):
            if change.answer is not Answer.END_MATCH:
                raise _end_it(db, match)
            too_short = not _leader_wins(match, new.rules)
    ends_match = new_people or too_short
    if new.rules.cards == old.rules.cards:
        new = _with_cards(new, _head_start(db, new, seating, new_people))
    if change.swap:
        names, cards = new.names, new.rules.cards
        new = _with_cards(structs.replace(new, names=(names[1], names[0])), (cards[1], cards[0]))
    return Plan(
        structs.replace(new, swapped=old.swapped ^ seating.swapped ^ change.swap),
        match,
        seating.changes if match and not new_people else (),
        new_people,
        new_length and not ends_match,
        ends_match,
    )


def _head_start(db: Database, new: Settings, seating: Seating, new_people: bool) -> tuple[int, int]:
    """The cards by seat when each person keeps their own head start."""
    one, two = new.rules.cards
    if new_people or (seating.changes and one == two):
        return cards_for(db, new.names, one + two)
    return (two, one) if seating.swapped else (one, two)


def _with_cards(settings: Settings, cards: tuple[int, int]) -> Settings:
    return structs.replace(settings, rules=replace(settings.rules, cards=cards))


def _length(rules: Rules) -> tuple[str, int]:
    return rules.match, rules.match_target


def _would_end(match: Match, rules: Rules) -> bool:
    won = match_score(rules.match, rules.match_target, match.results).winner is not None
    return won or rules.match == SINGLE


def _leader_wins(match: Match, rules: Rules) -> bool:
    """A match that is cut to a length which its leader has reached is theirs."""
    score = match_score(rules.match, rules.match_target, match.results)
    leads = score.winner is not None and score.score[score.winner] > score.score[1 - score.winner]
    return leads and rules.match == match.form


def _standing(db: Database, match: Match) -> str:
    line = match_line(db, match.id)
    return f"{line.players[0]} {line.score[0]}, {line.players[1]} {line.score[1]}"


def _who_is_it(db: Database, match: Match, change: NameChange) -> QuestionError:
    return QuestionError(
        f"A new player would end the match, which stands at {_standing(db, match)}. "
        f"Is {change.new or 'the player with no name'} the same person as {change.old}?",
        {Answer.SAME_PERSON: "Same person: play on", Answer.END_MATCH: "New player: end the match"},
    )


def _end_it(db: Database, match: Match) -> QuestionError:
    return QuestionError(
        f"That would end the match, which stands at {_standing(db, match)}. End it?",
        {Answer.END_MATCH: "End the match"},
    )
