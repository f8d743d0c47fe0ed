"""Composes the live state from the table."""

from __future__ import annotations

from collections.abc import Mapping

from msgspec import structs

from referee.events import PLAYERS, Pile, View
from referee.state import State
from session.display.banner import banner
from session.display.computer_state import computer_state
from session.display.scene import Scene
from session.display.scoreboard import scoreboard
from session.display.speech import cue
from session.display.state import (
    LiveState,
    Notice,
    PhotoFinishState,
    PileReport,
    PlayerState,
    SourceState,
)
from session.names import seat_name
from session.opponent.opponents import COMPUTER
from session.reports.evenings import EveningReport
from session.table.resuming import Offer
from session.table.table import Table
from vision.sources.addresses import without_secrets
from vision.state import TableState


class Reporter:
    """Keeps the parts that are costly to work out, for as long as they hold."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._logged, self._scoreboard = 0, scoreboard(table)

    def report(
        self,
        offer: Offer | None,
        evening: EveningReport | None,
        alerts: Mapping[str, str],
        afresh: bool,
    ) -> LiveState:
        table, setup, pipeline = self._table, self._table.setup, self._table.pipeline
        refereeing = pipeline.refereeing
        if afresh or len(refereeing.referee.events) != self._logged:
            self._logged, self._scoreboard = len(refereeing.referee.events), scoreboard(table)
        board, picture, loop = (
            self._scoreboard,
            refereeing.watcher.state(),
            pipeline.photo_finish.loop,
        )
        finish = PhotoFinishState(loop.call.id, [f.time for f in loop.frames]) if loop else None
        challenge, advice = setup.challenge, pipeline.advice
        # Against the computer, the person is player 1 wherever they sit.
        places = picture.seats if picture.seats and not challenge else (None, None)
        state = LiveState(
            session=pipeline.session,
            game_id=board.game_id,
            time=refereeing.time,
            phase=board.state.phase,
            players=[
                PlayerState(
                    seat,
                    seat_name(board.names, seat),
                    left.dealt,
                    left.most,
                    # Whatever the camera missed, the computer knows what it has played.
                    left.most if challenge and seat == COMPUTER else left.fewest,
                    place,
                    bool(challenge) and seat == COMPUTER,
                )
                for seat, left, place in zip(PLAYERS, board.state.players, places, strict=True)
            ],
            piles={pile: _pile(pile, board.state, picture) for pile in Pile},
            calls=board.calls,
            last_call=board.last_call,
            winner=board.state.game.winner if board.state.game else None,
            game=board.game,
            match=board.match,
            rules=board.rules,
            next_rules=setup.rules if setup.rules != board.rules else None,
            computer=computer_state(challenge, refereeing.computer, board.state, board.rules)
            if challenge
            else None,
            source=self._source(picture),
            looking=setup.looking,
            voice=setup.settings.voice,
            letters=setup.settings.letters,
            letters_seen=setup.settings.letters_seen,
            recording=refereeing.filming.mode
            if refereeing.filming and not pipeline.has_ended
            else "off",
            advice=[Notice(advice.value, advice.text)] if advice else [],
            poor_picture=bool(advice and advice.is_of_a_poor_picture and not picture.loss),
            alerts=self._alerts(alerts),
            photo_finish=finish,
            resume=offer,
            evening=evening,
        )
        scene = Scene(state)
        return structs.replace(state, banner=banner(scene), cue=cue(scene))

    def _source(self, picture: TableState) -> SourceState | None:
        watching = self._table.pipeline.watching
        if watching is None:
            return None
        feed, frame = watching.feed, watching.frame
        return SourceState(
            name=feed.name,
            kind=type(feed).__name__.removesuffix("Feed").lower(),
            simulated=self._table.setup.is_demo,
            ended=watching.ended,
            size=(frame.width, frame.height) if frame else None,
            frame_rate=round(picture.frame_rate, 1),
            frames=feed.received,
            dropped=feed.dropped,
            mirrored=picture.mirrored,
            lost=picture.loss,
        )

    def _alerts(self, standing: Mapping[str, str]) -> list[Notice]:
        pipeline = self._table.pipeline
        filming = None if pipeline.has_ended else pipeline.refereeing.filming
        troubles = {
            "source": pipeline.watching and pipeline.watching.feed.trouble,
            "storage": pipeline.storage_trouble,
            "recording": filming and filming.trouble,
        }
        alerts = (*standing.items(), *troubles.items())
        return [Notice(code, without_secrets(text)) for code, text in alerts if text]


def _pile(pile: Pile, state: State, picture: TableState) -> PileReport:
    top, seen = state.tops[pile], picture.piles.get(pile)
    view = seen.view if seen else View.LOST
    return PileReport(
        str(top) if top else None,
        view,
        view not in (View.COVERED, View.LOST),
        seen.outline if seen else None,
        seen.centre if seen else None,
    )
