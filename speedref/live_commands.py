"""The commands that watch a live source: play, demo and doctor."""

from __future__ import annotations

import contextlib
import logging
import logging.handlers
import signal
import tempfile
import threading
import webbrowser
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from referee.errors import InputError
from session.errors import UnwritableError
from session.presets import load_rules
from session.storage.store import Store
from session.storage.tidying import tidy
from speedref.options import (
    DataDir,
    RulesChoice,
    Source,
    chosen_folder,
    chosen_rules,
    open_store,
    shipped_networks,
)
from speedref.printing import say
from vision.sources.addresses import without_secrets

Port = Annotated[
    int | None,
    typer.Option(
        min=0, max=65535, help="The dashboard's port; by default the first free one from 8737."
    ),
]
NoBrowser = Annotated[
    bool, typer.Option("--no-browser", help="Do not open the dashboard in a browser.")
]
_LOOPBACK = "127.0.0.1"


def play(
    source: Source = None,
    phone: Annotated[
        bool, typer.Option("--phone", help="Pair a phone, as the camera unless --source is given.")
    ] = False,
    rules: RulesChoice = None,
    port: Port = None,
    no_browser: NoBrowser = False,
    data_dir: DataDir = None,
    against: Annotated[
        str | None,
        typer.Option(
            metavar="LEVEL",
            help="Play the computer: 1 to 5, `even`, or a player's name for their ghost.",
        ),
    ] = None,
    name: Annotated[str | None, typer.Option(help="With --against: your name.")] = None,
) -> None:
    """Referee live, with the dashboard."""
    # Imported here so that commands which need no vision start at once.
    import segno

    from session.live import Live
    from session.pipeline.sources import PHONE
    from session.table.challenges import challenge
    from web.app import create_app
    from web.pairing import Pairing
    from web.server import DEFAULT_PORT, Server, free_port

    if name and against is None:
        raise InputError("--name goes with --against; two players give their names on the page.")
    choice = chosen_rules(rules)
    chosen = load_rules(choice) if choice else None
    with contextlib.ExitStack() as stack:
        store, warning = stack.enter_context(_store_or_scratch(data_dir))
        _log_to(store.folder)
        live = Live(store, shipped_networks(), chosen)
        if warning:
            say(warning)
            live.alert("data_folder", warning)
        if against is not None:
            with store.reading() as db:
                live.face(challenge(db, against, name))
        pairing = Pairing(store.folder)
        app = create_app(live, pairing)
        server = Server(
            app, _LOOPBACK, free_port(_LOOPBACK, DEFAULT_PORT) if port is None else port
        )
        stack.callback(server.stop)
        stack.callback(pairing.stop)
        stack.callback(app.extensions["speedref"].uploads.cancel)
        pairing.first_port = min(server.port + 1, 65535)
        if source or phone:
            live.open(source or PHONE)
        else:
            live.open_usual_source()
        if phone or live.table.source == PHONE:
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
        url = f"http://{_LOOPBACK}:{server.port}/"
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: live.stop())
        print(f"The dashboard is at {url} (Ctrl-C stops it).", flush=True)
        if not no_browser:
            # A text browser would hold the thread that opens it.
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        # macOS asks for the camera only from the main thread, so the loop runs here.
        live.run()


def demo(
    rules: RulesChoice = None,
    port: Port = None,
    no_browser: NoBrowser = False,
    data_dir: DataDir = None,
) -> None:
    """Referee the simulated game that ships, with no camera."""
    play("demo", False, rules, port, no_browser, data_dir)


@contextlib.contextmanager
def _store_or_scratch(folder: Path | None) -> Iterator[tuple[Store, str | None]]:
    """A read-only data folder should not stop a game, so a temporary one stands in."""
    with contextlib.ExitStack() as stack:
        warning = None
        try:
            store = stack.enter_context(contextlib.closing(Store(chosen_folder(folder))))
            store.check_writable()
            tidy(store)
        except UnwritableError as error:
            scratch = stack.enter_context(
                tempfile.TemporaryDirectory(prefix="speedref-", ignore_cleanup_errors=True)
            )
            store = stack.enter_context(open_store(Path(scratch)))
            warning = f"{error} Games are refereed, but will be forgotten when speedref stops."
        yield store, warning


class _WithoutPasswords(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return without_secrets(super().format(record))


def _log_to(folder: Path) -> None:
    handler = logging.handlers.RotatingFileHandler(
        folder / "speedref.log", maxBytes=1_000_000, backupCount=1, encoding="utf-8", delay=True
    )
    handler.setFormatter(_WithoutPasswords("%(asctime)s %(threadName)s %(levelname)s %(message)s"))
    logging.basicConfig(handlers=[handler])
    # A full disk is on the dashboard already, and need not fill the terminal as well.
    logging.raiseExceptions = False
