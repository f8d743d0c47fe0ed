"""Stored sessions: their facts and their logs."""

from __future__ import annotations

import secrets
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum

import msgspec

from referee.errors import InputError
from referee.rules import Rules
from session.errors import NotFoundError
from session.opponent.opponents import Opponent
from session.storage.database import Database
from session.storage.entries import Entry, Log
from session.storage.excerpts import Wanted, excerpt
from vision.sources.addresses import public_address, without_secrets

_ENTRY = msgspec.json.Decoder(Entry)


class SessionKind(StrEnum):
    LIVE = "live"
    VIDEO = "video"
    DEMO = "demo"  # simulated, so it counts in nobody's figures
    COMPUTER = "computer"  # one person against the computer, with a record of its own
    TYPED = "typed"  # only a result, from a table with no camera


@dataclass(frozen=True)
class Session:
    """One run of one source under one set of rules. ``started`` is the zero of its clock."""

    id: str
    started: datetime
    kind: SessionKind
    source: str
    rules: Rules
    note: str | None = None
    fingerprint: str | None = None  # of a brought video's file
    opponent: Opponent | None = None  # the computer, if it sits as player 2

    @classmethod
    def begin(cls, kind: SessionKind, source: str, rules: Rules, time: float = 0.0) -> Session:
        """A new session, whose clock shows ``time`` now."""
        now = datetime.now(UTC)
        name = f"{now.astimezone():%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
        return cls(name, now - timedelta(seconds=time), kind, source, rules)

    @property
    def counts(self) -> bool:
        """Whether its games are in the players' figures and the ladder."""
        return self.kind in (SessionKind.LIVE, SessionKind.VIDEO, SessionKind.TYPED)

    def moment(self, time: float) -> str:
        """A time of this session as UTC text, which sorts in order."""
        return (
            (self.started + timedelta(seconds=time)).astimezone(UTC).isoformat(timespec="seconds")
        )


def storable(text: str) -> str:
    """A file's name or an argument may hold bytes that are no text, which SQLite refuses."""
    return text.encode(errors="replace").decode()


def insert_session(db: Database, session: Session, resumable: bool = True) -> None:
    db.execute(
        """INSERT INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
           ON CONFLICT (id) DO UPDATE SET note = excluded.note, started = excluded.started""",
        (
            session.id,
            session.started.isoformat(),
            session.kind,
            public_address(storable(session.source)),
            msgspec.json.encode(session.rules).decode(),
            session.note and without_secrets(storable(session.note)),
            resumable and session.kind is SessionKind.LIVE,
            session.fingerprint,
            *(astuple(session.opponent) if session.opponent else (None, None)),
        ),
    )


def has_session(db: Database, session: str) -> bool:
    return bool(db.execute("SELECT 1 FROM sessions WHERE id = ?", (session,)).fetchone())


def has_games(db: Database, session: str) -> bool:
    """Shelved ones too."""
    query = """SELECT 1 FROM games WHERE session = ?1
               UNION ALL SELECT 1 FROM shelved_games WHERE session = ?1"""
    return db.execute(query, (session,)).fetchone() is not None


def sessions_with_games(db: Database) -> list[str]:
    """Shelved ones too, in the order in which they were stored."""
    query = """SELECT session
               FROM (SELECT id, session FROM games UNION ALL SELECT id, session FROM shelved_games)
               GROUP BY session ORDER BY min(id)"""
    return [session for (session,) in db.execute(query)]


def find_session(db: Database, name: str) -> Session:
    """A session by its id, or the newest with a game in it for ``last``."""
    if name == "last":
        newest = db.execute(
            "SELECT session FROM games ORDER BY started DESC, id DESC LIMIT 1"
        ).fetchone()
        name = newest[0] if newest else name
    row = db.execute("SELECT * FROM sessions WHERE id = ?", (storable(name),)).fetchone()
    if row is None:
        raise NotFoundError(
            f"There is no session {name[:60]}; the history lists the ones that there are."
        )
    return Session(
        row["id"],
        datetime.fromisoformat(row["started"]),
        SessionKind(row["kind"]),
        row["source"],
        msgspec.json.decode(row["rules"], type=Rules),
        row["note"],
        row["fingerprint"],
        row["against"] and Opponent(row["against"], row["ghost"]),
    )


def append_entries(db: Database, session: str, entries: Iterable[Entry]) -> None:
    [first] = db.execute(
        "SELECT coalesce(max(number) + 1, 0) FROM entries WHERE session = ?", (session,)
    ).fetchone()
    rows = (
        (session, number, msgspec.json.encode(entry).decode())
        for number, entry in enumerate(entries, first)
    )
    db.executemany("INSERT INTO entries VALUES (?, ?, ?)", rows)


def rewrite_entries(db: Database, session: str, old: Sequence[Entry], new: Sequence[Entry]) -> None:
    """Only deleting and restoring change a log. Just the rows that differ are written."""
    rows = (
        (session, number, msgspec.json.encode(entry).decode())
        for number, entry in enumerate(new)
        if number >= len(old) or entry != old[number]
    )
    db.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", rows)
    db.execute("DELETE FROM entries WHERE session = ? AND number >= ?", (session, len(new)))


def read_entries(db: Database, session: str) -> list[Entry]:
    rows = db.execute("SELECT body FROM entries WHERE session = ? ORDER BY number", (session,))
    try:
        return [_ENTRY.decode(body) for (body,) in rows]
    except ValueError as error:
        raise _damaged(session, error) from error


def read_log(db: Database, session: str, only: Wanted | None = None) -> Log:
    try:
        if only is None:
            return Log.read(read_entries(db, session))
        return excerpt(_as_array(db, session), only)
    except ValueError as error:
        raise _damaged(session, error) from error


def _as_array(db: Database, session: str) -> str:
    query = """SELECT group_concat(body)
               FROM (SELECT body FROM entries WHERE session = ? ORDER BY number)"""
    return f"[{db.execute(query, (session,)).fetchone()[0] or ''}]"


def _damaged(session: str, error: ValueError) -> InputError:
    return InputError(f"The log of session {session} is damaged: {error}.")
