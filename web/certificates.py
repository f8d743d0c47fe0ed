"""The self-signed certificate without which a phone's browser will not lend its camera."""

from __future__ import annotations

import contextlib
import ipaddress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from session.storage.folders import write_private

_LIFE = timedelta(days=800)  # iOS refuses more than 825


def ensure_certificate(path: Path, addresses: list[str]) -> None:
    """Keep the one at ``path`` while it serves, so that a phone is warned only once."""
    now, wanted = datetime.now(UTC), {ipaddress.ip_address(address) for address in addresses}
    with contextlib.suppress(FileNotFoundError, ValueError):
        old = x509.load_pem_x509_certificate(path.read_bytes())
        names = old.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        if wanted <= set(
            names.get_values_for_type(x509.IPAddress)
        ) and old.not_valid_after_utc > now + timedelta(days=1):
            return
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "speedref")])
    alternatives = [x509.DNSName("localhost"), *map(x509.IPAddress, wanted)]
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + _LIFE)
        .add_extension(x509.SubjectAlternativeName(alternatives), critical=False)
        .add_extension(
            x509.ExtendedKeyUsage([x509.oid.ExtendedKeyUsageOID.SERVER_AUTH]), critical=False
        )
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    write_private(path, certificate.public_bytes(pem) + secret)
