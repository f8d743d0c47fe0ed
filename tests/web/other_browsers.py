"""Firefox and WebKit as Debian builds them, which Playwright cannot drive."""

import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import urllib.request

import pytest

from benchmarks.running import wait_for

# Firefox asks its makers' servers for things by itself. It is sent to a port that nothing serves.
FIREFOX_SETTINGS = {
    "network.proxy.type": 1,
    "network.proxy.http": "127.0.0.1",
    "network.proxy.ssl": "127.0.0.1",
}


class Page:
    """``send`` takes a WebDriver command's name in Marionette, its path in HTTP, and its body."""

    def __init__(self, send):
        self._send = send

    def goto(self, url):
        self._send("Navigate", "url", {"url": url})
        self.run("window.faults = []; onerror = onunhandledrejection = (e) => faults.push(`${e}`)")

    def run(self, script, *arguments):
        return self._send("ExecuteScript", "execute/sync", {"script": script, "args": arguments})

    def until(self, condition):
        return wait_for(lambda: self.run(f"return Boolean({condition})"))

    def shows(self, words):
        self.until(f"document.body.innerText.includes({json.dumps(words)})")

    def tap(self, words):
        """The newest button or link that says so, which is the one in any dialog."""
        script = """const all = [...document.querySelectorAll("button, a")];
            const found = all.findLast((each) => each.innerText.includes(arguments[0]));
            found?.click();
            return Boolean(found)"""
        wait_for(lambda: self.run(script, words))


@contextlib.contextmanager
def firefox(folder):
    with socket.socket() as unserved:
        unserved.bind(("127.0.0.1", 0))
        port, nowhere = _free_port(), unserved.getsockname()[1]
        settings = FIREFOX_SETTINGS | {"marionette.port": port}
        settings |= {"network.proxy.http_port": nowhere, "network.proxy.ssl_port": nowhere}
        lines = (f"user_pref({json.dumps(pair)[1:-1]});\n" for pair in settings.items())
        (folder / "user.js").write_text("".join(lines))
        command = ["firefox-esr", "--headless", "--marionette", "--profile", folder]
        with _started(command, folder), wait_for(lambda: _connect(port)) as connection:
            yield Page(_marionette(connection))


@contextlib.contextmanager
def webkit(folder):
    if not shutil.which("WebKitWebDriver"):
        pytest.skip("Install Debian's webkit2gtk-driver.")
    port, opener = _free_port(), urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def post(path, body):
        request = urllib.request.Request(
            f"http://127.0.0.1:{port}/{path}", json.dumps(body).encode()
        )
        with opener.open(request, timeout=120) as reply:
            return json.load(reply)["value"]

    with _started(["xvfb-run", "-a", "WebKitWebDriver", f"--port={port}"], folder):
        wait_for(lambda: _connect(port)).close()
        session = post("session", {"capabilities": {}})["sessionId"]
        yield Page(lambda name, path, body: post(f"session/{session}/{path}", body))


def _marionette(connection):
    """Each message is JSON, after its length and a colon."""

    def receive():
        length = b"".join(iter(lambda: connection.recv(1) or b":", b":"))
        return json.loads(connection.recv(int(length), socket.MSG_WAITALL))

    def send(name, path, body):
        message = json.dumps([0, 0, f"WebDriver:{name}", body]).encode()
        connection.sendall(b"%d:%b" % (len(message), message))
        *_, error, result = receive()
        assert error is None, error
        return result.get("value")

    receive()
    send("NewSession", "session", {})
    return send


@contextlib.contextmanager
def _started(command, home):
    if not shutil.which(command[0]):
        pytest.skip(f"Install {command[0]}.")
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    # With no graphics card, WebKit's compositor takes most of the processor.
    settings = os.environ | {"HOME": str(home), "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    with subprocess.Popen(command, env=settings, start_new_session=True, **quiet) as process:
        try:
            yield
        finally:
            os.killpg(process.pid, signal.SIGTERM)


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def _connect(port):
    with contextlib.suppress(ConnectionError):
        return socket.create_connection(("127.0.0.1", port))
