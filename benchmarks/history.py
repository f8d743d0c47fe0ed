"""The history and player pages, with a hundred stored games and with ten thousand."""

from __future__ import annotations

import contextlib
import json
import random
import tempfile
import time
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from statistics import median

from benchmarks.bot_games import SLOPPY, referee_moves
from models.training.bots import play_game
from referee.events import Change
from referee.rules import Rules
from referee.summary import summarise_games
from session.live import Live
from session.storage.entries import to_entry
from session.storage.games import new_game, save_game
from session.storage.matches import Lineup
from session.storage.sessions import Session, SessionKind, append_entries, insert_session
from session.storage.store import Store
from speedref.options import shipped_networks
from web.app import create_app
from web.pairing import Pairing

_PAGES = {
    "history": ["/api/games"],
    "matches": ["/api/matches"],
    "search": ["/api/games?q=player+3"],
    "player": ["/api/players/1", "/api/players"],
    "ladder": ["/api/players"],
    "replay": ["/api/games/50"],
}


def fill(store: Store, games: int) -> None:
    """Bot games among six players, each with its whole log, one to a session."""
    chance, rules, samples = random.Random(0), Rules(), []
    for seed in range(20):
        referee = referee_moves(play_game(rules, seed, SLOPPY), rules)
        entries = [to_entry(event) for event in referee.events] + [
            to_entry(Change(call)) for call in referee.calls.values()
        ]
        entries += [
            to_entry(Change(referee.calls[number], withdrawn=True)) for number in referee.withdrawn
        ]
        samples.append((entries, summarise_games(referee.standing(), rules)[0]))
    first = Session.begin(SessionKind.VIDEO, "bots", rules)
    with store.writing() as db:
        for number in range(games):
            session = replace(
                first,
                id=f"20260101-{number:06}-0000",
                started=first.started + timedelta(minutes=5 * number),
            )
            entries, summary = chance.choice(samples)
            insert_session(db, session)
            append_entries(db, session.id, entries)
            one, two = chance.sample(range(1, 7), 2)
            lineup = Lineup((f"Player {one}", f"Player {two}"))
            save_game(db, session, summary, new_game(db, session, summary, lineup))


def _page_times(games: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(Store(Path(folder))) as store:
        fill(store, games)
        client = create_app(Live(store, shipped_networks()), Pairing(store.folder)).test_client()

        def load(paths: list[str]) -> float:
            time.sleep(0.005)  # keeps under the request limit
            began = time.perf_counter()
            assert all(client.get(path).status_code == 200 for path in paths)
            return 1000 * (time.perf_counter() - began)

        return {page: median(load(paths) for _ in range(41)) for page, paths in _PAGES.items()}


def history() -> None:
    """Median milliseconds for the requests behind each page."""
    few, many = _page_times(100), _page_times(10_000)
    for page in _PAGES:
        print(
            page,
            json.dumps(
                {
                    "100": round(few[page], 2),
                    "10000": round(many[page], 2),
                    "ratio": round(many[page] / few[page], 2),
                }
            ),
        )
