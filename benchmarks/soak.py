"""Many games through one live process, as fast as it will take them."""

from __future__ import annotations

import contextlib
import itertools
import json
import tempfile
import threading
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import psutil

from benchmarks.running import open_feed, wait_for
from session.live import Live
from session.pipeline.sources import DEMO_VIDEO
from session.storage.history import list_games
from session.storage.store import Store
from session.table.changes import SettingsChange
from session.table.commands import change_settings
from speedref.options import shipped_networks
from vision.frames import Frame
from vision.sources.feeds import Feed
from vision.videos import Video
from web.app import create_app
from web.pairing import Pairing
from web.server import Server


class _Loop(Feed):
    """One video over and over, unpaced. After each showing it notes the process's use of things."""

    may_freeze = False

    def __init__(self, path: Path, games: int, every: int) -> None:
        super().__init__(path.name)
        self.samples: list[dict[str, int]] = []
        self._frames_left = self._showings(path, games, every)

    def _showings(self, path: Path, games: int, every: int) -> Iterator[Frame]:
        process, offset = psutil.Process(), 0.0
        for game in range(1, games + 1):
            with Video(path) as video:
                for frame in itertools.islice(video.frames(), 0, None, every):
                    yield replace(frame, time=frame.time + offset)
                offset += video.duration or 0
            self.samples.append(
                {
                    "games": game,
                    "mb": process.memory_info().rss // 10**6,
                    "threads": process.num_threads(),
                    "files": process.num_fds(),
                }
            )

    def take(self, timeout: float) -> Frame | None:
        frame = next(self._frames_left, None)
        self.ended = frame is None
        return frame


def soak(games: int = 50, video: Path = DEMO_VIDEO, every: int = 1) -> None:
    """Memory, threads and open files after the first, tenth and last game, with recording on."""
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(Store(Path(folder))) as store:
        live, feed = Live(store, shipped_networks()), _Loop(video, games, every)
        change_settings(live.table, SettingsChange(names=("One", "Two"), recording="full"))
        server = Server(create_app(live, Pairing(store.folder)), "127.0.0.1", 0)
        open_feed(live, feed)
        loop = threading.Thread(target=live.run)
        loop.start()
        wait_for(lambda: live.table.pipeline.has_ended, 120 * games)
        live.stop()
        loop.join()
        server.stop()
        with store.reading() as db:
            won = sum(game.winner is not None for game in list_games(db))
    print(
        json.dumps(
            {
                "games_won": won,
                "alerts": [alert.text for alert in live.board.read().alerts],
                "after": [s for s in feed.samples if s["games"] <= 10 or s["games"] == games],
            }
        )
    )
