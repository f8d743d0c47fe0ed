"""The ``doctor`` command."""

from __future__ import annotations

import contextlib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from referee.errors import InputError
from session.storage.settings import Settings, load_settings
from speedref.options import (
    DataDir,
    LettersChoice,
    SourceChoice,
    chosen_folder,
    open_store,
    shipped_networks,
)
from speedref.printing import say

if TYPE_CHECKING:
    from session.pipeline.checkup import Checkup

_LIVE_SECONDS = 10  # long enough to lay a few cards
_FILE_SECONDS = 60  # about one game


def doctor(
    source: SourceChoice = None,
    seconds: Annotated[
        float | None,
        typer.Option(min=1, max=600, help="How long to watch: by default 10, or 60 of a file."),
    ] = None,
    letters: LettersChoice = None,
    data_dir: DataDir = None,
) -> None:
    """Check the camera, the light, the cards and this computer's speed."""
    # Imported here so that commands which need no vision start at once.
    from session.pipeline.checkup import await_permission, check_feed
    from session.pipeline.sources import PHONE, Source, first_webcam
    from vision.reading.signs import DeckLetters
    from vision.sources.feeds import FileFeed
    from vision.sources.webcams import list_webcams
    from web.addresses import network_addresses

    settings, problems = _check_history(data_dir)
    usual, deck = settings.source, DeckLetters(letters or settings.letters, settings.letters_seen)
    webcams = list_webcams()
    cameras = ", ".join(f"{webcam.number} ({webcam.name})" for webcam in webcams)
    print(f"Cameras: {cameras or 'none found'}")
    print(f"Address for a phone: {', '.join(network_addresses()[:-1]) or 'none; join a network'}")
    if source:
        chosen = Source.parse(source)
    elif usual and usual != PHONE.saved:
        chosen = Source.recall(usual, chosen_folder(data_dir))
    else:
        chosen = first_webcam() or Source.parse("0")
    networks = shipped_networks()
    with contextlib.closing(chosen.open()) as feed:
        await_permission(feed, say)
        if not isinstance(feed, FileFeed):
            seconds = seconds or _LIVE_SECONDS
            print(f"Watching for {seconds:g} s. Play a few cards on the piles, as in a game.")
        checkup = check_feed(feed, networks, deck, seconds or _FILE_SECONDS)
    _describe(feed.name, checkup)
    problems += checkup.problems
    print("\n".join(f"Problem: {problem}" for problem in problems) or "All is well.")
    raise typer.Exit(1 if problems else 0)


def _check_history(folder: Path | None) -> tuple[Settings, list[str]]:
    """The set-up that was used last, and what is wrong with the data folder."""
    settings = Settings()
    try:
        with open_store(folder) as store:
            settings = load_settings(store)
            store.check_writable()
            print(f"History: {store.folder}")
    except InputError as error:
        return settings, [str(error)]
    return settings, []


def _describe(name: str, checkup: Checkup) -> None:
    if checkup.size:
        mirrored = ", mirrored" if checkup.mirrored else ""
        print(
            f"Picture: {name}, {checkup.size[0]} by {checkup.size[1]} at "
            f"{checkup.frame_rate:.0f} frames a second{mirrored}"
        )
        print(f"Speed: {checkup.milliseconds_a_frame:.1f} ms of work a frame")
        print(
            "Motion: nothing moved; play a few cards to have that checked"
            if checkup.exposure is None
            else f"Motion: each frame spans about {1000 * checkup.exposure:.0f} ms of it"
        )
    if checkup.stops_down:
        print(f"Exposure: lowered to 1/{2**checkup.stops_down} of the camera's own, as in play")
    if checkup.card_length:
        print(f"Piles: both found, with cards {checkup.card_length:.0f} pixels long")
