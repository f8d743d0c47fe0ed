"""Routes for saving a report of a game."""

from __future__ import annotations

from functools import partial

from flask import Response
from msgspec import Struct

from session.exchange import fault_reports
from session.recording.table_video import table_frames
from vision.frames import Frame, to_jpeg
from web.context import parts, store
from web.files_api import download
from web.routes import Routes, nothing

routes = Routes("reports")


class ReportContents(Struct, frozen=True):
    holds: list[str]
    has_video: bool


@routes.get("/games/<int:game>/report")
def report_contents(game: int) -> ReportContents:
    report = fault_reports.gather(store(), game)
    has_video = _first_frame(report) is not None
    return ReportContents(fault_reports.contents(report, has_video), has_video)


@routes.get("/games/<int:game>/report.jpg")
def report_picture(game: int) -> Response:
    frame = _first_frame(fault_reports.gather(store(), game))
    return Response(to_jpeg(frame.bgr()), mimetype="image/jpeg") if frame else nothing()


@routes.get("/games/<int:game>/report.zip")
def report_file(game: int) -> Response:
    report = fault_reports.gather(store(), game)
    write = partial(fault_reports.write_report, report, parts().live.networks)
    return download(f"speedref-report-{game}.zip", write)


def _first_frame(report: fault_reports.Report) -> Frame | None:
    return next(table_frames(report.stretch, parts().live.networks), None)
