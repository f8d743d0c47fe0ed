"""People: finding them by name, and renaming, merging and deleting them."""

from __future__ import annotations

import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from referee.errors import InputError
from session.errors import NotFoundError
from session.names import Names, clean_name
from session.storage.database import Database
from session.storage.ladder import forget_ratings
from session.storage.settings import rename_in_settings

Players: TypeAlias = tuple[int | None, int | None]  # ids by seat; None is an unknown player


@dataclass(frozen=True)
class Person:
    """A player as another history knows them. A deleted one has a key and no name."""

    name: str | None = None
    key: str | None = None


@dataclass(frozen=True)
class StoredPlayer:
    id: int
    name: str  # empty once they are deleted
    key: str
    head_start: int


def find_player(db: Database, name: str | None) -> int | None:
    """The player of that name in any letter case, if there is one."""
    folded = name and name.casefold()
    row = db.execute("SELECT id FROM players WHERE folded = ?", (folded,)).fetchone()
    return int(row[0]) if row else None


def player_id(db: Database, name: str | None) -> int | None:
    """The player of that name, added if they are new."""
    return _player_for(db, Person(name))


def player_ids(db: Database, names: Names) -> Players:
    return player_id(db, names[0]), player_id(db, names[1])


def player_name(db: Database, player: int) -> str:
    row = db.execute("SELECT name FROM players WHERE id = ? AND name != ''", (player,)).fetchone()
    if row is None:
        raise NotFoundError(f"There is no player {player}.")
    return str(row[0])


def is_deleted(db: Database, player: int | None) -> bool:
    query = "SELECT 1 FROM players WHERE id = ? AND name = ''"
    return db.execute(query, (player,)).fetchone() is not None


def person_of(db: Database, player: int | None) -> Person:
    row = db.execute("SELECT name, key FROM players WHERE id = ?", (player,)).fetchone()
    return Person(row["name"] or None, row["key"]) if row else Person()


def all_players(db: Database) -> list[StoredPlayer]:
    rows = db.execute("SELECT id, name, key, head_start FROM players ORDER BY id")
    return [StoredPlayer(*row) for row in rows]


def player_with_key(db: Database, key: str | None) -> int | None:
    row = db.execute("SELECT id FROM players WHERE key = ?", (key,)).fetchone()
    return int(row["id"]) if row else None


def known_player(db: Database, person: Person) -> int | None:
    """By their key, which outlasts renaming and deleting, or else by their name."""
    return player_with_key(db, person.key) or find_player(db, person.name)


def add_player(
    db: Database, person: Person, wanted_id: int | None = None, head_start: int = 0
) -> int | None:
    key = person.key or secrets.token_hex(8)
    folded = person.name.casefold() if person.name else f" {key}"
    return db.execute(
        """INSERT INTO players (id, name, folded, key, head_start)
           VALUES ((SELECT ?1 WHERE ?1 NOT IN (SELECT id FROM players)), ?2, ?3, ?4, ?5)""",
        (wanted_id, person.name or "", folded, key, head_start),
    ).lastrowid


def players_for(db: Database, one: Person, two: Person) -> Players:
    """The players that two people from another history are, added if they are new."""
    first, second = _player_for(db, one), _player_for(db, two)
    if first is not None and first == second:
        # One was renamed here to the other's name, so the names alone must tell them apart.
        return player_ids(db, (one.name, two.name))
    return first, second


def _player_for(db: Database, person: Person) -> int | None:
    if person == Person():
        return None
    return known_player(db, person) or add_player(db, person)


def rename_player(db: Database, player: int, name: str | None) -> None:
    old = player_name(db, player)
    if (new := clean_name(name)) is None:
        raise InputError("The new name is blank.")
    if find_player(db, new) not in (None, player):
        raise InputError(f"There is already a player called {new}; merge the two instead.")
    db.execute(
        "UPDATE players SET name = ?, folded = ? WHERE id = ?", (new, new.casefold(), player)
    )
    rename_in_settings(db, old, new)


def merge_players(db: Database, player: int, into: int) -> None:
    old, new = player_name(db, player), player_name(db, into)
    met = db.execute(
        """SELECT 1 FROM seats WHERE player = ?1 AND opponent = ?2 UNION ALL
           SELECT 1 FROM shelved_games WHERE player_1 IN (?1, ?2) AND player_2 IN (?1, ?2)""",
        (player, into),
    ).fetchone()
    if player == into or met:
        raise InputError(
            f"{old} and {new} cannot be merged: a game would have one person in both seats."
        )
    rows = db.execute("SELECT * FROM seats WHERE ? IN (player, opponent)", (player,)).fetchall()
    db.execute("DELETE FROM seats WHERE ? IN (player, opponent)", (player,))
    for seat in map(dict, rows):
        insert_seat(db, seat | {key: into for key in ("player", "opponent") if seat[key] == player})
    for column in ("player_1", "player_2"):
        db.execute(f"UPDATE shelved_games SET {column} = ? WHERE {column} = ?", (into, player))
    db.execute("UPDATE sessions SET ghost = ? WHERE ghost = ?", (into, player))
    _merge_in_evenings(db, player, into)
    _remove(db, player)
    forget_ratings(db)
    rename_in_settings(db, old, new)


def delete_player(db: Database, player: int) -> None:
    """Forget a person's name. Their games stay, and still count in the others' ratings."""
    rename_in_settings(db, player_name(db, player), None)
    # No name begins with a space, so this one can never be found or taken.
    db.execute("UPDATE players SET name = '', folded = ' ' || key WHERE id = ?", (player,))


def drop_gameless(db: Database, players: Iterable[int | None]) -> None:
    """Remove those who have nothing left to their name, as after a slip in typing it."""
    for player in players:
        if db.execute(
            """SELECT 1 FROM players WHERE id = ?1 AND NOT head_start
               AND NOT EXISTS (SELECT 1 FROM seats WHERE player = ?1)
               AND NOT EXISTS (SELECT 1 FROM evening_players WHERE player = ?1)
               AND NOT EXISTS (SELECT 1 FROM sessions WHERE ghost = ?1)
               AND NOT EXISTS (SELECT 1 FROM shelved_games WHERE ?1 IN (player_1, player_2))""",
            (player,),
        ).fetchone():
            _remove(db, player)


def insert_seat(db: Database, columns: Mapping[str, object]) -> None:
    db.execute(
        f"INSERT INTO seats ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})",
        list(columns.values()),
    )


def _merge_in_evenings(db: Database, player: int, into: int) -> None:
    """Both names may be on one evening's list, and even be drawn against each other."""
    for statement in (
        "UPDATE OR IGNORE evening_players SET player = :into WHERE player = :player",
        "DELETE FROM evening_players WHERE player = :player",
        "UPDATE pairings SET one = :into WHERE one = :player",
        "UPDATE pairings SET two = :into WHERE two = :player",
        "DELETE FROM pairings WHERE one = two",
    ):
        db.execute(statement, {"player": player, "into": into})


def _remove(db: Database, player: int | None) -> None:
    db.execute("DELETE FROM totals WHERE ? IN (player, opponent)", (player,))
    db.execute("DELETE FROM players WHERE id = ?", (player,))
