"""Telling whether a stream was refused for its certificate, which FFmpeg does not say."""

from __future__ import annotations

import socket
import ssl
from urllib.parse import urlsplit

TRUST = "#trust"  # a person ends an address with this to accept any certificate from it
_SECURE_PORTS = {"https": 443, "rtsps": 322}
_PATIENCE = 2.0  # seconds


def certificate_fault(url: str) -> str | None:
    """What is wrong with the certificate there, if anything. Only a handshake is sent."""
    try:
        address = urlsplit(url)
        if address.scheme not in _SECURE_PORTS:
            return None
        place = (address.hostname, address.port or _SECURE_PORTS[address.scheme])
        with socket.create_connection(place, _PATIENCE) as plain:
            ssl.create_default_context().wrap_socket(
                plain, server_hostname=address.hostname
            ).close()
    except ssl.SSLCertVerificationError as error:
        return error.verify_message.rstrip(".")
    except (OSError, ValueError):
        pass
    return None
