"""Who may ask, and how much. Every server here is the test's own, on loopback."""

import contextlib
import http.client
import socket
import ssl
from urllib.parse import urlsplit

import numpy as np
import pytest

from referee.rules import Rules
from tests.scripts import NAMES
from tests.stored import store_session, won_by
from vision.frames import to_jpeg
from web import phone_api
from web.rate_limits import RateLimit
from web.server import THREADS, Server

LAN = "https://127.0.0.1"
JPEG = to_jpeg(np.zeros((64, 64, 3), np.uint8))


@pytest.fixture
def pairing_url(client):
    return urlsplit(client.post("/api/pairing", json={}).json["addresses"][-1]["url"])


@pytest.fixture
def phone(app, pairing_url):
    paired = app.test_client()
    assert paired.get(f"/pair?{pairing_url.query}", base_url=LAN).status_code == 302
    return lambda method, path, **more: paired.open(path, method=method, base_url=LAN, **more)


def test_nothing_is_served_to_the_network_without_the_token(app, pairing_url):
    stranger = app.test_client()
    for rule in app.url_map.iter_rules():
        path = rule.build(dict.fromkeys(rule.arguments, 1))[1]
        for method in rule.methods:
            assert (
                stranger.open(f"{path}?token=wrong", method=method, base_url=LAN).status_code == 403
            )


def test_a_paired_phone_is_a_remote_control_but_cannot_open_files(client, phone):
    assert phone("POST", "/api/commands", json={"action": "pause"}).json["phase"] == "paused"
    assert phone("POST", "/api/settings", json={"source": "game.mp4"}).status_code == 403
    assert phone("POST", "/api/pairing", json={}).status_code == 403
    client.post("/api/pairing", json={"forget": True})
    assert phone("GET", "/api/state").status_code == 403


@pytest.mark.parametrize(
    ("method", "path", "sent"),
    [
        ("DELETE", "players/1", None),
        ("POST", "players/1", {"merge_into": 2}),
        ("POST", "players/1", {"name": "East"}),
        ("DELETE", "games/1", None),
        ("DELETE", "games/1/videos", None),
        ("DELETE", "sessions/last", None),
        ("DELETE", "sessions/last/videos", None),
        ("DELETE", "pairing", None),
        ("POST", "settings", {"recording": "full"}),
        ("POST", "settings", {"look": True}),
        ("POST", "settings", {"source": "demo"}),
        ("POST", "settings", {"source": "phone"}),
        ("POST", "settings", {"source": None}),
        ("POST", "restore", None),
        ("GET", "backup.zip", None),
        ("POST", "settings", {"video_gigabytes": 0.001}),
    ],
)
def test_only_the_computer_may_delete_or_change_the_recording(store, phone, method, path, sent):
    store_session(store, Rules(), (NAMES, won_by(1)))
    before = [phone("GET", f"/api/{page}").json for page in ("games", "settings")]
    assert phone(method, f"/api/{path}", json=sent).status_code == 403
    assert [phone("GET", f"/api/{page}").json for page in ("games", "settings")] == before


def test_a_second_phone_is_asked_before_it_takes_over(client, phone):
    def sends(camera):
        headers = {"X-Capture-Time": "1", "X-Camera": camera}
        return phone("POST", "/api/phone/frame", data=JPEG, headers=headers).json["used"]

    def asks(camera, **more):
        return phone("POST", "/api/phone/camera", json={"camera": camera, **more}).status_code

    assert (sends("one"), asks("one"), sends("one"), sends("two")) == (False, 200, True, False)
    session = client.get("/api/state").json["session"]
    assert (asks("two"), sends("one")) == (409, True)
    assert (asks("two", answer="take_over"), sends("one"), sends("two")) == (200, False, True)
    assert client.get("/api/state").json["session"] == session


def test_a_phone_that_wakes_up_is_asked_before_it_takes_a_cameras_place(client, phone, opening):
    client.post("/api/settings", json={"source": str(opening)})
    assert phone("POST", "/api/phone/camera", json={"camera": "one"}).status_code == 409
    assert client.get("/api/state").json["source"]["kind"] == "file"


def test_an_unpaired_phone_gets_a_page(app, client, phone):
    client.delete("/api/pairing")
    refused = phone("GET", "/phone")
    assert (refused.status_code, refused.mimetype) == (403, "text/html")


def test_a_foreign_host_is_refused(client):
    assert client.get("/api/state", headers={"Host": "elsewhere.test"}).status_code == 403


@pytest.mark.parametrize(
    "headers",
    [{"Origin": "http://elsewhere.test"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}],
)
def test_a_cross_site_command_is_refused(client, headers):
    assert (
        client.post("/api/commands", json={"action": "pause"}, headers=headers).status_code == 403
    )
    assert client.get("/api/state").json["phase"] == "waiting"


def test_frames_are_limited_in_size_and_rate(phone):
    def send(body):
        return phone(
            "POST",
            "/api/phone/frame",
            data=body,
            headers={"X-Capture-Time": "1", "X-Camera": "one"},
        )

    assert send(bytes(phone_api.FRAME_BYTES + 1)).status_code == 413
    assert "megapixels" in send(to_jpeg(np.zeros((4000, 4000, 3), np.uint8))).json["error"]
    assert send(b"not a picture").status_code == 400
    assert any(send(JPEG).status_code == 429 for _ in range(3000))


def test_the_request_limit_lets_a_burst_through_and_then_refuses(app):
    limit = RateLimit(2, "requests")
    with app.test_request_context():
        limit.spend()
        with pytest.raises(Exception, match="Too many requests"):
            [limit.spend() for _ in range(99)]


@pytest.mark.parametrize("manner", ["silent", "half a handshake", "a whole handshake"])
def test_idle_connections_do_not_lock_a_phone_out(store, pairing_url, manner):
    trusting = ssl.create_default_context(cafile=store.folder / "certificate.pem")
    trusting.verify_flags &= ~ssl.VERIFY_X509_STRICT
    with contextlib.ExitStack() as stack:
        idlers = []
        for _ in range(THREADS + 8):
            idle = stack.enter_context(socket.create_connection(("127.0.0.1", pairing_url.port)))
            if manner == "half a handshake":
                idle.sendall(b"\x16\x03")
            elif manner == "a whole handshake":
                idle = stack.enter_context(trusting.wrap_socket(idle, server_hostname="127.0.0.1"))
            idlers.append(idle)
        phone = http.client.HTTPSConnection("127.0.0.1", pairing_url.port, context=trusting)
        with contextlib.closing(phone):
            phone.request("GET", f"/api/state?{pairing_url.query}")
            assert phone.getresponse().status == 200
        # Had the phone waited for a worker, the first would have timed out and been closed.
        idlers[0].setblocking(False)
        with pytest.raises((BlockingIOError, ssl.SSLWantReadError)):
            idlers[0].recv(1)


def test_an_upload_over_the_limit_is_refused_before_it_is_sent(app):
    server = Server(app, "127.0.0.1", 0)
    with contextlib.closing(
        http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)
    ) as sender:
        sender.request("POST", "/api/upload?name=a.mp4", headers={"Content-Length": str(10**12)})
        with sender.getresponse() as response:
            assert (response.status, b"over the limit" in response.read()) == (413, True)
    server.stop()
