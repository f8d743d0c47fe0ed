"""Rules by name or by file."""

from __future__ import annotations

import tomllib
from pathlib import Path

import seeds
from referee.errors import InputError
from referee.rules import Rules
from session.limits import RULES_FILE_BYTES
from session.text_files import read_text
from vision.sources.paths import pasted_path

SEEDS = Path(seeds.__file__).parent
_PRESETS = SEEDS / "rules"


def presets() -> dict[str, str]:
    """Each preset's name, and the line that describes it."""
    paths = sorted(
        _PRESETS.glob("*.toml"), key=lambda path: (not path.stem.startswith("speed"), path.stem)
    )
    firsts = (path.read_text("utf-8").splitlines()[0].lstrip("# ") for path in paths)
    return {
        path.stem: first.split(". ")[0].rstrip(".")
        for path, first in zip(paths, firsts, strict=True)
    }


def load_preset(name: str) -> Rules:
    if name.lower() not in presets():
        raise InputError(
            f"There are no rules called {name!r}; "
            f"use a .toml file or one of {', '.join(presets())}."
        )
    return _load_file(_PRESETS / f"{name.lower()}.toml")


def load_rules(choice: str) -> Rules:
    """The preset of that name, or else the rules in that file."""
    path = pasted_path(choice)
    is_file = choice.lower() not in presets() and (path.suffix or path.is_file())
    return _load_file(path) if is_file else load_preset(choice)


def _load_file(path: Path) -> Rules:
    text = read_text(path, RULES_FILE_BYTES)
    try:
        written = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{path} is not valid TOML: {error}; write lines like ace_wraps = false, "
            'and put words in quotes, as in restart = "turn-over".'
        ) from error
    settings = {key.lower().replace("-", "_"): value for key, value in written.items()}
    if len(settings) < len(written):
        raise InputError(f"{path} gives one setting twice; remove one of the lines.")
    try:
        base = load_preset(str(settings.pop("based_on"))) if "based_on" in settings else Rules()
        return base.changed({"name": path.stem[:60]} | settings)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
