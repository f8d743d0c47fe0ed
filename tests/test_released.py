"""What release ac9a7d7 stored still opens whole, and what it offered still works.

That release wrote the data in ``tests/released``. It stands for what users have, so it is never
made again. Of names, flags and replies, what the manual shows is pinned: it may only grow.
"""

import csv
import inspect
import io
import json
import pkgutil
import shutil
import zipfile
from datetime import datetime
from pathlib import Path

import pytest
import typer

from benchmarks.running import wait_for
from speedref.cli import app as command_line

RELEASED = Path(__file__).parent / "released"
FILMED = "20261226-082704-3ac6"  # the session that has a video, and that was exported


def released(name):
    return json.loads((RELEASED / name).read_text("utf-8"))


def as_far_as(old, new):
    """``new`` less the fields that ``old`` did not have."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: as_far_as(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(as_far_as, old, new))
    return new


def fields(value, within=""):
    """The dotted path of every field in a reply."""
    if isinstance(value, list):
        return {path for item in value for path in fields(item, within)}
    items = value.items() if isinstance(value, dict) else ()
    return {
        path for key, item in items for path in {within + key, *fields(item, f"{within}{key}.")}
    }


@pytest.fixture(autouse=True)
def old_folder(data):
    shutil.copytree(RELEASED / "data", data)


def test_the_data_folder_gives_the_same_replies(client):
    for path, old in released("stored-replies.json").items():
        new = client.get(f"/api/{path}").json
        if path.startswith("players/"):  # the manual promises no field of a player's record
            old = as_far_as(new, old)
        assert as_far_as(old, new) == old, path


def test_the_data_folder_keeps_its_video_and_pictures(client):
    folder = RELEASED / "data" / "sessions" / FILMED
    for path, file in (("videos/video-0.mp4", "video-0.mp4"), ("pictures/6", "picture-6.jpg")):
        with client.get(f"/api/sessions/{FILMED}/{path}") as reply:
            assert reply.data == (folder / file).read_bytes()


def test_the_data_folder_keeps_its_settings(client):
    settings = client.get("/api/settings").json
    assert (settings["names"], settings["video_gigabytes"]) == (["李", "<b>Zoë</b>"], 1.5)
    assert (settings["rules"]["same_rank"], settings["rules"]["match_target"]) == (True, 5)


@pytest.mark.parametrize("command", released("printed.json"))
def test_the_commands_print_the_same_json(speedref, command):
    old, new = released("printed.json")[command], speedref(*command.split()).lines
    if command.startswith("export"):
        assert new[0].pop("format") >= old[0].pop("format")
    assert as_far_as(old, new) == old


def test_the_csv_exports_are_the_same(speedref):
    for file, command in (("results.csv", "history --csv"), ("sightings.csv", f"export {FILMED}")):
        old = list(csv.DictReader(io.StringIO((RELEASED / file).read_text("utf-8"))))
        new = list(csv.DictReader(io.StringIO(speedref(*command.split()).out)))
        for row in (*old, *new):  # the same moment, in whatever time zone
            row["started"] = "started" in row and datetime.fromisoformat(row["started"])
        assert as_far_as(old, new) == old


def test_the_exported_sightings_are_judged_as_they_were(speedref):
    def ruled(calls):
        keys = ("time", "call", "pile", "card", "player")
        return [[call[key] for key in keys] for call in calls if not call["withdrawn"]]

    old = released("printed.json")[f"replay {FILMED} --json"]
    assert ruled(speedref("judge", RELEASED / "sightings.csv", "--json").lines) == ruled(old)


def test_the_archive_is_imported_whole(tmp_path, speedref):
    elsewhere = ("--data-dir", tmp_path / "elsewhere")
    assert speedref("import", RELEASED / "archive.zip", *elsewhere).code == 0
    old = released("printed.json")[f"replay {FILMED} --json"]
    assert as_far_as(old, speedref("replay", FILMED, "--json", *elsewhere).lines) == old
    [game] = speedref("history", "--json", *elsewhere).lines
    assert (game["players"], game["starred"]) == (["North", "East"], True)
    with zipfile.ZipFile(RELEASED / "archive.zip") as archive:
        for name in set(archive.namelist()) - {"session.json"}:
            assert (elsewhere[1] / "sessions" / FILMED / name).read_bytes() == archive.read(name)


@pytest.mark.parametrize(("name", "old"), released("names.json").items())
def test_a_public_name_is_called_as_it_was(name, old):
    """A parameter that ends in ``=`` had a default."""
    found = pkgutil.resolve_name(name)
    assert {member: found[member].value for member in old.get("members", ())} == old.get(
        "members", {}
    )
    if "parameters" in old:
        own = [each for each in inspect.signature(found).parameters.values() if each.name != "self"]
        kept, added = own[: len(old["parameters"])], own[len(old["parameters"]) :]
        assert [each.name for each in kept] == [each.rstrip("=") for each in old["parameters"]]
        optional = [each for each in kept if f"{each.name}=" in old["parameters"]] + added
        assert [each.name for each in optional if each.default is each.empty] == []


def test_every_flag_is_still_taken():
    root = typer.main.get_command(command_line)
    for name, old in released("flags.json").items():
        command = root.commands[name] if name else root
        assert set(old) <= {flag for each in command.params for flag in each.opts}, name


def test_every_route_is_still_served(app):
    routes = app.url_map.bind("localhost")
    old = [line.split() for line in (RELEASED / "routes.txt").read_text().splitlines()]
    assert [path for method, path in old if not routes.test(path, method)] == []


def test_every_field_of_the_live_replies_is_still_sent(client, opening):
    before = client.get("/api/state").json
    client.post("/api/settings", json={"source": str(opening)})
    wait_for(lambda: client.get("/api/state").json["source"]["ended"])
    after = client.post("/api/commands", json={"action": "winner", "player": 1}).json
    for request, old in released("reply-fields.json").items():
        method, path = request.split()
        reply = [before, after] if path == "/api/state" else None
        reply = reply or client.open(path, method=method, json={}).json
        assert set(old) - fields(reply) == set(), request
