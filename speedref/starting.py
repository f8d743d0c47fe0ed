"""What live play needs before it can begin: an address, a data folder, a log, and phones."""

from __future__ import annotations

import contextlib
import logging
import logging.handlers
import tempfile
import threading
import webbrowser
from collections.abc import Iterator
from pathlib import Path

import segno
from flask import Flask

from referee.errors import InputError
from session.errors import BusyError, UnwritableError
from session.live import Live
from session.pipeline.sources import Source
from session.storage.store import Store
from session.storage.tidying import tidy
from session.table import commands
from session.table.challenges import challenge
from speedref.instance import Instance
from speedref.options import chosen_folder, open_store
from speedref.printing import say
from vision.sources.addresses import without_secrets
from web.pairing import Pairing
from web.server import DEFAULT_PORT, Server, free_port
from web.waiting import Wait, create_waiting_app

_LOOPBACK = "127.0.0.1"
_RETRY = 1.0  # seconds between attempts on a data folder that cannot be written


class Dashboard:
    """One address on this computer, which serves one app after another."""

    def __init__(self, port: int | None, opens_browser: bool, instance: Instance) -> None:
        self._port, self._opens_browser, self._instance = port, opens_browser, instance
        self._server: Server | None = None
        self._is_announced = False

    def serve(self, app: Flask) -> int:
        """Returns the port."""

        if self._server:
            self._server.serve(app)
        else:
            port = free_port(_LOOPBACK, DEFAULT_PORT) if self._port is None else self._port
            self._server = Server(app, _LOOPBACK, port)
        self._port = self._server.port
        return self._port

    def announce(self) -> None:
        if self._is_announced or not self._port:
            return
        self._is_announced, url = True, _address(self._port)
        self._instance.post(self._port)
        print(f"The dashboard is at {url} (Quit there, or Ctrl-C, stops it).", flush=True)
        if self._opens_browser:
            # A text browser would hold the thread that opens it.
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()

    def close(self) -> None:
        server, self._server = self._server, None
        if server:
            server.stop()


def _address(port: int) -> str:
    return f"http://{_LOOPBACK}:{port}/"


def show_running(port: int, opens_browser: bool) -> None:
    print(f"speedref is running already, at {_address(port)}", flush=True)
    if opens_browser:
        webbrowser.open(_address(port))


def set_the_table(live: Live, source: str | None, against: str | None, name: str | None) -> None:
    """A source that is given as a flag is not remembered."""

    table, computer = live.table, None
    if against is not None:
        with live.store.reading() as db:
            computer = challenge(db, against, name)
    table.adopt(table.setup.against(computer))
    if source:
        table.switch(table.setup.watching(Source.parse(source)))
    else:
        try:
            commands.open_usual_source(table)
        except InputError as error:
            live.alert("source", str(error))
    live.show()


def listen_for_phones(live: Live, pairing: Pairing, app: Flask, show_code: bool) -> None:

    if show_code:
        pairing.start(app)
        segno.make(pairing.urls[0], error="l").terminal(compact=True)
        print(f"Scan the code, or open {pairing.urls[0]} on a phone on the same Wi-Fi.")
        print(
            "The phone will warn about the certificate, which was made on this computer; "
            "choose to go on."
        )
    elif pairing.was_paired:
        try:
            pairing.start(app)
        except InputError as error:
            live.alert("pairing", f"Paired phones cannot connect. {error}")


@contextlib.contextmanager
def writable_store(folder: Path | None, dashboard: Dashboard) -> Iterator[tuple[Store, str | None]]:
    """Waits for the data folder. Only on a person's word does a temporary one stand in."""

    wait = Wait("")
    while not wait.go_on.is_set():
        try:
            store = _open_for_play(chosen_folder(folder))
        except UnwritableError as error:
            is_news, wait.problem = not wait.problem, str(error)
            if is_news:
                say(f"{error} speedref waits, and starts as soon as it can.")
                dashboard.serve(create_waiting_app(wait))
                dashboard.announce()
            wait.go_on.wait(_RETRY)
        else:
            with contextlib.closing(store):
                yield store, None
            return
    with (
        tempfile.TemporaryDirectory(prefix="speedref-", ignore_cleanup_errors=True) as scratch,
        open_store(Path(scratch)) as store,
    ):
        yield (
            store,
            f"{wait.problem} Games are refereed, but will be forgotten when speedref stops.",
        )


def _open_for_play(folder: Path) -> Store:
    store = Store(folder)
    try:
        # Calls wait in memory for a database that is only busy.
        with contextlib.suppress(BusyError):
            store.check_writable()
            tidy(store)
    except UnwritableError:
        store.close()
        raise
    return store


class _WithoutSecrets(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return without_secrets(super().format(record))


def log_to(folder: Path) -> None:
    handler = logging.handlers.RotatingFileHandler(
        folder / "speedref.log", maxBytes=1_000_000, backupCount=1, encoding="utf-8", delay=True
    )
    handler.setFormatter(_WithoutSecrets("%(asctime)s %(threadName)s %(levelname)s %(message)s"))
    logging.basicConfig(handlers=[handler])
    # A full disk is on the dashboard already, and need not fill the terminal as well.
    logging.raiseExceptions = False
