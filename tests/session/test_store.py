"""The database is never harmed, and what a released version stored still opens."""

import contextlib
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from referee.errors import InputError
from referee.events import Action, Command
from referee.rules import Rules
from session.reports.review import game_details
from session.storage.history import list_games
from session.storage.ladder import ladder
from session.storage.schema import FORMAT, MIGRATIONS
from session.storage.settings import load_settings
from session.storage.store import Store
from session.table.editing import Editor
from tests.scripts import NAMES
from tests.stored import store_session, won_by
from vision.videos import Video

FORMAT_1 = Path(__file__).parents[1] / "format-1"


def sql(path, statement):
    with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(statement).fetchall()


def test_a_format_1_folder_opens_whole(data, speedref):
    """The folder is never to be made again: it stands for what users have."""
    shutil.copytree(FORMAT_1, data)
    with contextlib.closing(Store(data)) as store:
        assert load_settings(store).names == NAMES
        assert [(row.name, row.won) for row in ladder(store)] == [
            (NAMES[1], 2),
            (NAMES[0], 0),
        ]
        filmed, corrected = game_details(store, 3), game_details(store, 1)
        assert (corrected.starred, corrected.match.score) == (True, (2, 0))
        with Video(store.files_of(filmed.session) / filmed.videos[0].file) as video:
            assert len(list(video.frames())) > 100
        Editor(store, corrected.session).correct(Command(0, Action.UNDO, corrected.calls[0].id))
        assert game_details(store, 1).winner == NAMES[0]
    calls = speedref("replay", filmed.session, "--json").lines
    assert [call["card"] for call in calls[:3]] == ["KS", "2C", "3C"]


def test_a_migration_keeps_the_data_and_a_backup(data):
    shutil.copytree(FORMAT_1, data)
    later = (*MIGRATIONS, ("ALTER TABLE players ADD COLUMN club TEXT",))
    with contextlib.closing(Store(data, later)) as store, store.reading() as db:
        assert len(list(list_games(db))) == 3
    assert sql(store.path, "PRAGMA user_version") == [(FORMAT + 1,)]
    assert sql(data / "history.format-1.sqlite3", "SELECT count(*) FROM games") == [(3,)]


def test_a_failed_migration_changes_nothing(data):
    shutil.copytree(FORMAT_1, data)
    with pytest.raises(InputError):
        Store(data, (*MIGRATIONS, ("DELETE FROM settings", "not SQL")))
    assert sql(data / "history.sqlite3", "SELECT count(*) > 0 FROM settings") == [(1,)]


def test_migrating_forgets_the_passwords_that_format_1_kept(data, speedref):
    shutil.copytree(FORMAT_1.with_name("released") / "data", data)
    assert b"hunter2" in (data / "history.sqlite3").read_bytes()
    assert len(speedref("history", "--json").lines) == 7
    assert [path for path in data.glob("history*") if b"hunter2" in path.read_bytes()] == []


def test_the_video_of_a_database_that_was_moved_away_is_not_cleared_up(data, speedref):
    shutil.copytree(FORMAT_1, data)
    (data / "history.sqlite3").unlink()
    assert speedref("history").out == "No games yet.\n"
    assert any(data.rglob("*.mp4"))


def scribble(path):
    content = path.read_bytes()
    path.write_bytes(content[:8192] + b"\xff" * 20000 + content[28192:])


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda path: path.write_bytes(b"not a database" * 99), "is damaged"),
        (scribble, "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:30000]), "is damaged"),
        (lambda path: sql(path, "PRAGMA application_id = 7"), "another program"),
        (lambda path: sql(path, "PRAGMA user_version = 99"), "newer speedref"),
    ],
)
@pytest.mark.parametrize("command", [["history"], ["demo", "--no-browser", "--port", 0]])
def test_a_damaged_or_newer_database_is_reported_and_left(data, speedref, harm, cause, command):
    shutil.copytree(FORMAT_1, data)
    harm(data / "history.sqlite3")
    before = (data / "history.sqlite3").read_bytes()
    ran = speedref(*command)
    assert (ran.code, cause in ran.err) == (1, True)
    assert (data / "history.sqlite3").read_bytes() == before


WRITER = """
import sys, pathlib
from referee.rules import Rules
from session.storage.store import Store
from tests.stored import store_session, won_by
store = Store(pathlib.Path(sys.argv[1]))
store_session(store, Rules(), *[(("North", "South"), won_by(1))] * 30)
"""


def test_copies_that_start_together_on_one_folder_lose_nothing(data):
    copies = [subprocess.Popen([sys.executable, "-c", WRITER, data]) for _ in range(3)]
    assert [copy.wait() for copy in copies] == [0, 0, 0]
    with contextlib.closing(Store(data)) as store:
        assert [(row.won, row.lost) for row in ladder(store)] == [(90, 0), (0, 90)]
    assert sql(store.path, "PRAGMA integrity_check") == [("ok",)]


def test_a_session_that_another_copy_is_running_cannot_be_corrected(store):
    session = store_session(store, Rules(), (NAMES, won_by(1)))
    lock = store.claim(session)
    with pytest.raises(InputError, match="still being refereed"):
        Editor(store, session).correct(Command(0, Action.ABANDON))
    lock.release()
