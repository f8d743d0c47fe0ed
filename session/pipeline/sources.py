"""What live play can watch: a camera, a stream, a file, a phone or the demo."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

import seeds
from referee.errors import InputError
from session.storage.streams import remembered_stream
from vision.sources import webcams
from vision.sources.addresses import is_stream, public_address
from vision.sources.feeds import Feed, FileFeed, PhoneFeed, open_feed
from vision.sources.paths import unquoted

DEMO_VIDEO = Path(seeds.__file__).with_name("demo.mp4")


class SourceKind(Enum):
    WEBCAM = auto()
    STREAM = auto()
    LOCKED_STREAM = auto()  # one that is remembered without the password that it needs
    FILE = auto()
    PHONE = auto()
    DEMO = auto()


@dataclass(frozen=True)
class Source:
    """``address`` opens it, and may hold a secret. Only ``saved`` and ``shown`` may be let out."""

    kind: SourceKind
    address: str = field(repr=False)
    # Of a webcam that was chosen just now. It is refused if it is busy, and not waited for.
    number: int | None = field(default=None, compare=False)

    @classmethod
    def parse(cls, typed: str) -> Source:
        """A camera is known by its name, since its number changes when others come and go."""
        text = unquoted(typed)
        if text in (DEMO.address, PHONE.address):
            return DEMO if text == DEMO.address else PHONE
        if is_stream(text):
            return cls(SourceKind.STREAM, text)
        if re.fullmatch(r"\d{1,2}", text):
            listed = (each.source for each in webcams.list_webcams() if each.number == int(text))
            return cls(SourceKind.WEBCAM, next(listed, text), int(text))
        return cls(SourceKind.WEBCAM if webcams.remembered_webcam(text) else SourceKind.FILE, text)

    @classmethod
    def recall(cls, saved: str, data_folder: Path) -> Source:
        """The source whose ``saved`` that is."""
        if not is_stream(saved):
            return cls.parse(saved)
        address = remembered_stream(data_folder, saved)
        return cls(SourceKind.STREAM, address) if address else cls(SourceKind.LOCKED_STREAM, saved)

    @property
    def saved(self) -> str:
        """How the database remembers it."""
        return public_address(self.address)

    @property
    def shown(self) -> str:
        """What a page is told, and may send back."""
        remembered = webcams.remembered_webcam(self.address)
        present = remembered and remembered.among(webcams.list_webcams())
        return str(present.number) if present else self.saved

    def open(self) -> Feed:
        match self.kind:
            case SourceKind.PHONE:
                return PhoneFeed()
            case SourceKind.DEMO:
                return FileFeed(DEMO_VIDEO)
            case SourceKind.LOCKED_STREAM:
                raise InputError(
                    f"The stream {self.saved} needs its password, which speedref never stores; "
                    "give the whole address again."
                )
        return open_feed(self.address if self.number is None else str(self.number))


DEMO = Source(SourceKind.DEMO, "demo")
PHONE = Source(SourceKind.PHONE, "phone")


def first_webcam() -> Source | None:
    return next((Source.parse(str(each.number)) for each in webcams.list_webcams()), None)
