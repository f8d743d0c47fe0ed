"""What the set-up page remembers."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct, structs

from referee.errors import InputError
from referee.rules import Rules
from session.names import NOBODY, Names, same_name
from session.storage.database import Database
from session.storage.store import Store
from vision.reading.letters import Letters

Recording = Literal["full", "table", "off"]
Voice = Literal["standard", "beginner"]
Gigabytes = Annotated[float, Meta(ge=0.001, le=100_000)]
_Share = Annotated[float, Meta(ge=0, le=1)]
PilePlaces = tuple[tuple[_Share, _Share], tuple[_Share, _Share]]


class Settings(Struct, frozen=True):
    source: str | None = None  # of a stream, only what may be shown
    names: Names = NOBODY
    challenger: str | None = None  # who last played the computer, if they gave their name
    rules: Rules = Rules()
    recording: Recording = "table"
    video_gigabytes: Gigabytes = 2.0
    piles: PilePlaces | None = None  # as shares of the picture, if a person placed them
    voice: Voice = "standard"
    letters: Letters | None = None  # on the deck's court cards, if a person has said
    letters_seen: Letters | None = None  # as last worked out from the cards
    swapped: bool = False  # turns with each change of seats, so that nameless players are followed

    def renamed(self, old: str, new: str | None) -> Settings:
        """With a player's new name. If the other seat has it already, theirs is left blank."""
        challenger = new if same_name(self.challenger, old) else self.challenger
        if not same_name(old, new) and any(same_name(new, name) for name in self.names):
            new = None
        one, two = (new if same_name(name, old) else name for name in self.names)
        return structs.replace(self, names=(one, two), challenger=challenger)


def read_settings(db: Database) -> Settings:
    rows = db.execute("SELECT key, value FROM settings")
    return msgspec.convert({key: msgspec.json.decode(value) for key, value in rows}, Settings)


def load_settings(store: Store) -> Settings:
    with store.reading() as db:
        return read_settings(db)


def save_changes(db: Database, old: Settings, new: Settings) -> None:
    """Store only what differs, down to the single rule: another copy may have saved the rest."""
    changes = _differences(structs.asdict(old), structs.asdict(new))
    if "rules" in changes:
        # Two sets of changes that make no game together leave the newer set whole.
        with contextlib.suppress(InputError):
            rules = _differences(old.rules.settings(), new.rules.settings())
            changes["rules"] = read_settings(db).rules.changed(rules)
    now = datetime.now(UTC).isoformat()
    rows = [(key, msgspec.json.encode(value).decode(), now) for key, value in changes.items()]
    db.executemany("INSERT OR REPLACE INTO settings VALUES (?, ?, ?)", rows)


def fill_in_settings(db: Database, others: Settings) -> None:
    """Take from another history's settings those that were never chosen in this one."""
    own = read_settings(db)
    chosen = _differences(structs.asdict(Settings()), structs.asdict(own))
    save_changes(db, own, structs.replace(others, **chosen))


def rename_in_settings(db: Database, old: str, new: str | None) -> None:
    settings = read_settings(db)
    save_changes(db, settings, settings.renamed(old, new))


def rules_saved_since(db: Database, moment: datetime) -> bool:
    """Rules that format 1 saved have no date, and count as new."""
    row = db.execute("SELECT saved FROM settings WHERE key = 'rules'").fetchone()
    return row is not None and (row[0] is None or datetime.fromisoformat(row[0]) > moment)


def _differences(old: Mapping[str, object], new: Mapping[str, object]) -> dict[str, object]:
    return {key: value for key, value in new.items() if value != old[key]}
