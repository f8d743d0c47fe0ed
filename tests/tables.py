"""The running app at a table whose cards come from scripts, so that a whole game takes no time.

Only vision is replaced. The routes, the loop, the referee, the recorder and SQLite are real.
"""

import contextlib
import math
import threading
import time
from collections import deque
from dataclasses import replace
from functools import partial
from typing import ClassVar
from unittest import mock

import numpy as np

from benchmarks.running import open_feed, wait_for
from session import replaying
from session.exchange import uploads
from session.live import Live
from session.pipeline import pipeline
from session.pipeline.sources import Source
from session.storage.store import Store
from session.storage.tidying import tidy
from tests.scripts import sightings
from tests.stored import dealt, won_by
from vision.frames import Box, Frame
from vision.sources.feeds import Feed
from vision.table import TableWatcher
from web import guards
from web.app import create_app
from web.pairing import Pairing

PICTURE = Frame.from_bgr(0, np.full((64, 64, 3), 99, np.uint8))


class Script(Feed):
    """A frame for each sighting, and one each second in between."""

    def __init__(self):
        super().__init__("Script")
        self.time, self.shown = 0.0, []
        self._due, self._idle = deque(), threading.Event()

    def run(self, script, pause):
        """Returns once the loop has seen the script, and ``pause`` seconds after it."""
        start, seen = self.time + 1, sightings(script)
        end = start + max((each.time for each in seen), default=0) + pause
        due = [(round(start + each.time, 3), [each]) for each in seen]
        due += [(moment, []) for moment in np.arange(start + 0.999, end, 1).tolist()]
        self._due.extend([*sorted(due, key=lambda step: step[0]), (end, []), None])
        assert self._idle.wait(60)
        self._idle.clear()

    def take(self, timeout):
        if not self._due:
            time.sleep(0.002)
        elif step := self._due.popleft():
            self.time, seen = step
            self.shown = [replace(each, time=self.time) for each in seen]
            return replace(PICTURE, time=self.time)
        else:
            self._idle.set()
        return None


class Film(contextlib.AbstractContextManager):
    """Stands in for a video, with a frame for each sighting."""

    name, duration, warnings = "film.mp4", None, ()
    unseen: ClassVar = deque()  # the sightings of the frames that have been read, and not yet seen

    def __init__(self, seen):
        self._seen = seen

    def frames(self):
        Film.unseen.clear()
        for sighting in sorted(self._seen, key=lambda each: each.time):
            Film.unseen.append([sighting])
            yield replace(PICTURE, time=sighting.time)

    def __exit__(self, *error):
        pass


class Watcher(TableWatcher):
    """Sees whatever ``shown`` gives."""

    def __init__(self, shown, *arguments, **options):
        super().__init__(*arguments, **options)
        self._shown = shown

    def see(self, frame):
        return self._shown()

    def lose_picture(self, loss=None):
        return []

    def box_around(self, frame, piles, margin):
        return Box(0, 0, 64, 64)


class Family:
    """People at one table, using the routes as the pages do."""

    def __init__(self, folder, networks, rules=None):
        self.folder, self._networks = folder, networks
        self._running = contextlib.ExitStack()
        self.start(rules)

    def start(self, rules=None):
        family, enter = self, self._running.enter_context

        def open_source(source):
            family.script = Script()
            return family.script

        enter(
            mock.patch.object(pipeline, "TableWatcher", partial(Watcher, lambda: self.script.shown))
        )
        enter(mock.patch.object(Source, "open", open_source))
        enter(mock.patch.object(guards, "REQUESTS_A_SECOND", 10**6))
        self.store = enter(contextlib.closing(Store(self.folder)))
        tidy(self.store)
        self.live = Live(self.store, self._networks, rules)
        open_feed(self.live, None, "table")
        self.client = create_app(self.live, Pairing(self.folder)).test_client()
        loop = threading.Thread(target=self.live.run)
        loop.start()
        self._running.callback(loop.join)
        self._running.callback(self.live.stop)

    def close(self):
        self._running.close()

    def restart(self, rules=None):
        self.close()
        self.start(rules)

    def get(self, path, **query):
        return self._answer(self.client.get(f"/api/{path}", query_string=query))

    def post(self, path, **body):
        return self._answer(self.client.post(f"/api/{path}", json=body))

    def delete(self, path):
        return self._answer(self.client.delete(f"/api/{path}"))

    def set(self, **changes):
        return self.post("settings", **changes)

    def refusal(self, path, **body):
        reply = self.client.post(f"/api/{path}", json=body)
        assert 400 <= reply.status_code < 500, reply.json
        return reply.json

    def lay(self, script, pause=1):
        self.script.run(script, pause)
        self.live.refresh()
        return self.get("state")

    def play(self, winner, loser_plays=1):
        """A whole game that is won by the player of that name, or from that seat."""
        settings, state = self.get("settings"), self.get("state")
        seat = winner if winner in (1, 2) else settings["names"].index(winner) + 1
        cards = (state["next_rules"] or state["rules"])["cards"][seat - 1]
        return self.lay(won_by(seat, loser_plays, cards), pause=5)

    def bring(self, *games, names=("", ""), filmed=None, until=math.inf, **query):
        """Upload a video of those games, each a deal's number and its winner. Gives the outcome."""
        seen = [
            replace(each, time=each.time + 20 * number)
            for number, game in enumerate(games)
            for each in sightings(dealt(*game))
            if each.time < until
        ]
        query |= {"player1": names[0], "player2": names[1], "filmed": filmed and filmed.isoformat()}
        with (
            mock.patch.object(uploads, "Video", lambda *_: Film(seen)),
            mock.patch.object(replaying, "TableWatcher", partial(Watcher, Film.unseen.popleft)),
            mock.patch.object(replaying, "tagged_date", lambda _: None),
        ):
            self._answer(self.client.post("/api/upload", query_string=query, data=repr(seen)))
            outcome = wait_for(lambda: (job := self.get("upload"))["state"] != "working" and job)
        assert outcome["state"] == "done", outcome
        return outcome

    def download(self, path):
        with self.client.get(f"/api/{path}") as reply:
            assert reply.status_code == 200, reply.json
            return reply.data

    def score(self):
        match = self.get("state")["match"]
        return match and dict(zip(match["players"], match["score"], strict=True))

    def games(self, **query):
        """Oldest first."""
        return sorted(self.get("games", **query)["items"], key=lambda game: game["id"])

    def ladder(self):
        return {
            row["name"]: (row["rating"], row["won"], row["lost"])
            for row in self.get("players")["items"]
        }

    @staticmethod
    def _answer(reply):
        assert reply.status_code == 200, reply.json
        return reply.json
