"""The commands that watch a live source: play and demo."""

from __future__ import annotations

import contextlib
import signal
from typing import Annotated

import typer

from referee.errors import InputError
from session.presets import load_rules
from speedref.icons import FirstRunOffer
from speedref.instance import Instance
from speedref.options import (
    DataDir,
    LettersChoice,
    RulesChoice,
    SourceChoice,
    chosen_folder,
    shipped_networks,
)

Port = Annotated[
    int | None,
    typer.Option(
        min=0, max=65535, help="The dashboard's port; by default the first free one from 8737."
    ),
]
NoBrowser = Annotated[
    bool, typer.Option("--no-browser", help="Do not open the dashboard in a browser.")
]


def play(
    source: SourceChoice = None,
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
    letters: LettersChoice = None,
) -> None:
    """Referee live, with the dashboard."""
    # Imported here so that commands which need no vision start at once.
    from session.live import Live
    from session.pipeline.sources import PHONE
    from speedref import starting
    from web.app import create_app
    from web.pairing import Pairing

    if name and against is None:
        raise InputError("--name goes with --against; two players give their names on the page.")
    chosen = load_rules(rules) if rules else None
    with contextlib.ExitStack() as stack:
        instance = stack.enter_context(contextlib.closing(Instance(chosen_folder(data_dir))))
        wants_its_own = port is not None or any((source, phone, rules, against, letters))
        if wants_its_own:
            instance.claim()
        elif running_at := instance.port_of_another():
            starting.show_running(running_at, not no_browser)
            return
        dashboard = stack.enter_context(
            contextlib.closing(starting.Dashboard(port, not no_browser, instance))
        )
        store, warning = stack.enter_context(starting.writable_store(data_dir, dashboard))
        stack.callback(dashboard.close)  # before the store, which its requests use
        starting.log_to(store.folder)
        live, pairing = Live(store, shipped_networks(), chosen, letters), Pairing(store.folder)
        app = create_app(live, pairing, None if no_browser else FirstRunOffer())
        pairing.first_port = min(dashboard.serve(app) + 1, 65535)
        stack.callback(pairing.stop)
        stack.callback(app.extensions["speedref"].uploads.cancel)
        if warning:
            live.alert("data_folder", warning)
        starting.set_the_table(live, source or (PHONE.address if phone else None), against, name)
        starting.listen_for_phones(
            live, pairing, app, show_code=phone or live.table.setup.source == PHONE
        )
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: live.stop())
        dashboard.announce()
        stack.callback(instance.withdraw)  # first, so that nobody is sent to a closing page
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
