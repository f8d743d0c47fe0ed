"""What the commands share: their common options, and the parts that those open."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from session.errors import DiskFullError
from session.storage.store import Store, data_folder
from session.storage.tidying import tidy
from vision.reading.letters import Letters
from vision.sources.paths import pasted_path

if TYPE_CHECKING:
    from vision.reading.networks import Networks

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON Lines, and nothing else.")]
RulesChoice = Annotated[
    str | None,
    typer.Option("--rules", metavar="PRESET|FILE", help="The rules; `speedref rules` lists them."),
]
LettersChoice = Annotated[
    Letters | None,
    typer.Option(
        "--letters",
        case_sensitive=False,
        help="The letters on the deck's court cards. By default they are worked out.",
    ),
]
DataDir = Annotated[
    Path | None, typer.Option("--data-dir", help="Where history is kept. Also SPEEDREF_DATA.")
]
SourceChoice = Annotated[
    str | None,
    typer.Option(
        "--source", metavar="CAMERA|URL|FILE", help="A camera's number, a stream or a video."
    ),
]


def chosen_folder(folder: Path | None) -> Path:
    return data_folder(pasted_path(folder) if folder else None)


@contextlib.contextmanager
def open_store(folder: Path | None) -> Iterator[Store]:
    """On a full disk too, so that games can be listed and deleted there."""
    try:
        store = Store(chosen_folder(folder))
    except DiskFullError:
        store = Store(chosen_folder(folder), alone=True)
    with contextlib.closing(store):
        tidy(store)
        yield store


def shipped_networks(for_photos: bool = False) -> Networks:
    # Imported here so that commands which need no vision start at once.
    from models import weights
    from vision.reading.networks import Networks, Weights

    shipped = Weights.in_folder(weights.FOLDER)
    return Networks(shipped.for_photos() if for_photos else shipped)
