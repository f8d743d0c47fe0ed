"""What live play can watch: a camera, a stream, a file, a phone or the demo."""

from __future__ import annotations

from pathlib import Path

import seeds
from referee.errors import InputError
from vision.sources import webcams
from vision.sources.addresses import is_stream, public_address
from vision.sources.feeds import Feed, FileFeed, PhoneFeed, open_feed
from vision.sources.paths import unquoted

DEMO, PHONE = "demo", "phone"  # sources, beside a camera, an address and a path
DEMO_VIDEO = Path(seeds.__file__).with_name("demo.mp4")


def open_source(source: str) -> Feed:
    if source == PHONE:
        return PhoneFeed()
    if is_stream(source) and "=***" in source:
        raise InputError(
            f"The stream {source} needs its password, which speedref never stores; "
            "give the whole address again."
        )
    return FileFeed(DEMO_VIDEO) if source == DEMO else open_feed(source)


def lasting_name(source: str) -> str:
    """The name to remember a source by: a camera's number changes when others come and go."""
    source = unquoted(source)
    listed = webcams.list_webcams() if source.isdecimal() else []
    return next((webcam.source for webcam in listed if str(webcam.number) == source), source)


def shown_name(source: str) -> str:
    """The name that a page is told, and may send back."""
    remembered = webcams.remembered_webcam(source)
    present = remembered and remembered.among(webcams.list_webcams())
    return str(present.number) if present else public_address(source)


def usual_source(remembered: str | None) -> str | None:
    """The camera, stream or phone of last time, or else the first camera. Never a file."""
    if remembered and (
        remembered == PHONE
        or remembered.isdecimal()
        or is_stream(remembered)
        or webcams.remembered_webcam(remembered)
    ):
        return remembered
    return next((str(webcam.number) for webcam in webcams.list_webcams()), None)
