"""Live play, put together: the loop runs the table's pipeline, and posts what there is to show."""

from __future__ import annotations

import contextlib
import logging
import threading
import time
from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

from msgspec import structs

from referee.errors import InputError
from referee.rules import Rules
from session.display.board import Board
from session.display.reporter import Reporter
from session.display.state import LiveState, Notice
from session.display.tonight import Tonight
from session.pipeline.loop import Loop
from session.storage.store import Store
from session.table import resuming
from session.table.editing import Editor
from session.table.table import Table
from vision.reading.letters import Letters
from vision.reading.networks import Networks

_STEP = 0.03  # seconds that the loop waits for a frame before it looks at its requests
_ROUTINE = 0.2  # seconds between states when there is no news

P = ParamSpec("P")
T = TypeVar("T")
log = logging.getLogger(__name__)


class Live:
    """Call :meth:`run` on one thread. Others read ``board`` and the set-up, and :meth:`ask`."""

    def __init__(
        self,
        store: Store,
        networks: Networks,
        rules: Rules | None = None,
        letters: Letters | None = None,
    ) -> None:
        """``rules`` and ``letters`` are as for :class:`Table`."""
        self.store, self.networks = store, networks
        self.table = Table(store, networks, rules, letters)
        self.stopped = threading.Event()  # the loop has ended, and has saved what it could
        self._offer = resuming.unfinished_match(store)
        self._alerts: dict[str, str] = {}
        self.tonight = Tonight(self.table)
        self.tonight.follow(asked=True)
        self._reporter, self._reported_at = Reporter(self.table), 0.0
        self._loop = Loop(self._step, self._recover)
        self.board = Board(self._state(afresh=True))

    def run(self) -> None:
        """Raises InputError at the end if there are calls that could not be saved."""
        with contextlib.ExitStack() as afterward:
            afterward.callback(self.stopped.set)
            afterward.callback(self.table.pipeline.close)
            self._loop.run()

    def stop(self) -> None:
        self._loop.stop()

    def ask(
        self, command: Callable[Concatenate[Table, P], T], *args: P.args, **more: P.kwargs
    ) -> T:
        """Give the table a command from any other thread. By the time it returns, that shows."""

        def obey() -> T:
            result = command(self.table, *args, **more)
            self._report(news=True, asked=True)
            return result

        return self._loop.ask(obey)

    def edit(self, session: str, change: Callable[[Editor], T]) -> T:
        """Edit a session from any thread. Only the live one holds up the loop."""

        def edit_live(table: Table) -> T:
            is_live = table.pipeline.session == session
            return change(Editor(self.store, session, table.pipeline if is_live else None))

        if self.board.read().session == session:
            return self.ask(edit_live)
        result = change(Editor(self.store, session))
        self.refresh()
        return result

    def refresh(self) -> None:
        """The history has changed, and with it perhaps the match at the table or on offer."""

        def look_again(table: Table) -> None:
            offer = self._offer
            self._offer = offer and resuming.unfinished_match(table.store, offer.id)

        self.ask(look_again)

    def answer_offer(self, accept: bool) -> None:
        """Resume the match that was cut short, or end it."""

        def answer(table: Table) -> None:
            if self._offer is None:
                raise InputError("There is no match to resume.")
            (resuming.resume if accept else resuming.decline)(table, self._offer)
            self._offer = None

        self.ask(answer)

    def alert(self, code: str, text: str) -> None:
        """Something that went wrong before the loop began."""
        self._alerts[code] = text
        self.show()

    def show(self) -> None:
        """Post what was done to the table before the loop began."""
        self._report(news=True, asked=True)

    def _step(self) -> None:
        self._report(news=self.table.pipeline.step(_STEP))

    def _report(self, news: bool, asked: bool = False) -> None:
        """A call is written before it is shown."""
        now = time.monotonic()
        news |= self.table.pipeline.save()
        if news:
            self.tonight.follow(asked)
            self.table.remember_letters()
        if news or now - self._reported_at >= _ROUTINE:
            self._reported_at = now
            self._drop_what_is_stale()
            self.board.post(self._state(afresh=news))

    def _drop_what_is_stale(self) -> None:
        pipeline = self.table.pipeline
        game, journal = pipeline.refereeing.state.game, pipeline.refereeing.journal
        if game and game.winner and journal and journal.session.counts:
            self._offer = None
        if pipeline.watching:
            self._alerts.pop("source", None)

    def _state(self, afresh: bool) -> LiveState:
        evening = self.tonight.shown.report if self.tonight.shown else None
        return self._reporter.report(self._offer, evening, self._alerts, afresh)

    def _recover(self, error: Exception) -> None:
        log.error("The loop failed", exc_info=error)
        text = "Something went wrong. The log has the details; refereeing goes on."
        self._alerts["fault"] = text
        # The fault may lie in these steps too, and the dashboard must still hear of it.
        try:
            self.table.pipeline.look_afresh()
            self._report(news=True)
        except Exception:
            log.exception("Recovering failed")
            alerts = [Notice("fault", text)]
            self.board.post(structs.replace(self.board.read(), alerts=alerts))
        time.sleep(_STEP)
