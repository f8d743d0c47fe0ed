"""Evenings in a backup."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime

from msgspec import Struct

from session.evenings.evening import Evening
from session.exchange.documents import Key
from session.storage import evenings
from session.storage.database import Database
from session.storage.evenings import StoredEvening


class EveningPart(Struct, frozen=True):
    """Its players are numbered as in the backup's own list of them."""

    key: Key
    started: datetime
    touched: datetime
    ended: bool
    evening: Evening


def evening_parts(db: Database) -> list[EveningPart]:
    """Oldest first."""
    stored = [evenings.find_evening(db, number) for number in reversed(evenings.starts(db))]
    moment = datetime.fromisoformat
    return [
        EveningPart(each.key, moment(each.started), moment(each.touched), each.ended, each.evening)
        for each in stored
    ]


def restore_evening(db: Database, part: EveningPart, people: Mapping[int, int]) -> None:
    """``people`` gives each player's id in this history. An evening that is on here stays on."""
    theirs = _renumbered(part.evening, people)
    if stored := evenings.evening_with_key(db, part.key):
        if (whole := _with_what_is_lacking(stored.evening, theirs)) != stored.evening:
            evenings.save_evening(db, stored, whole)
        return
    ended = part.ended or evenings.running_evening(db) is not None
    started, touched = (each.astimezone(UTC).isoformat() for each in (part.started, part.touched))
    evenings.add_evening(db, theirs, StoredEvening(0, part.key, started, touched, ended, theirs))


def _renumbered(evening: Evening, people: Mapping[int, int]) -> Evening:
    members = {people[each.player]: each for each in evening.members}
    pairings = {
        each.number: replace(each, one=people[each.one], two=each.two and people[each.two])
        for each in evening.pairings
    }
    if not members:
        raise ValueError("an evening has no players")
    return replace(
        evening,
        members=tuple(replace(each, player=player) for player, each in members.items()),
        pairings=tuple(pairings.values()),
    )


def _with_what_is_lacking(ours: Evening, theirs: Evening) -> Evening:
    """Their copy may have gone on further, or have a result that was deleted here."""
    numbers = {pairing.number for pairing in ours.pairings}
    pairings = [
        each
        for each in theirs.pairings
        if each.number not in numbers and (each.begun or each.number > ours.drawn)
    ]
    members = [each for each in theirs.members if ours.member(each.player) is None]
    return replace(
        ours,
        members=(*ours.members, *members),
        pairings=(*ours.pairings, *pairings),
        drawn=max(ours.drawn, theirs.drawn),
    )
