"""Getting data out, and in again."""

import contextlib
import json
import zipfile
from pathlib import Path

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from session.exchange import archives
from session.storage.entries import Entry, Log, from_entry, to_entry
from session.storage.history import list_matches
from session.storage.search import EVERYTHING
from session.storage.store import Store
from tests.footage import WINNER, moment
from tests.scripts import NAMES
from vision.videos import Video


def test_judging_the_exported_sightings_gives_the_games_calls(tmp_path, history, speedref):
    (tmp_path / "a.csv").write_text(speedref("export", history, "--format", "csv").out)
    stored = speedref("replay", history, "--json").lines
    assert len(stored) > 40
    assert speedref("judge", tmp_path / "a.csv", "--json").lines == stored


def test_json_holds_the_whole_log(history, saved_demo, speedref):
    [document] = speedref("export", "last", "--format", "json").lines
    log, referee = Log.read(msgspec.convert(document["log"], list[Entry])), saved_demo[1].referee
    assert (log.events, log.calls, log.withdrawn) == (
        referee.events,
        referee.calls,
        referee.withdrawn,
    )


def test_rejudging_shows_what_differs_and_changes_nothing(history, speedref):
    before = speedref("export", history, "--format", "json").out
    assert speedref("replay", history, "--rejudge").out.startswith("No call differs")
    again = speedref("replay", history, "--rejudge", "--rules", "speed-doubles", "--json").lines
    changes = [(call["change"], call["call"]) for call in again if call["change"]]
    assert ("dropped", "late") in changes
    assert ("added", "play") in changes
    assert speedref("export", history, "--format", "json").out == before


@pytest.fixture
def archive(tmp_path, history, speedref):
    assert speedref("export", history, "--format", "archive", "-o", tmp_path / "a.zip").code == 0
    return tmp_path / "a.zip"


def test_an_archive_moves_a_session_with_its_video(tmp_path, history, archive, speedref):
    elsewhere = ("--data-dir", tmp_path / "elsewhere")
    assert speedref("import", archive, *elsewhere).code == 0
    [there], [here] = (
        speedref("export", history, "--format", "json", *at).lines for at in (elsewhere, ())
    )
    assert there["videos"]
    assert there | {"started": ""} == here | {"started": ""}
    assert speedref("history", "--json", *elsewhere).lines[0]["winner"] == NAMES[WINNER - 1]
    assert "already in this history" in speedref("import", archive, *elsewhere).err
    assert "exists already" in speedref("export", history, "--format", "archive", "-o", archive).err


def test_a_match_is_joined_again_from_its_sessions_archives(tmp_path, family, speedref):
    family.set(names=["North", "South"], rules={"match": "best-of"})
    family.play("North")
    family.set(swap=True, rule_changes={"same_rank": True})
    family.play("North")
    for number, game in enumerate(family.games()):
        speedref("export", game["session"], "--format", "archive", "-o", tmp_path / f"{number}.zip")
        speedref("import", tmp_path / f"{number}.zip", "--data-dir", tmp_path / "elsewhere")
    with contextlib.closing(Store(tmp_path / "elsewhere")) as store, store.reading() as db:
        [match] = list_matches(db, EVERYTHING, 0, 9)
    assert (match.players, match.score, match.winner) == (("South", "North"), (0, 2), "North")


def with_member(name, content):
    def change(path):
        with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as file:
            file.writestr(name, content)

    return change


def with_document(**changes):
    def change(path):
        with zipfile.ZipFile(path) as file:
            document = json.loads(file.read("session.json"))
        with zipfile.ZipFile(path, "w") as file:
            file.writestr("session.json", json.dumps(document | changes))

    return change


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (with_member("../../outside.mp4", b"x"), "no part of a session"),
        (with_member("video-1.mp4", bytes(30_000_000)), "far more than any video"),
        (with_document(session="../outside"), "not valid"),
        (with_document(videos=[{"file": "../../x.mp4", "start": 0, "end": 1}]), "not valid"),
        (with_document(format=99), "newer speedref"),
        (with_document(log=[{"type": "call"}]), "damaged"),
        (with_document(log=[{"type": "tick", "time": 1}]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:9999]), "not a speedref archive"),
    ],
)
def test_a_bad_archive_is_refused_whole(tmp_path, archive, speedref, change, cause):
    change(archive)
    ran = speedref("import", archive, "--data-dir", tmp_path / "new")
    assert (ran.code, str(archive) in ran.err, cause in ran.err) == (1, True, True)
    assert [path.name for path in (tmp_path / "new").rglob("*") if path.is_file()] == [
        "history.sqlite3"
    ]
    assert not list(tmp_path.rglob("outside*"))


def test_an_archive_over_the_limit_is_refused(tmp_path, archive, speedref, monkeypatch):
    monkeypatch.setattr(archives, "UPLOAD_BYTES", 100_000)
    assert "more than the limits" in speedref("import", archive, "--data-dir", tmp_path / "new").err


@pytest.mark.parametrize("with_video", [True, False])
def test_a_call_as_a_captioned_clip(tmp_path, data, history, saved_demo, speedref, with_video):
    for path in [] if with_video else list(data.rglob("*.mp4")):
        path.unlink()
    foul = next(call for call in saved_demo[1].referee.standing() if call.kind == "foul")
    assert abs(foul.time - moment("foul")) < 0.2
    speedref("export", history, "--format", "clip", "--call", foul.id, "-o", tmp_path / "clip.mp4")
    with Video(Path(tmp_path, "clip.mp4")) as clip:
        frames = list(clip.frames())
    assert 3.7 < frames[-1].time < 4.1
    assert len(frames) > 100 if with_video else len(frames) < 50
    assert frames[0].luma[-50:].max() > 200 > frames[0].luma[-50:].mean()


values = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from(["left", "7H", "card", "undo", "foul", [1, 2], {}])
)
keys = st.sampled_from(["time", "pile", "view", "card", "player", "action", "call", "final", "x"])


@given(
    st.sampled_from(["sighting", "tick", "command", "x"]), st.dictionaries(keys, values, max_size=3)
)
def test_any_entry_is_refused_or_survives_a_round_trip(kind, fields):
    try:
        event = from_entry(msgspec.convert({"type": kind, "time": 1} | fields, Entry))
    except ValueError:
        return
    assert (
        from_entry(msgspec.json.decode(msgspec.json.encode(to_entry(event)), type=Entry)) == event
    )
