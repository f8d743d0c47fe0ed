"""A whole session as one JSON document."""

from __future__ import annotations

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from referee.errors import InputError
from referee.rules import Rules
from session.names import Names, clean_names, is_visible
from session.opponent.opponents import Opponent
from session.storage import games, matches, videos
from session.storage.database import Database
from session.storage.entries import Entry, Number, Seconds
from session.storage.folders import SESSION_NAME, VIDEO_NAME, size_of
from session.storage.players import Person, person_of
from session.storage.schema import FORMAT
from session.storage.sessions import Session, SessionKind, find_session, read_entries
from session.storage.store import Store
from session.storage.videos import VideoLine

Key = Annotated[str, Meta(pattern=r"^[0-9a-f-]{1,64}\Z")]


class Header(Struct, frozen=True):
    """What is read first, since a newer format may have anything else in it."""

    format: int


class MatchPart(Struct, frozen=True):
    """``key`` is the same in each session of a series, which joins its matches again on import."""

    key: Key
    form: str
    target: int
    ended: bool
    swapped: bool
    place: Number | None = None


class GamePart(Struct, frozen=True):
    """Format 1 has no ``number`` or ``match``, and lists every game of the log."""

    names: Names
    starred: bool
    number: int | None = None
    match: MatchPart | None = None
    keys: tuple[Key | None, Key | None] = (None, None)

    @property
    def people(self) -> tuple[Person, Person]:
        # Format 1 let invisible names through.
        one, two = (name if name and is_visible(name) else None for name in self.names)
        one, two = clean_names((one, two))
        return Person(one, self.keys[0]), Person(two, self.keys[1])


class ShelvedPart(Struct, frozen=True):
    """A game that corrections have left without a play, which its log alone no longer shows."""

    start: Seconds
    finish: Seconds
    game: GamePart


class Document(Header, frozen=True):
    session: str
    started: str
    kind: SessionKind
    source: str
    note: str | None
    rules: dict[str, object]
    games: list[GamePart]
    videos: list[VideoLine]
    log: list[Entry]
    fingerprint: Key | None = None
    against: Annotated[str, Meta(pattern=r"^([1-5]|even|ghost)\Z")] | None = None
    ghost: Key | None = None  # the key of the player whose ghost it was
    shelved: tuple[ShelvedPart, ...] = ()

    def __post_init__(self) -> None:
        if not SESSION_NAME.fullmatch(self.session):
            raise InputError("the session's id is not valid.")
        if not all(VIDEO_NAME.fullmatch(video.file) for video in self.videos):
            raise InputError("a video's name is not valid.")
        if self.kind is SessionKind.COMPUTER and self.against is None:
            raise InputError("the computer's level is missing.")

    def as_session(self, ghost: int | None = None) -> Session:
        """Raises ValueError or InputError if it describes none."""
        return Session(
            self.session,
            datetime.fromisoformat(self.started).astimezone(),
            self.kind,
            self.source,
            Rules().changed(self.rules),
            self.note,
            self.fingerprint,
            Opponent(self.against, ghost) if self.against else None,
        )


def session_document(store: Store, db: Database, name: str) -> Document:
    session = find_session(db, name)
    opponent = session.opponent
    return Document(
        FORMAT,
        session.id,
        session.started.isoformat(),
        session.kind,
        session.source,
        session.note,
        session.rules.settings(),
        [_game_part(db, game) for game in games.games_in(db, session.id)],
        [video.line for video in videos.recorded(store, db, session.id) if size_of(video.path)],
        read_entries(db, session.id),
        session.fingerprint,
        opponent.against if opponent else None,
        person_of(db, opponent.ghost).key if opponent else None,
        tuple(
            ShelvedPart(game.start, game.finish, _game_part(db, game))
            for game in games.shelved_in(db, session.id)
        ),
    )


def _game_part(db: Database, game: games.StoredGame) -> GamePart:
    match = matches.find_match(db, game.match)
    one, two = (person_of(db, player) for player in game.players)
    return GamePart(
        (one.name, two.name),
        bool(game.starred),
        game.number,
        MatchPart(
            match.series, match.form, match.target, match.ended, bool(game.swapped), game.place
        ),
        (one.key, two.key),
    )
