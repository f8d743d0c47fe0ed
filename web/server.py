"""Serving the app with cheroot, on a thread of its own."""

from __future__ import annotations

import contextlib
import errno
import logging
import selectors
import socket
import ssl
import sys
import threading
from pathlib import Path
from typing import Any

from cheroot import errors, wsgi
from cheroot.server import HTTPConnection
from cheroot.ssl.builtin import BuiltinSSLAdapter
from flask import Flask

from referee.errors import InputError

DEFAULT_PORT = 8737  # not 5000, which macOS occupies
THREADS = 32  # the pool never grows, and each waiting page holds one
_MOST_KEPT_OPEN = 400  # connections; idle ones count too, and must not use up the phones' share
_PORTS_TRIED = 20
_MOST_DRAINED = 4_000_000  # bytes
_MOST_HEADER_BYTES = 64_000
# On Windows, cheroot notices a kept-alive connection's next request only when select() times out.
# Its default of 50 ms would hold a phone to 20 frames a second.
_SELECT_TIMEOUT = 0.005  # seconds
_FIRST_BYTE = 0.02  # seconds that a worker waits for a connection to speak
_WINDOWS = sys.platform == "win32"

log = logging.getLogger(__name__)


class _LateHandshakeAdapter(BuiltinSSLAdapter):
    """Leaves the TLS handshake to a worker, so that one idle connection cannot block the rest."""

    def wrap(self, sock: socket.socket) -> tuple[ssl.SSLSocket, dict[str, str]]:
        try:
            secured = self.context.wrap_socket(
                sock, do_handshake_on_connect=False, server_side=True
            )
        except OSError as error:
            raise errors.FatalSSLAlert(*error.args) from error
        return secured, {"wsgi.url_scheme": "https", "HTTPS": "on"}


class _Connection(HTTPConnection):
    """One that has nothing to say yet goes back to the selector, and holds no worker."""

    def communicate(self) -> bool:
        """Returns whether to keep the connection."""
        try:
            if not self._has_a_request():
                return True
        except OSError:
            # Every phone drops one connection when it first meets the certificate.
            return False
        return bool(super().communicate())  # type: ignore[no-untyped-call]

    def close(self) -> None:
        """Otherwise a reply that its page did not wait for fails again, loudly, when collected."""
        connection: Any = self
        super().close()
        with contextlib.suppress(OSError):
            connection.wfile.close()

    def _has_a_request(self) -> bool:
        connection: Any = self
        sock = connection.socket
        if connection.rfile.has_data():
            return True
        if isinstance(sock, ssl.SSLSocket):
            if not _shake_hands(sock):
                return False
            if sock.pending():
                return True
        with selectors.DefaultSelector() as selector:
            selector.register(sock, selectors.EVENT_READ)
            return bool(selector.select(_FIRST_BYTE))


def _shake_hands(sock: ssl.SSLSocket) -> bool:
    """As far as it goes without a long wait. Returns whether the handshake is done."""
    patience = sock.gettimeout()
    sock.settimeout(_FIRST_BYTE)
    try:
        sock.do_handshake()
    except TimeoutError:
        return False
    finally:
        sock.settimeout(patience)
    return True


class _Gateway(wsgi.Gateway_10):
    def start_response(self, status: str, headers: Any, exc_info: Any = None) -> Any:
        # To keep a connection open, cheroot reads a refused body into memory, whatever its size.
        request: Any = self.req  # type: ignore[attr-defined,unused-ignore]
        if request.chunked_read or getattr(request.rfile, "remaining", 0) > _MOST_DRAINED:
            request.close_connection = True
        return super().start_response(status, headers, exc_info)


class _QuietServer(wsgi.Server):
    ConnectionClass = _Connection

    def error_log(self, msg: str = "", level: int = logging.INFO, traceback: bool = False) -> None:
        log.log(level, "%s", msg, exc_info=traceback)


def _is_free(host: str, port: int) -> bool:
    """Windows lets one program bind an address that another serves as a wildcard, unless asked."""
    with socket.socket() as probe:
        if sys.platform == "win32":
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
        else:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((host, port))
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise InputError(
                    f"Port {port} cannot be used ({error.strerror}); choose another with --port."
                ) from error
            return False
    return True


def free_port(host: str, first: int) -> int:
    ports = range(first, min(first + _PORTS_TRIED, 65536))
    port = next((port for port in ports if _is_free(host, port)), None)
    if port is None:
        raise InputError(f"The ports from {first} on are all in use; choose another with --port.")
    return port


class Server:
    """Listens from the moment it is made. Port 0 means any free one."""

    def __init__(self, app: Flask, host: str, port: int, certificate: Path | None = None) -> None:
        busy = InputError(
            f"Port {port} is in use; close the program that has it, or choose another with --port."
        )
        if not _is_free(host, port):
            raise busy
        self._server = _QuietServer(
            (host, port), app, THREADS, request_queue_size=64, shutdown_timeout=2
        )
        self._server.keep_alive_conn_limit = _MOST_KEPT_OPEN
        self._server.gateway = _Gateway
        self._server.max_request_header_size = _MOST_HEADER_BYTES
        if certificate or _WINDOWS:
            self._server.expiration_interval = _SELECT_TIMEOUT
        if certificate:
            self._server.ssl_adapter = _LateHandshakeAdapter(str(certificate), str(certificate))
        try:
            self._server.prepare()
        except OSError as error:
            raise busy from error
        self.port = int(self._server.bind_addr[1])
        self._thread = threading.Thread(target=self._server.serve, name="server", daemon=True)
        self._thread.start()

    def serve(self, app: Flask) -> None:
        """Go over to another app."""
        self._server.wsgi_app = app

    def stop(self) -> None:
        self._server.stop()
        self._thread.join()
