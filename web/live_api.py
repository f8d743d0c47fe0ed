"""Routes for live play."""

from __future__ import annotations

from flask import Response, request
from msgspec import Struct

from session.display.state import LiveState
from session.table import commands
from vision.frames import to_jpeg
from web.context import parts
from web.requests import Answered, CommandRequest
from web.routes import Routes, body, nothing

routes = Routes("live")

_LONGEST_WAIT = 2.0  # seconds
_PREVIEW_SIDE = 640  # px


class ResumeRequest(Struct, frozen=True):
    accept: bool = False


@routes.get("/state")
def state() -> LiveState:
    room, after = parts().waiting_room, request.args.get("after", type=int)
    if after is None or not room.acquire(blocking=False):
        return parts().live.board.read()
    try:
        return parts().live.board.read(after, _LONGEST_WAIT)
    finally:
        room.release()


@routes.get("/preview.jpg")
def preview() -> Response:
    watching = parts().live.table.pipeline.watching
    frame = watching.frame if watching else None
    return (
        Response(to_jpeg(frame.bgr(_PREVIEW_SIDE)), mimetype="image/jpeg") if frame else nothing()
    )


@routes.get("/photo-finish.jpg")
def photo_finish() -> Response:
    loop = parts().live.table.pipeline.photo_finish.loop
    return Response(loop.strip, mimetype="image/jpeg") if loop else nothing()


@routes.post("/commands", phones=True)
def obey() -> LiveState:
    live, command = parts().live, body(CommandRequest).command()
    live.ask(commands.obey, command)
    return live.board.read()


@routes.post("/resume", phones=True)
def resume() -> LiveState:
    live = parts().live
    live.answer_offer(body(ResumeRequest).accept)
    return live.board.read()


@routes.post("/rematch", phones=True)
def rematch() -> LiveState:
    live = parts().live
    live.ask(commands.rematch, body(Answered).answer)
    return live.board.read()


@routes.delete("/match", phones=True)
def end_match() -> LiveState:
    live = parts().live
    live.ask(commands.end_match)
    return live.board.read()
