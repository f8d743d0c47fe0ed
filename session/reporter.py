"""Composes live play's state for the board, as often as it is worth the effort."""

from __future__ import annotations

import contextlib
import time
from dataclasses import asdict
from typing import TYPE_CHECKING

from referee.errors import InputError
from session.board import game_state, pile_states
from session.entries import Json
from session.history import match_line, seat_name

if TYPE_CHECKING:
    from session.live import Live

_ROUTINE = 0.2  # seconds between reports when no call has been made
_ADVICE = 1.0  # seconds between checks of the picture's quality


class Reporter:
    def __init__(self, live: Live) -> None:
        self._live = live
        self._reported_at = self._advised_at = -_ADVICE
        self._logged = -1
        self._game: Json = {}
        self._advice: list[Json] = []
        self._seen: list[Json] = []

    def report(self, urgent: bool) -> None:
        live, now = self._live, time.monotonic()
        if not urgent and now - self._reported_at < _ROUTINE:
            return
        self._reported_at = now
        sitting, feed, frame = live.sitting, live.feed, live.frame
        if urgent or len(sitting.referee.events) != self._logged:
            self._logged = len(sitting.referee.events)
            self._game = game_state(sitting, live.settings.names) | self._stored()
            for player in self._game["players"]:
                player["name"] = seat_name(
                    self._game["names"] or live.settings.names, player["seat"]
                )
            del self._game["names"]
        if now - self._advised_at >= _ADVICE:
            # Advice must be given twice running, so that one shadow or one hand does not raise it.
            seen = (
                [asdict(advice) for advice in sitting.watcher.advice()]
                if feed and not live.finished
                else []
            )
            self._advice = [
                advice for advice in seen if advice in self._seen or sitting.watcher.loss
            ]
            self._seen, self._advised_at = seen, now
        troubles = {
            name: part.trouble
            for name, part in (
                ("source", feed),
                ("storage", sitting.journal),
                ("recording", sitting.recorder),
            )
            if part and part.trouble
        }
        loop = live.photo_finish.loop
        live.board.post(
            {
                **self._game,
                "session": sitting.journal and sitting.journal.session.id,
                "time": sitting.time,
                "rules": sitting.referee.rules.settings(),
                "piles": pile_states(sitting, frame),
                "source": feed
                and {
                    "name": feed.name,
                    "kind": type(feed).__name__.removesuffix("Feed").lower(),
                    "simulated": live.source == "demo",
                    "ended": live.finished,
                    "size": frame and [frame.width, frame.height],
                    "frame_rate": round(1 / sitting.watcher.frame_gap, 1),
                    "frames": feed.received,
                    "dropped": feed.dropped,
                    "mirrored": sitting.watcher.eyes.mirrored,
                    "lost": sitting.watcher.loss,
                },
                "recording": live.settings.recording
                if sitting.recorder and not sitting.recorder.trouble
                else "off",
                "advice": self._advice,
                "alerts": [
                    {"code": code, "text": text} for code, text in (live.alerts | troubles).items()
                ],
                "photo_finish": loop
                and {"call": loop.call.id, "times": [each.time for each in loop.frames]},
                "resume": live.offer,
            }
        )

    def _stored(self) -> Json:
        """The session's latest stored game and its match."""
        live, stored = self._live, {"match": None, "game_id": None, "names": None}
        journal, game = live.sitting.journal, live.sitting.referee.judge.game
        if journal is None:
            return stored
        # The journal reports a database in trouble; the dashboard can do without the score.
        with contextlib.suppress(InputError), live.store.reading() as db:
            row = db.execute(
                "SELECT * FROM games WHERE session = ? ORDER BY number DESC LIMIT 1",
                (journal.session.id,),
            ).fetchone()
            if row:
                match, current = match_line(db, row["match"]), game and game.number == row["number"]
                return {
                    "match": match,
                    "game_id": row["id"] if current else None,
                    "names": match["players"] if current else None,
                }
        return stored
