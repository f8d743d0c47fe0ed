"""The whole history as one ZIP file: every session as in an archive, the people, the settings."""

from __future__ import annotations

import zipfile
from collections import defaultdict
from pathlib import Path

import msgspec
from msgspec import Struct

from referee.errors import InputError
from session.exchange import packing
from session.exchange.documents import Header, Key, session_document
from session.exchange.evenings import EveningPart, evening_parts, restore_evening
from session.exchange.merging import Ids
from session.names import clean_name
from session.storage import games, players
from session.storage.database import Database
from session.storage.entries import Number
from session.storage.players import Person
from session.storage.schema import FORMAT
from session.storage.sessions import sessions_with_games
from session.storage.settings import Settings, fill_in_settings, read_settings
from session.storage.store import Store


class PlayerPart(Struct, frozen=True):
    id: Number
    name: str | None
    key: Key
    head_start: Number


class Manifest(Header, frozen=True):
    """``sessions`` gives the ids of each one's games, by their numbers."""

    settings: Settings
    players: list[PlayerPart]
    sessions: dict[str, dict[int, Ids]]
    evenings: tuple[EveningPart, ...] = ()


class Restored(Struct, frozen=True):
    """Of the backup's ``games``, those that the history lacked were ``added``."""

    games: int
    added: int


def write_backup(store: Store, path: Path) -> None:
    """The history as it is at one moment. Play may go on meanwhile."""
    with zipfile.ZipFile(path, "w", strict_timestamps=False) as file, store.reading() as db:
        manifest = _manifest(db)
        file.writestr(packing.MANIFEST, msgspec.json.encode(manifest), zipfile.ZIP_DEFLATED)
        for session in manifest.sessions:
            packing.pack(store, session_document(store, db, session), file, f"{session}/")


def restore_backup(
    store: Store, path: Path, name: str | None = None, vacate: packing.Vacate = lambda session: None
) -> Restored:
    """Add whatever the history lacks. A damaged backup is refused before anything is added."""
    with packing.opened(path, name or str(path), "backup", "restored") as file:
        if packing.DOCUMENT in file.namelist():
            raise InputError("it is the archive of one session; import it instead.")
        manifest = packing.read_json(file, file.getinfo(packing.MANIFEST), Manifest)
        sessions = _checked_sessions(file, manifest)
        with store.writing() as db:
            before, is_new = games.count_games(db), _begin(db, manifest)
        for session, packed in sessions.items():
            document = packed.document()
            if not packing.brought_already(store, document):
                ids = manifest.sessions[session] if is_new else {}
                packing.unpack(store, packed, document, ids, vacate)
        with store.writing() as db:
            players.drop_gameless(db, (player.id for player in players.all_players(db)))
            added = games.count_games(db) - before
    return Restored(sum(map(len, manifest.sessions.values())), added)


def _manifest(db: Database) -> Manifest:
    people = [
        PlayerPart(each.id, each.name or None, each.key, each.head_start)
        for each in players.all_players(db)
    ]
    sessions = {
        session: {
            game.number: Ids(game.id or 0, game.match) for game in games.games_in(db, session)
        }
        for session in sessions_with_games(db)
    }
    return Manifest(FORMAT, read_settings(db), people, sessions, tuple(evening_parts(db)))


def _checked_sessions(file: zipfile.ZipFile, manifest: Manifest) -> dict[str, packing.Packed]:
    members: dict[str, dict[str, zipfile.ZipInfo]] = defaultdict(dict)
    for member in file.infolist():
        session, _, name = member.filename.partition("/")
        if name:
            members[session][name] = member
    sessions = {session: packing.Packed(file, members[session]) for session in manifest.sessions}
    for packed in sessions.values():
        packed.check()
        packed.document()
        for member in packed.members.values():
            packing.read_through(file, member)
    return sessions


def _begin(db: Database, manifest: Manifest) -> bool:
    """Add people and evenings. A history that never had a game also takes the settings and ids."""
    ids = [each for session in manifest.sessions.values() for each in session.values()]
    last_game = max((each.game for each in ids), default=0)
    is_new = games.reserve_ids(db, last_game, max((each.match for each in ids), default=0))
    if is_new:
        fill_in_settings(db, manifest.settings)
    people = {}
    for part in manifest.players:
        person, wanted_id = Person(clean_name(part.name), part.key), part.id if is_new else None
        known = players.known_player(db, person)
        people[part.id] = known or players.add_player(db, person, wanted_id, part.head_start) or 0
    for evening in manifest.evenings:
        restore_evening(db, evening, people)
    return is_new
