"""The ``speedref`` command."""

from __future__ import annotations

import io
import sys
from importlib import metadata
from typing import Annotated

import typer

from referee.errors import InputError
from speedref import (
    data_commands,
    doctor,
    failures,
    file_commands,
    history_commands,
    icons,
    live_commands,
    scoring,
)
from speedref.printing import say

# Plain help, since the rich kind shows a flag as if it took a value.
app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for _command in (
    live_commands.play,
    live_commands.demo,
    file_commands.replay,
    file_commands.judge,
    file_commands.read,
    file_commands.rules,
    history_commands.history,
    history_commands.delete,
    data_commands.export,
    data_commands.backup,
    data_commands.restore,
    scoring.score,
    doctor.doctor,
    icons.icon,
):
    app.command()(_command)
app.command("import")(data_commands.import_archives)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"speedref {metadata.version('speedref')}")
        raise typer.Exit


@app.callback()
def _before(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    """A camera referee for the card game Speed, played with real cards."""


def main() -> None:
    # On Windows a pipe has a legacy code page, which cannot carry every name.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        try:
            app(prog_name="speedref")
        finally:
            sys.stdout.flush()
    except InputError as error:
        say(str(error))
        sys.exit(1)
    except ImportError as error:
        say(failures.explain(error))
        sys.exit(1)
    except OSError as error:
        say(f"{str(error.filename or 'The output')[:200]} cannot be used ({error.strerror}).")
        # Python would try to write what is left of the output once more as it exits.
        sys.stdout = io.StringIO()
        sys.exit(1)
