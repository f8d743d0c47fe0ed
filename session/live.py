"""Live play: the one loop that owns the table. Other threads send it requests."""

from __future__ import annotations

import contextlib
import logging
import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from msgspec import structs

from referee.errors import InputError
from referee.rules import Rules
from session.display.board import Board
from session.display.reporter import Reporter
from session.display.state import Notice
from session.pipeline.sources import open_source, usual_source
from session.storage.settings import load_settings
from session.storage.store import Store
from session.table import resuming
from session.table.challenges import Challenge
from session.table.editing import Editor
from session.table.setup import Setup
from session.table.table import Table
from vision.reading.networks import Networks
from vision.sources.addresses import without_secrets
from vision.sources.feeds import Feed

_STEP = 0.03  # seconds that the loop waits for a frame before it looks at its requests
_ROUTINE = 0.2  # seconds between states when there is no news
_ANSWER = 30.0  # seconds that a request waits for the loop; opening a camera can take twelve

T = TypeVar("T")
log = logging.getLogger(__name__)


class Live:
    """Call :meth:`run` on one thread. Others read ``board``, and act through :meth:`ask`."""

    def __init__(self, store: Store, networks: Networks, rules: Rules | None = None) -> None:
        """``rules`` stand in for the saved ones and the demo's own, and are not saved."""
        saved = load_settings(store)
        settings = structs.replace(saved, rules=rules or saved.rules)
        self.store = store
        self.table = Table(store, networks, settings, rules or Rules())
        self.setup = Setup(self.table, saved)
        self._offer = resuming.unfinished_match(store)
        self._reporter = Reporter(self.table)
        self.board = Board(self._reporter.report(self._offer, afresh=True))
        self._reported_at = 0.0
        self._requests: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = (
            queue.SimpleQueue()
        )
        self._stopping = threading.Event()

    def ask(self, request: Callable[[], T]) -> T:
        """Run ``request`` on the loop's thread, and return or raise what it does."""
        answer: Future[T] = Future()
        self._requests.put((request, answer))
        try:
            return answer.result(_ANSWER)
        except TimeoutError as error:
            answer.cancel()
            raise InputError(
                "The referee is not answering; try again, or restart speedref."
            ) from error

    def edit(self, session: str, change: Callable[[Editor], T]) -> T:
        """Edit a session from any thread. Only the live one holds up the loop."""
        if self.board.read().session == session:
            return self.ask(lambda: change(Editor(self.store, self.table)))
        result = change(Editor(self.store))
        self.refresh()
        return result

    def refresh(self) -> None:
        """The history has changed, and with it perhaps the match at the table or on offer."""

        def look_again() -> None:
            offer = self._offer
            self._offer = offer and resuming.unfinished_match(self.store, offer.id)

        self.ask(look_again)

    def follow_player(self, old: str, new: str | None) -> None:
        """A player was renamed, merged or deleted in the history, and may be at the table."""
        self.ask(lambda: self.setup.follow_player(old, new))
        self.refresh()

    def stop(self) -> None:
        self._stopping.set()

    def run(self) -> None:
        """Raises InputError at the end if there are calls that could not be saved."""
        try:
            while not self._stopping.is_set():
                try:
                    self._serve_requests()
                    self._report(news=self.table.step(_STEP))
                except Exception as error:
                    self._recover(error)
        finally:
            self.table.close()
        self._save_the_rest()

    def open(self, source: str, feed: Feed | None = None) -> None:
        """Referee a source without remembering it. If it cannot be opened, nothing changes."""
        self.table.watch(source, feed or open_source(source))
        self._report(news=True)

    def open_usual_source(self) -> None:
        try:
            if source := usual_source(self.table.settings.source):
                self.open(source)
        except InputError as error:
            self.alert("source", str(error))

    def face(self, challenge: Challenge | None) -> None:
        self.table.face(challenge)
        self._report(news=True)

    def alert(self, code: str, text: str) -> None:
        self.table.alerts[code] = text
        self._report(news=True)

    def answer_offer(self, accept: bool) -> None:
        if self._offer is None:
            raise InputError("There is no match to resume.")
        if accept:
            resuming.resume(self.table, self._offer)
            self.setup.remember_people()
        else:
            resuming.decline(self.store, self._offer)
        self._offer = None

    def _serve_requests(self) -> None:
        while not self._requests.empty():
            request, answer = self._requests.get()
            if answer.set_running_or_notify_cancel():
                try:
                    result = request()
                    self._report(news=True)
                    answer.set_result(result)
                except Exception as error:
                    answer.set_exception(error)

    def _report(self, news: bool) -> None:
        """A call is written before it is shown."""
        table, now = self.table, time.monotonic()
        news |= table.save()
        if news or now - self._reported_at >= _ROUTINE:
            game = table.refereeing.state.game
            if (
                game
                and game.winner
                and table.refereeing.journal
                and table.refereeing.journal.session.counts
            ):
                self._offer = None
            self._reported_at = now
            self.board.post(self._reporter.report(self._offer, afresh=news))

    def _recover(self, error: Exception) -> None:
        """Treat a fault as a lost picture, and look at the table afresh."""
        log.error("The loop failed", exc_info=error)
        text = f"Something went wrong: {error!r}. The log has the details; refereeing goes on."
        table = self.table
        table.alerts["fault"], table.frame = text, None
        # The fault may lie in these steps too, and the dashboard must still hear of it.
        try:
            table.refereeing.lose_picture()
            self._report(news=True)
        except Exception:
            log.exception("Recovering failed")
            alerts = [Notice("fault", without_secrets(text))]
            self.board.post(structs.replace(self.board.read(), alerts=alerts))
        table.refereeing.watcher = table.new_watcher()
        self._stopping.wait(_STEP)

    def _save_the_rest(self) -> None:
        try:
            for journal in self.table.unsaved:
                with contextlib.closing(journal):
                    journal.write()
        except InputError as error:
            raise InputError(
                f"The latest calls could not be saved, and are lost. {error}"
            ) from error
