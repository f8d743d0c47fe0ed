"""Past evenings, and the table that a year of them adds up to."""

from __future__ import annotations

from collections import defaultdict
from datetime import datetime

from msgspec import Struct

from session.reports.evenings import EveningReport, StandingRow, evening_report, winners
from session.storage import evenings
from session.storage.database import Database


class EveningLine(Struct, frozen=True):
    id: int
    title: str
    started: str
    finished: bool
    players: int
    played: int
    winners: list[str]


class SeasonRow(Struct, frozen=True):
    """``firsts`` are the evenings that they won."""

    id: int
    name: str
    evenings: int
    firsts: int
    won: int
    lost: int


class Season(Struct, frozen=True):
    """``items`` are its evenings, newest first. ``years`` are all that have any."""

    year: int
    years: list[int]
    items: list[EveningLine]
    table: list[SeasonRow]


def season(db: Database, year: int | None = None) -> Season:
    """Of that year, or of the latest evening's."""
    years = {
        number: datetime.fromisoformat(started).astimezone().year
        for number, started in evenings.starts(db).items()
    }
    year = year or max(years.values(), default=datetime.now().year)
    stored = [evenings.find_evening(db, number) for number in years if years[number] == year]
    reports = [evening_report(each) for each in stored]
    named = {player for each in stored for player, name in each.names.items() if name}
    table = [row for row in _table(reports) if row.id in named]
    return Season(year, sorted({*years.values()}, reverse=True), list(map(_line, reports)), table)


def _line(report: EveningReport) -> EveningLine:
    return EveningLine(
        report.id,
        report.title,
        report.started,
        report.finished,
        len(report.standings),
        report.played,
        winners(report.standings) if report.finished else [],
    )


def _table(reports: list[EveningReport]) -> list[SeasonRow]:
    """By wins, then by evenings won, then by fewest losses."""
    nights: dict[int, list[StandingRow]] = defaultdict(list)
    firsts = [name for report in reports if report.finished for name in winners(report.standings)]
    for report in reports:
        for row in report.standings:
            if row.won or row.lost:
                nights[row.id].append(row)
    table = [
        SeasonRow(
            player,
            rows[0].name,
            len(rows),
            firsts.count(rows[0].name),
            sum(row.won for row in rows),
            sum(row.lost for row in rows),
        )
        for player, rows in nights.items()
    ]
    return sorted(table, key=lambda row: (-row.won, -row.firsts, row.lost, row.name))
