"""The commands on the history: history and delete."""

from __future__ import annotations

import re
from datetime import datetime
from typing import Annotated

import typer

from session.errors import NotFoundError
from session.exchange.results import results_csv
from session.names import clean_name
from session.storage.games import find_game
from session.storage.history import GameLine, game_line, games_of_session, list_games
from session.storage.players import find_player
from session.storage.search import Search
from session.storage.sessions import find_session
from session.storage.store import Store
from session.storage.tidying import stray_videos
from session.table.editing import Editor
from speedref.options import AsJson, DataDir, open_store
from speedref.printing import print_json, print_table, say

_HEADINGS = ["Game", "Session", "Started", "Players", "Winner", "Rules"]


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
    with open_store(data_dir) as store:
        _tell_of_stray_videos(store)
        games = _games_found(store, search, player, starred)
    if as_json:
        print_json(games)
    elif as_csv:
        print(results_csv(games), end="")
    elif games:
        print_table(_HEADINGS, map(_row, games))
    else:
        print("No games match that search." if search or player or starred else "No games yet.")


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
        editor = Editor(store, session)
        if video:
            freed = editor.delete_videos(game)
        else:
            freed = editor.delete_game(game) if game else editor.delete_session()
    print(f"Deleted {subject}, which freed {freed / 1e6:.1f} MB.")


def _games_found(store: Store, words: str, player: str | None, starred: bool) -> list[GameLine]:
    with store.reading() as db:
        person = find_player(db, clean_name(player))
        if player and not person:
            raise NotFoundError(
                f"There is no player called {player}; --search finds part of a name."
            )
        return list(list_games(db, Search(words, person, starred)))


def _tell_of_stray_videos(store: Store) -> None:
    if strays := stray_videos(store):
        more = f" and {len(strays) - 1} more" if len(strays) > 1 else ""
        say(f"Not in this history: {strays[0]}{more}. `speedref replay VIDEO --save` takes one in.")


def _row(game: GameLine) -> tuple[object, ...]:
    return (
        f"{game.id}{'*' if game.starred else ''}",
        game.session,
        f"{datetime.fromisoformat(game.started).astimezone():%Y-%m-%d %H:%M}",
        " v ".join(game.players),
        game.winner or game.result or "undecided",
        game.rules,
    )
