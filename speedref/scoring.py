"""The ``score`` command."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from referee.errors import InputError
from speedref.options import AsJson, shipped_networks
from speedref.printing import print_json, say
from vision.sources.paths import pasted_path

if TYPE_CHECKING:
    from session.exchange.report_scores import Score


def score(
    folder: Annotated[Path, typer.Argument(help="A folder of saved reports, or one report.")],
    as_json: AsJson = False,
) -> None:
    """Referee saved reports again, and say what is still wrong."""
    # Imported here so that commands which need no vision start at once.
    from session.exchange.report_scores import score_report

    paths, networks, passed = _reports_in(pasted_path(folder)), shipped_networks(), 0
    for path in paths:
        try:
            result = score_report(path, networks)
        except InputError as error:
            say(str(error))
            continue
        passed += result.passes
        if as_json:
            print_json([result])
        else:
            print(_describe(result))
    if not as_json:
        print(f"{passed} of {len(paths)} reports pass.")
    raise typer.Exit(0 if passed == len(paths) else 1)


def _reports_in(folder: Path) -> list[Path]:
    if not folder.exists():
        raise InputError(f"{folder} does not exist; check the path.")
    found = (path for path in folder.rglob("[!.]*") if path.suffix.lower() == ".zip")
    paths = [folder] if folder.is_file() else sorted(found)
    if not paths:
        raise InputError(f"{folder} holds no reports; they are ZIP files from Save a report.")
    return paths


def _describe(result: Score) -> str:
    outcome = "passes" if result.passes else "fails"
    cards = f"{result.alike} of {result.cards} cards are called alike from its {result.judged_from}"
    faults = result.still_wrong + ([] if result.same_winner else ["another result"])
    return "\n  ".join([f"{result.report} {outcome}: {cards}.", *faults])
