"""The real command as a process of its own: stopped, killed, fenced in and starved."""

import contextlib
import http.client
import os
import re
import shutil
import signal
import socket
import ssl
import subprocess
import sys
import urllib.error
import zipfile
from pathlib import Path
from urllib.parse import urlsplit

import PIL.Image
import psutil
import pytest

from benchmarks.mjpeg import MjpegServer
from benchmarks.running import COMMAND, running, wait_for
from session import limits
from session.pipeline.sources import DEMO_VIDEO
from tests.footage import jpegs
from vision.videos import Video

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals and limits")


# The command, with its listener for phones kept to loopback.
ON_LOOPBACK = [
    sys.executable,
    "-c",
    "import web.pairing as p; p.EVERY_ADDRESS = '127.0.0.1'; import speedref.__main__",
]


def plays(count):
    return lambda state: sum(call["call"] == "play" for call in state["calls"]) >= count


def shown(calls):
    return [(call["time"], call["call"], call["card"]) for call in calls]


def test_after_kill_9_nothing_shown_is_lost_and_the_match_is_offered(data, opening, speedref):
    with running(data, "play", "--source", opening) as app:
        state = app.state_when(plays(3))
        app.process.kill()
    stored = speedref("replay", state["session"], "--json").lines
    assert shown(stored)[: len(state["calls"])] == shown(state["calls"])
    with Video(next(data.rglob("*.mp4"))) as video:
        assert max(frame.time for frame in video.frames()) > state["time"] - 2
    with running(data, "play") as app:
        assert app.api("state")["resume"]["session"] == state["session"]
        assert app.api("resume", {"accept": False})["resume"] is None


def test_ctrl_c_stops_cleanly_even_with_a_viewer_that_stopped_reading(data, opening, speedref):
    with running(data, "play", "--source", opening) as app, socket.socket() as viewer:
        viewer.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        viewer.connect(("127.0.0.1", urlsplit(app.url).port))
        app.state_when(lambda state: state["calls"])
        viewer.sendall(b"GET /api/preview.jpg HTTP/1.1\r\nHost: localhost\r\n\r\n" * 400)
        state = app.state_when(plays(3))
        app.process.send_signal(signal.SIGINT)
        assert (app.process.wait(30), app.process.stdout.read()) == (0, "")
    assert shown(speedref("replay", "last", "--json").lines)[:5] == shown(state["calls"])[:5]


def served(app):
    with contextlib.suppress(urllib.error.URLError):
        try:
            return app.api("state")
        except urllib.error.HTTPError as refused:
            refused.close()


def test_play_waits_for_a_data_folder_that_cannot_be_written(tmp_path, opening, speedref):
    # Permissions do not bind root, but nobody can make a folder inside a file.
    (tmp_path / "file").write_text("")
    with running(data := tmp_path / "file" / "data", "play", "--source", opening) as app:
        with pytest.raises(urllib.error.HTTPError) as refused:
            app.api("state")
        with refused.value as reply:
            assert (reply.status, b"cannot be written" in reply.read()) == (503, True)
        (tmp_path / "file").unlink()
        wait_for(lambda: served(app))
        app.state_when(plays(1))
    assert len(speedref("history", "--json", "--data-dir", data).lines) == 1


def test_games_are_forgotten_only_on_a_persons_word(tmp_path):
    (tmp_path / "file").write_text("")
    with running(tmp_path / "file" / "data", "play") as app:
        page = http.client.HTTPConnection("127.0.0.1", urlsplit(app.url).port)
        with contextlib.closing(page):
            page.request("POST", "/without-history")
            assert page.getresponse().status == 303
        alerts = wait_for(lambda: (served(app) or {}).get("alerts"))
        assert "will be forgotten" in alerts[0]["text"]
        app.process.terminate()
        app.process.wait(30)


def test_a_busy_data_folder_gets_the_games_when_it_is_free(store, data, opening, speedref):
    with contextlib.ExitStack() as stack:
        with store.writing():
            app = stack.enter_context(running(data, "play", "--source", opening))
            app.state_when(plays(1))
        app.state_when(lambda state: state["game_id"])
    assert len(speedref("history", "--json").lines) == 1


ON_A_FULL_DISK = """mount -t tmpfs -o size=12m none "$0" || exit 77
cp -r "$SPEEDREF_DATA" "$0/data"; cat /dev/zero > "$0/filler"; export SPEEDREF_DATA="$0/data"
"$@" --yes && find "$0" -name '*.mp4' -o -name '*.jpg'"""


@pytest.mark.parametrize("what", ["1", "last"])
def test_delete_works_on_a_full_disk(tmp_path, history, what):
    (disk := tmp_path / "disk").mkdir()
    command = ["unshare", "-rm", "sh", "-c", ON_A_FULL_DISK, disk, *COMMAND, "delete", what]
    ran = subprocess.run(command, capture_output=True, text=True)
    if ran.returncode == 77 or "unshare:" in ran.stderr:
        pytest.skip("this system lets no user mount a small disk")
    assert (ran.returncode, ran.stdout.count("\n")) == (0, 1), ran.stderr


def test_one_archive_that_is_imported_twice_at_once_is_imported_once(tmp_path, history, speedref):
    speedref("export", history, "--format", "archive", "-o", archive := tmp_path / "a.zip")
    command = [*COMMAND, "import", archive, "--data-dir", tmp_path / "new"]
    imports = [subprocess.Popen(command, stderr=subprocess.PIPE, text=True) for _ in range(3)]
    refusals = [each.communicate()[1] for each in imports]
    assert sorted("already in this history" in each for each in refusals) == [False, True, True]
    with zipfile.ZipFile(archive) as file:
        kept = {path.name for path in (tmp_path / "new" / "sessions" / history).iterdir()}
        assert set(file.namelist()) - kept == {"session.json"}


def test_a_disk_that_fills_up_loses_no_call(data, opening, speedref):
    with running(data, "play", "--source", opening) as app:
        app.state_when(lambda state: state["calls"])
        process, unlimited = psutil.Process(app.process.pid), psutil.RLIM_INFINITY
        process.rlimit(psutil.RLIMIT_FSIZE, (1000, unlimited))
        state = app.state_when(lambda state: len(state["alerts"]) == 2)
        assert {alert["code"] for alert in state["alerts"]} == {"recording", "storage"}
        assert state["recording"] == "off"
        state = app.state_when(lambda state: state["source"]["ended"] and plays(3)(state))
        process.rlimit(psutil.RLIMIT_FSIZE, (unlimited, unlimited))
        app.state_when(lambda state: not state["alerts"])
    assert shown(speedref("replay", "last", "--json").lines) == shown(state["calls"])


def test_with_a_full_disk_exports_and_ctrl_c_say_so_and_leave_no_half_file(history, data, opening):
    with running(data, "play", "--source", opening) as app:
        app.state_when(plays(1))
        psutil.Process(app.process.pid).rlimit(psutil.RLIMIT_FSIZE, (1000, 1000))
        for path in ("clips/5", "archive.zip"):
            with pytest.raises(urllib.error.HTTPError) as refused:
                app.api(f"sessions/{history}/{path}")
            with refused.value as reply:
                assert (reply.status, b"free some space" in reply.read()) == (400, True)
        app.state_when(plays(3))
        app.process.send_signal(signal.SIGINT)
        assert app.process.wait(30) == 1
        assert "calls could not be saved" in app.process.stdout.read()
    assert not list(data.glob("outgoing-*"))


@pytest.mark.parametrize("what", [["archive"], ["clip", "--call", "5"]])
def test_an_export_that_does_not_fit_leaves_no_file(tmp_path, history, what):
    (out := tmp_path / "out").mkdir()
    command = ["prlimit", "--fsize=40000", *COMMAND, "export", history, "-o", out / "a", "--format"]
    ran = subprocess.run([*command, *what], capture_output=True, text=True)
    assert (ran.returncode, ran.stderr.count("\n"), list(out.iterdir())) == (1, 1, []), ran.stderr


def test_output_that_does_not_fit_is_reported(history):
    with Path("/dev/full").open("w") as full:
        ran = subprocess.run([*COMMAND, "history"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (ran.returncode, ran.stderr) == (
        1,
        "The output cannot be used (No space left on device).\n",
    )


def test_the_start_after_a_killed_upload_clears_up_but_a_second_copy_does_not(data, speedref):
    with running(data, "play") as app:
        app.api("upload", DEMO_VIDEO.read_bytes())
        wait_for(lambda: app.api("upload")["progress"] > 0.15)
        assert speedref("history", "--json").lines == []
        assert (any(data.glob("incoming-*/*")), any(data.rglob("*.jpg"))) == (True, True)
        app.process.kill()
    assert speedref("history", "--json").lines == []
    assert [*data.glob("incoming-*"), *data.glob("sessions/*")] == []


def test_a_streams_password_is_shown_and_stored_nowhere(data, speedref):
    with MjpegServer(jpegs(2, 9)) as camera, running(data, "play") as app:
        shown = [app.api("settings", {"source": f"{camera.url}?user=a&password=hunter2"})]
        session = app.state_when(plays(1))["session"]
        assert app.api("settings", {"source": shown[0]["source"]}) == shown[0]
        camera.online.clear()
        shown.append(app.state_when(lambda state: state["alerts"]))
        assert shown[-1]["session"] == session
    shown.append(speedref("export", session, "--format", "json").lines)
    assert "hunter2" not in str(shown)
    assert [path for path in data.rglob("*.*") if b"hunter2" in path.read_bytes()] == []


def test_a_secret_in_a_streams_path_is_remembered_only_in_a_private_file(tmp_path, data, speedref):
    with MjpegServer(jpegs(2, 9)) as camera:
        with running(data, "play") as app:
            shown = [app.api("settings", {"source": f"{camera.url}?ticket=hunter2&keyint=30"})]
            shown.append(app.state_when(plays(1)))
        with running(data, "play") as app:
            shown.append(app.state_when(lambda state: state["source"]))
    assert shown[-1]["source"]["name"] == f"http://127.0.0.1:{camera.server_port}"
    speedref("backup", tmp_path / "a.zip")
    with zipfile.ZipFile(tmp_path / "a.zip") as backup:
        shown += map(backup.read, backup.namelist())
    assert "hunter2" not in str(shown)
    [holder] = (p for p in data.rglob("*") if p.is_file() and b"hunter2" in p.read_bytes())
    assert (holder.name, holder.stat().st_mode & 0o777) == ("stream-address", 0o600)


def test_a_paired_phone_works_again_after_a_restart(data):
    with running(data, "play", command=ON_LOOPBACK) as app:
        paired = urlsplit(app.api("pairing", {})["addresses"][-1]["url"])
    trusting = ssl.create_default_context(cafile=data / "certificate.pem")
    trusting.verify_flags &= ~ssl.VERIFY_X509_STRICT
    phone = http.client.HTTPSConnection("127.0.0.1", paired.port, context=trusting)
    with running(data, "play", command=ON_LOOPBACK), contextlib.closing(phone):
        phone.request("GET", f"/api/state?{paired.query}")
        assert phone.getresponse().status == 200


@pytest.fixture
def other_port():
    with socket.create_server(("127.0.0.1", 0)) as other:
        yield other.getsockname()[1]


def test_a_busy_port_is_explained(speedref, other_port):
    ran = speedref("demo", "--no-browser", "--port", other_port)
    assert (ran.code, "is in use" in ran.err, "--port" in ran.err) == (1, True, True)


@pytest.mark.skipif(not shutil.which("strace"), reason="strace is not installed")
def test_no_connection_is_opened_but_to_the_source(tmp_path, data, monkeypatch, other_port):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{other_port}")
    monkeypatch.setenv("no_proxy", "")
    trace = tmp_path / "trace.txt"
    watch = [
        "strace",
        "-f",
        "--seccomp-bpf",
        "-e",
        "trace=connect,sendto,sendmsg,sendmmsg,bind",
        "-o",
        trace,
    ]
    with (
        MjpegServer(jpegs(2, 9)) as camera,
        running(data, "play", "--source", camera.url, command=[*watch, *COMMAND]) as app,
    ):
        app.state_when(plays(2))
        app.api("settings")
        psutil.Process(app.process.pid).children()[0].terminate()
        app.process.wait(30)
    addressed = [line for line in trace.read_text().splitlines() if "sa_family=AF_INET" in line]
    connections = [line for line in addressed if "bind(" not in line]
    # As it stops, the server wakes itself with a connection to its own port.
    ports = {int(re.search(r"htons\((\d+)", line)[1]) for line in connections}
    assert ports - {urlsplit(app.url).port} == {camera.server_port}
    assert all('"127.0.0.1"' in line for line in addressed)


def huge_picture(path):
    PIL.Image.new("1", (30_000, 30_000)).save(path, "PNG")


def huge_text(path):
    with path.open("wb") as file:
        file.truncate(100 * limits.TEXT_FILE_BYTES)


def huge_archive(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        file.writestr("session.json", bytes(limits.ARCHIVE_LOG_BYTES + 1))


def huge_frames(path):
    path.write_bytes(b"YUV4MPEG2 W16000 H16000 F30:1 Ip C420\nFRAME\n" + bytes(9999))


@pytest.mark.parametrize(
    ("verb", "make"),
    [
        ("read", huge_picture),
        ("judge", huge_text),
        ("rules", huge_text),
        ("import", huge_archive),
        ("replay", huge_frames),
    ],
)
def test_past_a_limit_a_file_is_refused_under_a_cap_on_memory_and_time(tmp_path, verb, make):
    make(path := tmp_path / "huge.bin")
    capped = ["prlimit", "--data=1000000000", "--cpu=20", *COMMAND, verb, path]
    ran = subprocess.run(
        capped, capture_output=True, text=True, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    )
    assert (ran.returncode, ran.stderr.count("\n")) == (1, 1), ran.stderr
    assert str(path) in ran.stderr
    assert "limit" in ran.stderr
