"""Opening the dashboard to the local network, over HTTPS, for devices that hold the token."""

from __future__ import annotations

import contextlib
import secrets
import threading
import time
from pathlib import Path

from flask import Flask

from referee.errors import InputError
from session.storage.folders import write_private
from web.addresses import network_addresses
from web.certificates import ensure_certificate
from web.server import Server, free_port

EVERY_ADDRESS = "0.0.0.0"
_FAREWELL = 2.0  # seconds in which open pages can still learn that they have been unpaired


class Pairing:
    """The token and the port are kept in the data folder, so that phones outlast a restart."""

    def __init__(self, folder: Path) -> None:
        self.addresses: list[str] = []
        self.first_port = 0
        self._folder, self._token = folder, ""
        self._token_file, self._port_file = folder / "pairing-token", folder / "pairing-port"
        self._server: Server | None = None
        self._lock = threading.Lock()

    @property
    def origins(self) -> list[str]:
        """One for each of this computer's addresses, its own last, while it is listening."""
        port = self._server and self._server.port
        return [f"https://{address}:{port}" for address in self.addresses] if port else []

    @property
    def urls(self) -> list[str]:
        """Where a phone pairs."""
        return [f"{origin}/pair?token={self._token}" for origin in self.origins]

    @property
    def was_paired(self) -> bool:
        return self._token_file.is_file()

    def accepts(self, token: str) -> bool:
        return bool(self._token) and secrets.compare_digest(
            token.encode(errors="replace"), self._token.encode()
        )

    def start(self, app: Flask, forget: bool = False) -> None:
        """Begin listening, if not already. ``forget`` unpairs every device."""
        with self._lock:
            token, certificate = self._token_file, self._folder / "certificate.pem"
            try:
                if forget or not token.is_file() or not token.stat().st_size:
                    write_private(token, secrets.token_urlsafe(16).encode())
                self._token = token.read_text("ascii", errors="ignore").strip()
                if self._server is None:
                    self.addresses = network_addresses()
                    ensure_certificate(certificate, self.addresses)
                    port = free_port(EVERY_ADDRESS, self._last_port() or self.first_port)
                    self._server = Server(app, EVERY_ADDRESS, port, certificate)
                    # On a full disk, phones work now and must scan again if the port changes.
                    with contextlib.suppress(OSError):
                        self._port_file.write_text(str(self._server.port))
            except OSError as error:
                raise InputError(
                    f"Pairing needs to write to {self._folder} ({error.strerror}); free some space."
                ) from error

    def forget(self) -> None:
        """Unpair every device, and stop listening."""
        with self._lock:
            self._token_file.unlink(missing_ok=True)
            self._token = ""
            if self._server:
                time.sleep(_FAREWELL)
            self.stop()

    def stop(self) -> None:
        server, self._server = self._server, None
        if server:
            server.stop()

    def _last_port(self) -> int | None:
        try:
            return int(self._port_file.read_text()) % 65536
        except (OSError, ValueError):
            return None
