"""The commands on the history: history, export, import and delete."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from datetime import datetime
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from referee.errors import InputError
from session.errors import NotFoundError
from session.exchange import archives
from session.exchange.documents import session_document
from session.exchange.results import results_csv
from session.exchange.writing import whole_file
from session.names import clean_name
from session.sightings_csv import format_sightings
from session.storage.games import find_game
from session.storage.history import GameLine, game_line, games_of_session, list_games
from session.storage.players import find_player
from session.storage.search import Search
from session.storage.sessions import find_session, read_log
from session.storage.store import Store
from session.table.editing import Editor
from speedref.options import AsJson, DataDir, open_store
from speedref.printing import print_json, print_table, say
from vision.sources.paths import pasted_path

_HEADINGS = ["Game", "Session", "Started", "Players", "Winner", "Rules"]


class Format(StrEnum):
    CSV = "csv"
    JSON = "json"
    ARCHIVE = "archive"
    CLIP = "clip"


def history(
    as_json: AsJson = False,
    as_csv: Annotated[
        bool, typer.Option("--csv", help="Print the results for a spreadsheet.")
    ] = False,
    search: Annotated[
        str, typer.Option(help='Names, dates such as "25 Dec" or yesterday, sessions or rules.')
    ] = "",
    player: Annotated[str | None, typer.Option(help="Only this player's games.")] = None,
    starred: Annotated[bool, typer.Option("--starred", help="Only the starred games.")] = False,
    data_dir: DataDir = None,
) -> None:
    """List the stored games, newest first."""
    with open_store(data_dir) as store, store.reading() as db:
        person = find_player(db, clean_name(player))
        if player and not person:
            raise NotFoundError(
                f"There is no player called {player}; --search finds part of a name."
            )
        games = list(list_games(db, Search(search, person, starred)))
    if as_json:
        print_json(games)
    elif as_csv:
        print(results_csv(games), end="")
    elif games:
        print_table(_HEADINGS, map(_row, games))
    else:
        print("No games match that search." if search or player or starred else "No games yet.")


def export(
    session: Annotated[str, typer.Argument(help="A session's id, or `last`.")],
    form: Annotated[
        Format,
        typer.Option(
            "--format", help="Sightings, the whole log, an archive with video, or one call."
        ),
    ] = Format.CSV,
    call: Annotated[
        int | None,
        typer.Option(help="For a clip: the call's number, as `replay SESSION` prints it."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The file to write; it must not exist.")
    ] = None,
    data_dir: DataDir = None,
) -> None:
    """Write a session as CSV, JSON or an archive, or one call as a captioned MP4."""
    if (form is Format.CLIP) != (call is not None):
        raise InputError("--format clip and --call go together.")
    with open_store(data_dir) as store:
        with store.reading() as db:
            session = find_session(db, session).id
        if call is not None:
            from session.recording.clips import write_clip  # only a clip needs the video libraries

            name = Path(f"{session}-call-{call}.mp4")
            _write(output or name, partial(write_clip, store, session, call))
        elif form is Format.ARCHIVE:
            _write(
                output or Path(f"{session}.zip"), partial(archives.write_archive, store, session)
            )
        elif output:
            _write(output, lambda path: path.write_text(_text(store, session, form), "utf-8"))
        else:
            print(_text(store, session, form), end="")


def import_archive(archive: Path, data_dir: DataDir = None) -> None:
    """Add a session that `export --format archive` wrote, on this computer or another."""
    with open_store(data_dir) as store:
        print(f"Imported session {archives.import_archive(store, pasted_path(archive))}.")


def delete(
    what: Annotated[
        str,
        typer.Argument(
            metavar="GAME|SESSION",
            help="A game's number or a session's id, as `history` prints them, or `last`.",
        ),
    ],
    video: Annotated[
        bool, typer.Option("--video", help="Delete only the video, and keep the games.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    data_dir: DataDir = None,
) -> None:
    """Delete a game, a session or only its video, for good."""
    with open_store(data_dir) as store:
        with store.reading() as db:
            game = find_game(db, int(what)) if re.fullmatch(r"[0-9]{1,18}", what) else None
            session = game.session if game else find_session(db, what).id
            lines = [game_line(db, game.id)] if game else games_of_session(db, session)
        subject = f"game {game.id}" if game else f"session {session}"
        subject = f"the video of {subject}" if video else subject
        if not yes:
            print_table(_HEADINGS, map(_row, lines))
            typer.confirm(f"Delete {subject}? This cannot be undone.", abort=True, err=True)
        editor = Editor(store)
        if video:
            freed = editor.delete_videos(session, game)
        else:
            freed = editor.delete_game(game) if game else editor.delete_session(session)
    print(f"Deleted {subject}, which freed {freed / 1e6:.1f} MB.")


def _row(game: GameLine) -> tuple[object, ...]:
    return (
        f"{game.id}{'*' if game.starred else ''}",
        game.session,
        f"{datetime.fromisoformat(game.started).astimezone():%Y-%m-%d %H:%M}",
        " v ".join(game.players),
        game.winner or game.result or "undecided",
        game.rules,
    )


def _text(store: Store, session: str, form: Format) -> str:
    if form is Format.JSON:
        return json.dumps(msgspec.to_builtins(session_document(store, session))) + "\n"
    with store.reading() as db:
        return format_sightings(read_log(db, session).events)


def _write(typed: Path, write: Callable[[Path], object]) -> None:
    output = pasted_path(typed)
    if output.exists():
        raise InputError(f"{output} exists already; choose another name with --output.")
    with whole_file(output, "free some space, or choose another place with --output") as part:
        write(part)
    say(f"Wrote {output}.")
