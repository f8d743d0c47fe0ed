"""Routes for pairing a phone and taking its frames."""

from __future__ import annotations

import io
import math
from typing import Annotated

import segno
from flask import current_app, request
from msgspec import Meta, Struct

from referee.errors import InputError
from session.errors import Answer
from session.pipeline.sources import PHONE
from session.table import commands
from vision.sources.feeds import PhoneFeed
from vision.sources.stills import decode_picture
from web.context import parts
from web.routes import Routes, body

routes = Routes("phone")

FRAME_BYTES = 2_000_000
_FRAME_PIXELS = 9_000_000


class PairingRequest(Struct, frozen=True):
    forget: bool = False


class Address(Struct, frozen=True):
    url: str
    qr: str


class Addresses(Struct, frozen=True):
    addresses: list[Address]


class Reach(Struct, frozen=True):
    """Where paired devices find speedref; nowhere, unless it is listening for them."""

    origins: list[str]


class CameraRequest(Struct, frozen=True):
    """``camera`` is the id that the phone's page sends with its frames."""

    camera: Annotated[str, Meta(min_length=1, max_length=200)]
    answer: Answer | None = None


class FrameReply(Struct, frozen=True):
    used: bool
    busy: bool = False  # another camera or phone is in use
    stops_down: int = 0  # how far below its own exposure the phone should go, if it can


@routes.get("/pairing", phones=False)
def reach() -> Reach:
    return Reach(parts().pairing.origins[:-1])


@routes.post("/pairing")
def pair() -> Addresses:
    pairing = parts().pairing
    pairing.start(current_app._get_current_object(), body(PairingRequest).forget)  # type: ignore[attr-defined]
    return Addresses([Address(url, _qr_code(url)) for url in pairing.urls])


@routes.delete("/pairing")
def unpair() -> Addresses:
    parts().pairing.forget()
    return Addresses([])


@routes.post("/phone/camera", phones=True)
def become_the_camera() -> FrameReply:
    live, sent = parts().live, body(CameraRequest)
    live.ask(commands.use_phone, sent.camera, sent.answer)
    return FrameReply(used=True)


@routes.delete("/phone/camera", phones=True)
def stop_being_the_camera() -> FrameReply:
    parts().live.ask(commands.release_phone, body(CameraRequest).camera)
    return FrameReply(used=False)


@routes.post("/phone/frame", phones=True)
def frame() -> FrameReply:
    parts().frame_limit.spend()
    request.max_content_length = FRAME_BYTES
    captured = request.headers.get("X-Capture-Time", type=float)
    sender = request.headers.get("X-Camera")
    if captured is None or not math.isfinite(captured) or not sender:
        raise InputError(
            "A frame needs the headers X-Capture-Time, in milliseconds, and X-Camera, an id."
        )
    picture = decode_picture(io.BytesIO(request.get_data()), "The frame", _FRAME_PIXELS, ["JPEG"])
    live, table = parts().live, parts().live.table
    if table.setup.source == PHONE and table.setup.phone is None:
        live.ask(commands.admit_phone, sender)
    watching = table.pipeline.watching
    if watching and isinstance(watching.feed, PhoneFeed) and table.setup.phone == sender:
        watching.feed.push(picture, captured / 1000)
        return FrameReply(used=True, stops_down=watching.feed.stops_down)
    return FrameReply(used=False, busy=table.has_camera)


def _qr_code(url: str) -> str:
    return segno.make(url, error="l").svg_data_uri(scale=6, light="#fff")
