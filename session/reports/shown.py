"""Calls and games as they are shown: the same for the live table and for a stored game."""

from __future__ import annotations

from msgspec import Struct, structs

from referee.cards import Card
from referee.events import PLAYERS, Action, Call, Kind, Pile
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
    tops: dict[Pile, str | None]  # just after it


class MomentReport(Struct, frozen=True):
    """The table just after a call. ``left`` is the most that each player can hold."""

    time: float
    call: int
    tops: list[str | None]
    left: tuple[int, int] | None
    holdings: tuple[int, int] | None
    round: int
    fewest: tuple[int, int] | None = None


class SummaryReport(Struct, frozen=True):
    verdict: list[str]
    figures: tuple[Figures, Figures]
    moments: list[MomentReport]


def _spelled(card: Card | None) -> str | None:
    return str(card) if card else None


def call_line(call: Call, withdrawn: bool) -> CallLine:
    card = _spelled(call.card)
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
        fixes=fixes(call),
        tops={pile: _spelled(call.tally.top(pile) if call.tally else None) for pile in Pile},
    )


def summary_report(summary: Summary, names: Names) -> SummaryReport:
    moments = [_moment_report(moment) for moment in summary.moments]
    return SummaryReport(verdict(summary, names), summary.figures, moments)


def _moment_report(moment: Moment) -> MomentReport:
    tops = [_spelled(top) for top in moment.tops]
    counts = (moment.left, moment.holdings, moment.round, moment.fewest)
    return MomentReport(moment.time, moment.call, tops, *counts)


def clock(seconds: float) -> str:
    minutes, tenths = divmod(round(seconds * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"


def verdict(summary: Summary, names: Names) -> list[str]:
    """Who won, which fouls there were, and what could not be told and why."""
    if not summary.moments:
        return [_outcome(summary.result, names)]
    fouls = [
        f"Foul by {_who(call, names)} at {clock(call.time)}: {call.reason.lower()}."
        for call in summary.fouls
    ]
    notes = [f"At {clock(call.time)}: {call.reason}." for call in summary.notes]
    if not summary.counts_known:
        notes.append("The game was under way when the picture began, so the counts are unknown.")
    notes += _too_many_plays(summary, names)
    doubts = [f"Not certain at {clock(call.time)}: {_doubt(call)}." for call in summary.doubts]
    missed = [
        f"Missed play at {clock(each.time)}: "
        f"{seat_name(names, each.player)} held {each.card}, which fitted {each.top}."
        for each in summary.missed_plays
    ]
    return [_outcome(summary.result, names), *(fouls or ["No fouls."]), *notes, *doubts, *missed]


def _too_many_plays(summary: Summary, names: Names) -> list[str]:
    dealt = summary.moments[0].left
    if dealt is None or not summary.counts_known or summary.moments[-1].round > 1:
        return []
    return [
        f"{seat_name(names, player)} has {figures.plays} plays from a deal of {cards} cards. "
        "The deal was wrong, or not all of those were theirs."
        for player, figures, cards in zip(PLAYERS, summary.figures, dealt, strict=True)
        if figures.plays > cards
    ]


def _who(call: Call, names: Names) -> str:
    return seat_name(names, call.player) if call.player else "an unknown player"


def _outcome(result: Call | None, names: Names) -> str:
    if result is None:
        return "No winner could be told: nobody was seen to play their last card."
    if result.kind is Kind.ABANDON:
        return "The game was abandoned."
    verb = "won" if result.kind is Kind.WIN else "went out"
    question = " Does the win stand?" if result.kind is Kind.DISPUTED else ""
    return f"{_who(result, names)} {verb}. {result.reason}.{question}"


def _doubt(call: Call) -> str:
    if call.kind is Kind.UNSURE:
        return call.reason.lower()
    return f"who played {call.card} could not be seen"
