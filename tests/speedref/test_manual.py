"""The manual's examples run and print what it shows, and its links lead somewhere."""

import doctest
import re
import shlex
from pathlib import Path

import pytest
import typer

from speedref.cli import app

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = [
    example.split("\n", 1)
    for page in PAGES
    for block in re.findall(r"```console\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    for example in block.split("$ speedref ")[1:]
]


@pytest.mark.parametrize(("command", "shown"), EXAMPLES, ids=[command for command, _ in EXAMPLES])
def test_a_command_prints_what_is_shown(speedref, monkeypatch, command, shown):
    monkeypatch.chdir(ROOT)
    ran, flags = speedref(*shlex.split(command)), doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    assert doctest.OutputChecker().check_output(shown, ran.out, flags), ran.out + ran.err


def test_the_python_examples(monkeypatch):
    monkeypatch.chdir(ROOT)
    results = doctest.testfile(
        str(ROOT / "docs" / "python.md"), module_relative=False, encoding="utf-8"
    )
    assert (results.failed, results.attempted > 5) == (0, True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_command_and_flag_is_documented():
    manual = (ROOT / "docs" / "command-line.md").read_text("utf-8")
    for name, command in typer.main.get_command(app).commands.items():
        flags = [flag for each in command.params for flag in each.opts if flag.startswith("--")]
        assert [word for word in (f"`{name}", *flags) if word not in manual] == []
