"""Routes for speedref as a program on this computer: its icon, and quitting."""

from __future__ import annotations

from msgspec import Struct

from session.errors import Answer, Choice, QuestionError
from session.table.table import Table
from web.context import parts
from web.requests import Answered
from web.routes import Routes, body

routes = Routes("program")

_SAVING = 30.0  # seconds that a reply waits for the recording to be closed


class IconStatus(Struct, frozen=True):
    offered: bool


class IconAnswer(Struct, frozen=True):
    accept: bool


class Stopped(Struct, frozen=True):
    saved: bool


@routes.get("/icon", phones=False)
def icon_status() -> IconStatus:
    offer = parts().icon_offer
    return IconStatus(offer is not None and offer.is_open)


@routes.post("/icon")
def answer_icon_offer() -> IconStatus:
    accept = body(IconAnswer).accept
    if offer := parts().icon_offer:
        offer.answer(accept)
    return icon_status()


@routes.post("/quit")
def quit_speedref() -> Stopped:
    """The reply comes once the calls and the video are on the disk."""
    live, answer = parts().live, body(Answered).answer
    trouble = live.ask(_save)
    if trouble and answer is not Answer.QUIT_UNSAVED:
        question = f"{trouble} If you quit now, the latest calls are lost."
        raise QuestionError(question, Choice(Answer.QUIT_UNSAVED, "Quit anyway"))
    live.stop()
    return Stopped(live.stopped.wait(_SAVING) and not trouble)


def _save(table: Table) -> str | None:
    table.pipeline.save()
    return table.pipeline.storage_trouble
