"""Telling which games of a brought video are in the history already."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from referee.cards import Card
from referee.events import LANDINGS, Call, Pile
from referee.summary import in_order
from session.storage.database import Database
from session.storage.entries import ERASED
from session.storage.games import StoredGame, games_in
from session.storage.sessions import Session, read_log

# Two deals share about one cover in ten. A copy may be trimmed, and read a little differently.
_SHARED = 0.75  # of the covers in the shorter game
_FEWEST_SHARED = 4  # covers; fewer could be chance


@dataclass(frozen=True)
class _Cover:
    """One card laid on another. It is the same at any speed, under any rules, in any format."""

    beneath: Card
    card: Card


@dataclass(frozen=True)
class Copies:
    """What the history has of a session that has just been written."""

    stored: list[StoredGame]  # the games that it shows again
    twins: dict[int, StoredGame]  # by the number of its own game
    same_file: bool
    partly_deleted: bool  # somebody has deleted a game from beside them


def fingerprint(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def was_brought(db: Database, path: Path) -> bool:
    query = "SELECT 1 FROM sessions s JOIN games ON session = s.id WHERE fingerprint = ?"
    return db.execute(query, (fingerprint(path),)).fetchone() is not None


def same_file(db: Database, session: Session) -> list[str]:
    query = """SELECT DISTINCT session FROM sessions s JOIN games ON session = s.id
               WHERE fingerprint = ? AND kind = ? AND s.id != ?"""
    return [name for (name,) in db.execute(query, (session.fingerprint, session.kind, session.id))]


def find_copies(db: Database, session: Session) -> Copies:
    """A copy is known by its bytes, or game by game by the cards that it shows."""
    covers = _covers(read_log(db, session.id).standing())
    twins: dict[int, StoredGame] = {}
    own = {game.number: covers[game.number] for game in games_in(db, session.id)}
    identical, stored, partly_deleted = same_file(db, session), [], False
    query = "SELECT id FROM sessions WHERE kind = ? AND id != ?"
    for (name,) in db.execute(query, (session.kind, session.id)).fetchall():
        log = read_log(db, name)
        theirs = _covers(log.standing())
        for game in games_in(db, name):
            shown_in = [number for number in own if _same_game(own[number], theirs[game.number])]
            twins |= dict.fromkeys(shown_in, game)
            if shown_in or name in identical:
                stored.append(game)
                partly_deleted |= any(call.game == ERASED for call in log.calls.values())
    return Copies(stored, twins, bool(identical), partly_deleted)


def _covers(standing: Iterable[Call]) -> dict[int, set[_Cover]]:
    """By game."""
    covers: dict[int, set[_Cover]] = defaultdict(set)
    tops: dict[tuple[int, Pile | None], Card] = {}
    for call in in_order(standing):
        if call.kind in LANDINGS and call.card:
            if beneath := tops.get((call.game, call.pile)):
                covers[call.game].add(_Cover(beneath, call.card))
            tops[call.game, call.pile] = call.card
    return covers


def _same_game(one: set[_Cover], other: set[_Cover]) -> bool:
    needed = max(_SHARED * min(len(one), len(other)), _FEWEST_SHARED)
    return len(one & other) >= needed or (bool(one) and one == other)
