"""Adding a document to a history that may have part of it already. Nothing there is lost."""

from __future__ import annotations

import zlib
from collections.abc import Mapping
from dataclasses import replace

from msgspec import Struct, structs

from session.exchange.documents import Document, GamePart, MatchPart
from session.storage import games, matches, players, sessions, videos
from session.storage.database import Database
from session.storage.entries import Log, Number
from session.storage.erasing import erased, merged
from session.storage.matches import FILMED
from session.storage.sessions import Session, SessionKind
from session.storage.typed import summaries_of


class Ids(Struct, frozen=True, array_like=True):
    """What a game and its match were numbered in the history that they come from."""

    game: Number
    match: Number


def numbered(document: Document) -> Document:
    """With every game's number. Raises ValueError if its games do not fit its log."""
    numbers = [game.game for game in summaries_of(document.as_session(), Log.read(document.log))]
    if listed := {part.number for part in document.games} - {None}:
        numbers = [number for number in numbers if number in listed]
    parts = [
        structs.replace(part, number=number)
        for part, number in zip(document.games, numbers, strict=True)
    ]
    return structs.replace(document, games=parts)


def adds_to_the_log(db: Database, document: Document) -> bool:
    ours = sessions.read_entries(db, document.session)
    return merged(ours, document.log).entries != ours


def offshoot(db: Database, document: Document) -> Document | None:
    """The games after the point where our copy of a log went another way, as their own session."""
    ours = sessions.read_entries(db, document.session)
    agreed = merged(ours, document.log).agreed
    later = [part for part in document.games if (part.number or 0) >= agreed]
    if not later:
        return None
    first = later[0].number or 0
    # The same every time, so that a second import finds it.
    suffix = zlib.crc32(f"{document.session} {first}".encode()) & 0xFFFF
    return structs.replace(
        document,
        session=f"{document.session[:-4]}{suffix:04x}",
        games=later,
        log=list(erased(document.log, range(first))),
        fingerprint=None,
        shelved=(),
    )


def add_document(db: Database, document: Document, ids: Mapping[int, Ids]) -> None:
    """It must be :func:`numbered`. ``ids`` are by number, and must have been reserved."""
    if not sessions.has_session(db, document.session):
        ghost = players.player_with_key(db, document.ghost)
        sessions.insert_session(db, document.as_session(ghost), resumable=False)
    session = sessions.find_session(db, document.session)
    ours = sessions.read_entries(db, session.id)
    entries = merged(ours, document.log).entries
    sessions.rewrite_entries(db, session.id, ours, entries)
    parts, series = {part.number: part for part in document.games}, matches.new_series()
    changed = []
    for summary in summaries_of(session, Log.read(entries)):
        game = games.game_numbered(db, session.id, summary.game)
        if game is None and (part := parts.get(summary.game)):
            match = part.match or _match_of_format_1(session, series)
            game = _new_game(db, session, part, match, summary.start, ids.get(summary.game))
        if game:
            games.save_game(db, session, summary, game)
            changed.append(game.match)
    if not ids:  # with them, the matches are exactly those of the other history
        matches.regroup(db, changed)
    _add_shelved(db, session, document)
    for video in document.videos:
        videos.register(db, session.id, video)


def _add_shelved(db: Database, session: Session, document: Document) -> None:
    known = {game.number for game in games.games_in(db, session.id)}
    known |= {game.number for game in games.shelved_in(db, session.id)}
    for each in document.shelved:
        if each.game.match and each.game.number not in {*known, None}:
            game = _new_game(db, session, each.game, each.game.match, each.start, None)
            games.add_shelved(db, replace(game, finish=each.finish))


def _match_of_format_1(session: Session, series: str) -> MatchPart:
    rules = session.rules
    return MatchPart(series, rules.match, rules.match_target, ended=False, swapped=False)


def _new_game(
    db: Database,
    session: Session,
    part: GamePart,
    match: MatchPart,
    start: float,
    ids: Ids | None,
) -> games.StoredGame:
    is_filmed = session.kind is SessionKind.VIDEO
    series = FILMED if is_filmed else match.key
    rules = session.rules.changed({"match": match.form, "match_target": match.target})
    match_id = matches.add_match(db, series, matches.length_of(rules), ids.match if ids else None)
    if match.ended:
        matches.end_match(db, match_id)
    return games.StoredGame(
        id=ids.game if ids else None,
        session=session.id,
        number=part.number or 0,
        match=match_id,
        place=match.place if match.place and not is_filmed else matches.next_place(db, series),
        swapped=match.swapped,
        started=session.moment(start),
        start=start,
        finish=start,
        starred=part.starred,
        players=players.players_for(db, *part.people),
    )
