"""The part of the live state that changes only with the log or the set-up."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass, replace

from referee.errors import InputError
from referee.events import LANDINGS, Call, Kind
from referee.referee import Referee
from referee.rules import Rules
from referee.state import GameState, Phase, State
from referee.summary import in_order, summarise_games
from session.display.state import GameReport
from session.names import Names
from session.reports.shown import CallReport, call_report, summary_report
from session.storage.games import game_numbered
from session.storage.history import MatchLine, game_line, match_line
from session.storage.matches import latest_match
from session.table.table import Table

_MOST_WITHDRAWN = 40  # calls; older ones are of no use to somebody at the table


@dataclass(frozen=True)
class Scoreboard:
    state: State
    rules: Rules
    names: Names
    calls: list[CallReport]
    last_call: int | None
    game: GameReport | None
    game_id: int | None
    match: MatchLine | None


def scoreboard(table: Table) -> Scoreboard:
    refereeing = table.pipeline.refereeing
    state, rules, game = refereeing.state, refereeing.referee.rules, refereeing.state.game
    if not table.shows_result:
        ready = Referee(table.setup.rules).state()
        state = replace(ready, phase=Phase.PAUSED) if state.phase is Phase.PAUSED else ready
        rules, game = table.setup.rules, None
    names, game_id, match = _stored(table, game)
    if game is None:
        return Scoreboard(state, rules, names, [], None, None, None, match)
    calls, withdrawn = refereeing.calls(), refereeing.referee.withdrawn
    standing = in_order(call for call in calls if call.id not in withdrawn)
    old = {call.id for call in [c for c in calls if c.id in withdrawn][:-_MOST_WITHDRAWN]}
    listed = [call_report(call, call.id in withdrawn) for call in calls if call.id not in old]
    on_table = [call.id for call in standing if call.kind in LANDINGS or call.kind is Kind.TOOK]
    report = _game_report(game, standing, rules, names, refereeing.time)
    last_call = on_table[-1] if on_table else None
    return Scoreboard(state, rules, names, listed, last_call, report, game_id, match)


def _game_report(
    game: GameState, standing: list[Call], rules: Rules, names: Names, now: float
) -> GameReport:
    summaries = summarise_games(standing, rules) if game.over else []
    landings = [call.time for call in standing if call.kind in LANDINGS]
    return GameReport(
        game.number,
        standing[0].time if standing else now,
        landings[-1] if game.over and landings else None,
        game.counts_known,
        game.flips_left,
        game.round,
        game.holdings,
        summary_report(summaries[0], names) if summaries else None,
    )


def _stored(table: Table, game: GameState | None) -> tuple[Names, int | None, MatchLine | None]:
    """A stored game is shown under the names and in the match that it was stored with."""
    journal, lineup = table.pipeline.refereeing.journal, table.setup.lineup
    challenge = table.setup.challenge
    names = (lineup.names[0], challenge.computer_name) if challenge else lineup.names
    # The journal reports a database in trouble; the dashboard can do without the score.
    with contextlib.suppress(InputError), table.store.reading() as db:
        if stored := game and journal and game_numbered(db, journal.session.id, game.number):
            return (
                game_line(db, stored.id).players,
                stored.id,
                match_line(db, stored.match, stored.swapped),
            )
        match = latest_match(db, lineup.series)
        if match and (match.is_open or game is None):
            return names, None, match_line(db, match.id, lineup.swapped)
    return names, None, None
