"""Streams' addresses. Any part after the port may be a secret, so none of it is shown."""

from __future__ import annotations

import re

# A password that is typed unescaped may hold any character, a slash or an @ among them.
_LOGIN = re.compile(r"^(?:[^/:?\[]*:(?!\d+[/?]).*|[^/?]*)@", re.DOTALL)
_HOST_AND_PORT = re.compile(r"(?:\[[\w:.%]+\]|[\w.-]*)(?::\d+)?")
# Cameras also take a login in the query or in the path, under many names.
_PASSWORD = re.compile(r"(?:pas|pass\w*|pwd?|psw|secret|token|\bp|\bkey)=", re.IGNORECASE)
_QUOTED_ADDRESS = re.compile(r"\b[a-z]+://\S*[^\s.,;)'\"]", re.IGNORECASE)


def is_stream(source: str) -> bool:
    return "://" in source and not source.lower().startswith("file:")


def public_address(source: str) -> str:
    """A stream's scheme, host and port. Any other source is given back as it is."""
    if not is_stream(source):
        return source
    scheme, _, rest = source.partition("://")
    host = _HOST_AND_PORT.match(_LOGIN.sub("", rest))
    return f"{scheme}://{host[0] if host else ''}"


def has_password(address: str) -> bool:
    """Whether it plainly holds one. A secret that looks like any other path cannot be told."""
    rest = address.partition("://")[2]
    return bool(_LOGIN.match(rest) or _PASSWORD.search(rest))


def without_secrets(text: str) -> str:
    """Text that may quote an address, such as a library's error."""
    return _QUOTED_ADDRESS.sub(lambda address: public_address(address[0]), text)
