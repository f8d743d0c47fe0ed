"""Stored evenings. Only the draw is stored: who won is read from the games, whatever changed.

The games of a pairing are a series of their own, which is named after the evening and the pairing.
"""

from __future__ import annotations

import secrets
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import astuple, dataclass, field, replace
from datetime import UTC, datetime

from referee.matches import GameResult, match_score
from session.errors import NotFoundError
from session.evenings.evening import Evening, Form, Member, Pairing, Presence
from session.storage.database import Database

_PAIRING = "number, round, one, two, walkover, drawn_on"


@dataclass(frozen=True)
class EveningGame:
    """``one``, ``two`` and ``winner`` are players; the first two by seat."""

    id: int
    match: int
    form: str
    target: int
    one: int | None
    two: int | None
    winner: int | None
    points: int | None
    typed: bool


@dataclass(frozen=True)
class StoredEvening:
    """``touched`` is when its draw last changed. A deleted player's name is empty."""

    id: int
    key: str  # the same in every history that has it
    started: str
    touched: str
    ended: bool
    evening: Evening
    names: Mapping[int, str] = field(default_factory=dict)
    games: Mapping[int, list[EveningGame]] = field(default_factory=dict)  # by pairing
    deciders: Mapping[int, EveningGame] = field(default_factory=dict)  # by pairing

    def series_of(self, pairing: Pairing) -> str:
        return f"{self.key}-{pairing.number}"

    def name_of(self, player: int | None) -> str:
        return self.names.get(player or 0) or "A deleted player"

    def names_of(self, pairing: Pairing) -> tuple[str, str]:
        return self.name_of(pairing.one), self.name_of(pairing.two)


def add_evening(db: Database, evening: Evening, like: StoredEvening | None = None) -> StoredEvening:
    """A new one, or with ``like`` one from another history."""
    now = _now()
    like = like or StoredEvening(0, secrets.token_hex(8), now, now, False, evening)
    [number] = db.execute(
        """INSERT INTO evenings (key, started, touched, ended, form, rounds, most_wins)
           VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id""",
        (
            like.key,
            like.started,
            like.touched,
            like.ended,
            evening.form,
            evening.rounds,
            evening.most_wins,
        ),
    ).fetchone()
    _save_draw(db, number, Evening(evening.form, ()), evening)
    return find_evening(db, number)


def save_evening(db: Database, stored: StoredEvening, evening: Evening) -> None:
    _save_draw(db, stored.id, stored.evening, evening)
    db.execute("UPDATE evenings SET touched = ? WHERE id = ?", (_now(), stored.id))


def end_evening(db: Database, stored: StoredEvening) -> None:
    """One in which nothing was played leaves no trace."""
    if stored.games:
        db.execute("UPDATE evenings SET ended = 1 WHERE id = ?", (stored.id,))
    else:
        remove_evening(db, stored.id)


def remove_evening(db: Database, number: int) -> None:
    """Its games stay."""
    db.execute("DELETE FROM evenings WHERE id = ?", (number,))


def starts(db: Database) -> dict[int, str]:
    """When each evening began, by its id, newest first."""
    return dict(db.execute("SELECT id, started FROM evenings ORDER BY started DESC, id DESC"))


def running_evening(db: Database) -> StoredEvening | None:
    row = db.execute("SELECT id FROM evenings WHERE NOT ended ORDER BY id DESC LIMIT 1").fetchone()
    return find_evening(db, row["id"]) if row else None


def evening_with_key(db: Database, key: str) -> StoredEvening | None:
    row = db.execute("SELECT id FROM evenings WHERE key = ?", (key,)).fetchone()
    return find_evening(db, row["id"]) if row else None


def find_evening(db: Database, number: int) -> StoredEvening:
    row = db.execute("SELECT * FROM evenings WHERE id = ?", (number,)).fetchone()
    if row is None:
        raise NotFoundError(f"There is no evening {number}.")
    members, names = _members(db, number)
    played = _games(db, row["key"])
    drawn = _pairings(db, number)
    games = {
        each.number: own
        for each in drawn
        if (own := [game for game in played[each.number] if {game.one, game.two} == each.players])
    }
    deciders = {pairing: game for pairing, own in games.items() if (game := _decider(own))}
    winners = {pairing: game.winner for pairing, game in deciders.items()}
    pairings = (
        replace(each, winner=winners.get(each.number), begun=each.number in games) for each in drawn
    )
    evening = Evening(
        Form(row["form"]), members, tuple(pairings), row["drawn"], row["rounds"], row["most_wins"]
    )
    facts = row["key"], row["started"], row["touched"], bool(row["ended"])
    return StoredEvening(number, *facts, evening, names, games, deciders)


def _members(db: Database, evening: int) -> tuple[tuple[Member, ...], dict[int, str]]:
    """Somebody who was deleted has left."""
    rows = db.execute(
        """SELECT player, seed, presence, since, name FROM evening_players
           JOIN players ON id = player WHERE evening = ? ORDER BY seed""",
        (evening,),
    ).fetchall()
    members = tuple(
        Member(player, seed, Presence(presence) if name else Presence.LEFT, since)
        for player, seed, presence, since, name in rows
    )
    return members, {row["player"]: row["name"] for row in rows}


def _pairings(db: Database, evening: int) -> list[Pairing]:
    query = f"SELECT {_PAIRING} FROM pairings WHERE evening = ? ORDER BY number"
    return [
        Pairing(number, round_, one, two, bool(walkover), drawn_on)
        for number, round_, one, two, walkover, drawn_on in db.execute(query, (evening,))
    ]


def _games(db: Database, key: str) -> dict[int, list[EveningGame]]:
    """By the number of their pairing, in the order of play."""
    rows = db.execute(
        """SELECT CAST(substr(series, length(?1) + 2) AS INTEGER), g.id, g.match, form, target,
                  a.player, a.opponent,
                  CASE g.winner WHEN 1 THEN a.player WHEN 2 THEN a.opponent END,
                  coalesce(g.points, g.sure_points), s.kind = 'typed'
           FROM matches m CROSS JOIN games g ON g.match = m.id
           CROSS JOIN seats a ON a.game = g.id AND a.seat = 1
           CROSS JOIN sessions s ON s.id = g.session
           WHERE series > ?1 || '-' AND series < ?1 || '.' ORDER BY g.place, g.id""",
        (key,),
    )
    games = defaultdict(list)
    for pairing, *game in rows:
        games[pairing].append(EveningGame(*game))
    return games


def _decider(games: list[EveningGame]) -> EveningGame | None:
    """The game that first won a match for one of the two."""
    results = defaultdict(list)
    for game in games:
        side = None if game.winner is None else int(game.winner == games[0].two)
        results[game.match].append(GameResult(side, game.points))
        if match_score(game.form, game.target, results[game.match]).winner is not None:
            return game
    return None


def _save_draw(db: Database, number: int, old: Evening, new: Evening) -> None:
    db.execute("UPDATE evenings SET drawn = ? WHERE id = ?", (new.drawn, number))
    db.executemany(
        "INSERT OR REPLACE INTO evening_players VALUES (?, ?, ?, ?, ?)",
        [(number, *astuple(member)) for member in {*new.members} - {*old.members}],
    )
    before, after = ({each.number for each in evening.pairings} for evening in (old, new))
    db.executemany(
        "DELETE FROM pairings WHERE evening = ? AND number = ?",
        [(number, gone) for gone in before - after],
    )
    db.executemany(
        f"""INSERT INTO pairings (evening, {_PAIRING})
            VALUES (:evening, :number, :round, :one, :two, :walkover, :drawn_on)""",
        [vars(each) | {"evening": number} for each in new.pairings if each.number not in before],
    )


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
