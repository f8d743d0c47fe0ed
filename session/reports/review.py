"""Going back over a stored game: all that its replay shows, and judging it again."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

from msgspec import structs

from referee.events import Action, Call, Command
from referee.referee import Referee
from referee.rules import Rules
from referee.summary import Figures, in_order
from session.reports.shown import CallReport, MomentReport, call_report, summary_report
from session.storage.entries import Log
from session.storage.excerpts import Wanted
from session.storage.games import find_game
from session.storage.history import GameFacts, MatchLine, game_line, games_of_session, match_line
from session.storage.sessions import find_session, read_log
from session.storage.store import Store
from session.storage.typed import summaries_of
from session.storage.videos import VideoLine, videos_of

_ABOUT_A_GAME = (
    Action.UNDO,
    Action.WINNER,
    Action.VOID,
    Action.CARDS_LEFT,
    Action.ABANDON,
    Action.ADD_CARD,
)


class GameDetails(GameFacts, frozen=True):
    """All that the replay page shows. ``start`` and ``end`` are on the session's clock."""

    match: MatchLine
    verdict: list[str]
    figures: tuple[Figures, Figures]
    moments: list[MomentReport]
    start: float
    end: float
    note: str | None
    rule_settings: Rules
    session_games: list[int]
    calls: list[CallReport]
    videos: list[VideoLine]


def game_details(store: Store, game_id: int) -> GameDetails:
    with store.reading() as db:
        game = find_game(db, game_id)
        session = find_session(db, game.session)
        log = read_log(db, session.id, Wanted(game=game.number))
        siblings = [each.id for each in games_of_session(db, session.id)]
        line, match = game_line(db, game_id), match_line(db, game.match)
    calls = in_order(call for call in log.made() if call.game == game.number)
    [summary] = summaries_of(session, log, game.number)
    facts = {name: getattr(line, name) for name in GameFacts.__struct_fields__}
    return GameDetails(
        **facts,
        **structs.asdict(summary_report(summary, line.players)),
        match=match,
        start=summary.start,
        end=summary.end,
        note=session.note,
        rule_settings=session.rules,
        session_games=siblings,
        calls=[call_report(call, call.id in log.withdrawn) for call in calls],
        videos=[each.line for each in videos_of(store, session.id, summary.start, summary.end)],
    )


def about_game(command: Command, referee: Referee, number: int) -> Command:
    """Tie a command that names no call to one game, which need not be the session's last."""
    if command.call is not None or command.action not in _ABOUT_A_GAME:
        return command
    calls = [call.id for call in referee.calls.values() if call.game == number]
    tie = min(calls, key=lambda call: call in referee.withdrawn, default=None)
    return replace(command, call=tie, last=command.action is Action.ADD_CARD)


@dataclass(frozen=True)
class Rejudged:
    """Today's calls, and how they differ from the stored ones."""

    calls: list[Call]
    dropped: list[Call]
    added: list[Call]


def rejudge(log: Log, rules: Rules) -> Rejudged:
    """Nothing is stored. People's corrections still apply."""

    def missing(these: Iterable[Call], those: Iterable[Call]) -> list[Call]:
        known = {(call.kind, call.cause, call.card, call.player) for call in those}
        return [
            call for call in these if (call.kind, call.cause, call.card, call.player) not in known
        ]

    before, after = in_order(log.standing()), in_order(log.referee(rules).rulings())
    return Rejudged(after, missing(before, after), missing(after, before))
