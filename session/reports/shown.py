"""Calls and games as they are shown: the same for the live table and for a stored game."""

from __future__ import annotations

from msgspec import Struct, structs

from referee.events import Action, Call, Kind, Pile
from referee.summary import Figures, Moment, Summary
from session.names import Names, seat_name
from session.reports.call_words import TITLES, detail, fixes


class CallLine(Struct, frozen=True):
    """A call as ``--json`` prints it."""

    time: float
    called_at: float
    call: Kind
    pile: Pile | None
    card: str | None
    player: int | None
    withdrawn: bool
    reason: str


class CallReport(CallLine, frozen=True):
    """A call as the API gives it."""

    id: int
    game: int
    cause: int
    margin: float | None
    title: str
    detail: str
    fixes: list[Action]


class MomentReport(Struct, frozen=True):
    """The table just after a call."""

    time: float
    call: int
    tops: list[str | None]
    left: tuple[int, int] | None
    holdings: tuple[int, int] | None
    round: int


class SummaryReport(Struct, frozen=True):
    verdict: list[str]
    figures: tuple[Figures, Figures]
    moments: list[MomentReport]


def call_line(call: Call, withdrawn: bool) -> CallLine:
    card = str(call.card) if call.card else None
    return CallLine(
        call.time, call.called_at, call.kind, call.pile, card, call.player, withdrawn, call.reason
    )


def call_report(call: Call, withdrawn: bool) -> CallReport:
    line = structs.asdict(call_line(call, withdrawn))
    return CallReport(
        **line,
        id=call.id,
        game=call.game,
        cause=call.cause,
        margin=call.margin,
        title=TITLES[call.kind],
        detail=detail(call.kind, call.reason),
        fixes=fixes(call.kind),
    )


def summary_report(summary: Summary, names: Names) -> SummaryReport:
    moments = [_moment_report(moment) for moment in summary.moments]
    return SummaryReport(verdict(summary, names), summary.figures, moments)


def _moment_report(moment: Moment) -> MomentReport:
    tops = [str(top) if top else None for top in moment.tops]
    return MomentReport(moment.time, moment.call, tops, moment.left, moment.holdings, moment.round)


def clock(seconds: float) -> str:
    minutes, tenths = divmod(round(seconds * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"


def verdict(summary: Summary, names: Names) -> list[str]:
    """Who won, which fouls there were, and what could not be told and why."""

    def who(call: Call) -> str:
        return seat_name(names, call.player) if call.player else "an unknown player"

    result = summary.result
    if result is None:
        lines = ["No winner could be told: nobody was seen to play their last card."]
    elif result.kind is Kind.ABANDON:
        lines = ["The game was abandoned."]
    else:
        lines = [
            f"{who(result)} {'won' if result.kind is Kind.WIN else 'went out'}. {result.reason}."
        ]
    lines += [
        f"Foul by {who(call)} at {clock(call.time)}: {call.reason.lower()}."
        for call in summary.fouls
    ] or ["No fouls."]
    if not summary.counts_known:
        lines.append("The game was under way when the picture began, so the counts are unknown.")
    for call in summary.doubts:
        doubt = (
            call.reason.lower()
            if call.kind is Kind.UNSURE
            else f"who played {call.card} could not be seen"
        )
        lines.append(f"Not certain at {clock(call.time)}: {doubt}.")
    return lines + [
        f"Missed play at {clock(missed.time)}: "
        f"{seat_name(names, missed.player)} held {missed.card}, which fitted {missed.top}."
        for missed in summary.missed_plays
    ]
