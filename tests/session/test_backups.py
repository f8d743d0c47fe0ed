"""Backing up, restoring, and going back to an older database."""

import contextlib
import json
import shutil
import sqlite3
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.scripts import START
from tests.tables import Family
from tests.test_released import as_far_as

FORMAT_2 = Path(__file__).parents[1] / "format-2"
PAGES = ("games", "matches", "players")


@pytest.fixture
def elsewhere(tmp_path, networks):
    """Another computer. Make it after the first family has played: they share a stand-in camera."""
    with contextlib.ExitStack() as stack:
        yield lambda: stack.enter_context(contextlib.closing(Family(tmp_path / "other", networks)))


def restore(family, backup):
    reply = family.client.post("/api/restore", data=backup)
    assert reply.status_code == 200, reply.json
    return reply.json["added"]


def media(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.glob("sessions/*/*.*")}


def test_a_folder_of_format_2_opens_whole_and_goes_through_a_backup(
    tmp_path, data, networks, speedref
):
    """Release b0ea0d3 wrote it. It is never to be made again: it stands for what users have."""
    shutil.copytree(FORMAT_2 / "data", data)
    assert speedref("backup", tmp_path / "a.zip").code == 0
    assert speedref("restore", tmp_path / "a.zip", "--data-dir", tmp_path / "new").code == 0
    replies = json.loads((FORMAT_2 / "stored-replies.json").read_text("utf-8"))
    for folder in (data, tmp_path / "new"):
        with contextlib.closing(Family(folder, networks)) as family:
            assert {page: as_far_as(replies[page], family.get(page)) for page in PAGES} == replies
            assert family.get("settings")["names"] == ["South", "Zoë"]
        assert media(FORMAT_2 / "data").items() <= media(folder).items()
        assert [path for path in folder.glob("history*") if b"s3cr3t" in path.read_bytes()] == []
    assert "s3cr3t" in (data / "stream-address").read_text()


def test_import_takes_several_archives_and_goes_on_past_a_bad_one(tmp_path, speedref):
    older = FORMAT_2.with_name("released") / "archive.zip"
    ran = speedref("import", FORMAT_2 / "archive.zip", tmp_path / "missing.zip", older)
    assert (ran.code, ran.out.count("Imported"), "missing.zip" in ran.err) == (1, 2, True)
    assert sum(game["starred"] for game in speedref("history", "--json").lines) == 2


def test_what_is_deleted_leaves_the_copy_that_a_migration_saved(data, networks):
    shutil.copytree(FORMAT_2 / "data", data)
    with contextlib.closing(Family(data, networks)) as family:
        session = family.games()[0]["session"]
        family.delete("games/1")
        family.delete("players/1")
    copy = (data / "history.format-2.sqlite3").read_bytes()
    assert (session.encode() in copy, b"North" in copy, b"South" in copy) == (False, False, True)


def test_a_backup_during_play_and_a_later_one_add_up(family, elsewhere):
    family.set(names=["North", "South"], rules={"match": "best-of"})
    family.play("North")
    family.lay(START + "1 left 6S 1")
    during = family.download("backup.zip")
    family.post("commands", action="winner", player=2)
    family.lay("0 left empty; 0 right empty", pause=5)
    family.play("North")
    after, other = family.download("backup.zip"), elsewhere()
    assert [restore(other, backup) for backup in (during, after, during)] == [2, 1, 0]
    assert [other.get(page) for page in PAGES] == [family.get(page) for page in PAGES]
    assert other.get("settings")["names"] == ["North", "South"]


def test_restoring_adds_to_the_games_that_are_there(family, elsewhere):
    family.set(names=["North", "South"])
    family.play("North")
    backup, other = family.download("backup.zip"), elsewhere()
    other.set(names=["East", "South"])
    other.play("East")
    assert restore(other, backup) == 1
    assert [game["winner"] for game in other.games()] == ["East", "North"]
    assert (other.ladder()["South"][1:], other.get("settings")["names"][0]) == ((0, 2), "East")


def test_games_that_follow_a_log_which_went_another_way_are_restored_too(family, elsewhere):
    family.play(1)
    first = family.download("backup.zip")
    family.play(2)
    second, other = family.download("backup.zip"), elsewhere()
    restore(other, first)
    other.post("games/1/commands", action="abandon")
    assert [restore(other, second), restore(other, second)] == [1, 0]
    assert [game["result"] for game in other.games()] == ["abandon", "win"]


def test_a_deleted_players_games_still_count_after_an_import(family, elsewhere):
    family.set(names=["North", "South"])
    family.play("North")
    family.play("South")
    family.delete("players/1")
    archive, other = family.download("sessions/last/archive.zip"), elsewhere()
    other.client.post("/api/import", data=archive)
    assert other.ladder() == family.ladder()


def test_one_archive_that_is_sent_twice_at_once_is_imported_once(family):
    def send(_):
        archive = (FORMAT_2 / "archive.zip").read_bytes()
        return family.client.application.test_client().post("/api/import", data=archive).status_code

    with ThreadPoolExecutor(3) as senders:
        assert sorted(senders.map(send, range(3))) == [200, 400, 400]
    assert family.get("games/1")["videos"]


def test_a_damaged_backup_adds_nothing(tmp_path, data, speedref):
    shutil.copytree(FORMAT_2 / "data", data)
    speedref("backup", backup := tmp_path / "a.zip")
    with zipfile.ZipFile(backup) as file:
        last = file.infolist()[-1]
    content = bytearray(backup.read_bytes())
    content[last.header_offset + 150] ^= 0xFF
    backup.write_bytes(content)
    new = ("--data-dir", tmp_path / "new")
    assert "is damaged" in speedref("restore", backup, *new).err
    assert speedref("history", "--json", *new).lines == []


def test_newer_video_outlasts_an_older_database(tmp_path, data, opening, speedref):
    speedref("history")
    shutil.copy(data / "history.sqlite3", tmp_path / "older")
    speedref("replay", opening, "--save")
    before = media(data)
    shutil.copy(tmp_path / "older", data / "history.sqlite3")
    [video] = data.rglob("*.mp4")
    assert (str(video) in speedref("history").err, media(data)) == (True, before)
    assert speedref("replay", video, "--save").code == 0
    assert len(speedref("history", "--json").lines) == 1


def test_video_outlasts_a_database_that_was_copied_before_the_first_play(
    tmp_path, family, speedref
):
    family.lay(START)
    with (
        contextlib.closing(sqlite3.connect(tmp_path / "older")) as older,
        family.store.reading() as db,
    ):
        db.backup(older)
    family.lay("0 left 6S 1; 1 left 7S 2")
    family.close()
    before = media(family.folder)
    shutil.copy(tmp_path / "older", family.store.path)
    assert "video-" in speedref("history").err
    assert media(family.folder) == before != {}


def test_a_game_that_was_corrected_away_can_still_be_undone_after_a_restore(family, elsewhere):
    family.set(names=["North", "South"])
    state = family.lay(START + "1 left 6S 1")
    family.post("commands", action="remove", call=state["last_call"])
    backup, other = family.download("backup.zip"), elsewhere()
    assert (restore(other, backup), restore(other, backup), other.games()) == (0, 0, [])
    other.post(f"sessions/{state['session']}/commands", action="undo")
    assert [game["players"] for game in other.games()] == [["North", "South"]]


def test_a_stray_video_is_no_longer_reported_once_it_is_taken_in(speedref, data, opening):
    stray = data / "sessions" / "20260101-120000-abcd" / "video-0.mp4"
    stray.parent.mkdir(parents=True)
    shutil.copy(opening, stray)
    assert str(stray) in speedref("history").err
    speedref("replay", stray, "--save")
    assert (speedref("history").err, stray.exists()) == ("", True)
