"""Whole games against the computer, in a closed loop: state, person, picture, vision, state."""

from __future__ import annotations

import contextlib
import json
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import msgspec

from benchmarks.person import Act, Move, Person
from benchmarks.person_film import Film
from benchmarks.running import open_feed
from referee.events import LANDINGS, Call, Kind, Sighting
from referee.referee import Referee
from referee.rules import Rules
from session.display.state import LiveState
from session.live import Live
from session.opponent.opponents import COMPUTER, PERSON
from session.presets import load_rules
from session.storage.store import Store
from session.table.challenges import challenge
from speedref.options import shipped_networks
from vision.frames import Frame
from vision.reading.networks import Networks
from vision.sources.feeds import Feed
from web.app import create_app
from web.pairing import Pairing

_AFTERWARD, _LONGEST = 3.0, 900.0  # seconds watched after the end; and of a game that has hung
_NEAR = 0.5  # seconds between a card's landing and the time of the call on it

Camera = Callable[[list[Move], float], Frame]


class Playing(Feed):
    """Frames of a person who acts on the served state, given as fast as they are taken."""

    may_freeze = False

    def __init__(self, live: Live, person: Person, camera: Camera, frame_rate: int) -> None:
        super().__init__("A simulated person")
        self._live, self._person, self._camera, self._gap = live, person, camera, 1 / frame_rate
        self._client = create_app(live, Pairing(live.store.folder)).test_client()
        self._state: LiveState | None = None
        self._time = self._on_until = 0.0

    def take(self, timeout: float) -> Frame | None:
        if self._state is None or self._state.version != self._live.board.read().version:
            self._state = msgspec.json.decode(self._client.get("/api/state").data, type=LiveState)
        self._time += self._gap
        self._on_until = self._on_until if self._state.winner else self._time + _AFTERWARD
        if self._time > min(self._on_until, _LONGEST) or self._state.alerts:
            self._live.stop()
            return None
        self._person.act(self._state, self._time)
        return self._camera(self._person.moves, self._time)


@dataclass(frozen=True)
class Outcome:
    """``races`` says for each race whether it was decided rightly."""

    referee: Referee
    winners: list[int | None]  # each that was announced
    true_winner: int | None
    false_fouls: int
    races: list[bool]


def play_game(
    store: Store,
    networks: Networks,
    rules: Rules,
    seed: int,
    camera: Camera,
    level: int = 3,
    frame_rate: int = 30,
) -> Outcome:
    live, person = Live(store, networks, rules), Person(rules, seed, 0.25)
    with store.reading() as db:
        live.table.adopt(live.table.setup.against(challenge(db, str(level), "Tester", seed)))
    open_feed(live, Playing(live, person, camera, frame_rate))
    live.run()
    if alerts := live.board.read().alerts:
        raise RuntimeError(alerts[0].text)
    return _score(live.table.pipeline.refereeing.referee, person)


def _score(referee: Referee, person: Person) -> Outcome:
    def is_virtual(call: Call) -> bool:
        cause = referee.events[call.cause]
        return isinstance(cause, Sighting) and cause.virtual

    made = list(referee.calls.values())
    virtual = [c for c in made if is_virtual(c) and c.kind in (Kind.PLAY, Kind.FLIP)]
    plays = [move for move in person.moves if move.act is Act.PLAY]
    races = [
        _decided_rightly(
            referee, move, rivals, [c for c in referee.standing() if not is_virtual(c)]
        )
        for move in plays
        if (
            rivals := [
                c
                for c in virtual
                if c.pile is move.pile
                and move.decided <= c.time < move.time + _NEAR
                and _meant_for(referee, c, move)
            ]
        )
    ]
    state = referee.state()
    out = {PERSON: plays[-1].time} if not person.cards else {}
    deal = max((c.time for c in referee.standing() if c.kind is Kind.TOOK), default=0)
    own = [
        c
        for c in referee.standing()
        if c.player == COMPUTER and c.kind in LANDINGS and c.time > deal
    ]
    if len(own) >= state.players[COMPUTER - 1].dealt:
        out[COMPUTER] = own[-1].time
    winners = [call.player for call in made if call.kind is Kind.WIN]
    fouls = sum(call.kind is Kind.FOUL for call in made)
    return Outcome(referee, winners, min(out, key=out.__getitem__, default=None), fouls, races)


def _meant_for(referee: Referee, call: Call, move: Move) -> bool:
    """Whether the computer played it before it could know of the person's card."""
    known = (
        e.known_at
        for e in referee.events
        if isinstance(e, Sighting)
        and e.card == move.card
        and not e.virtual
        and abs(e.time - move.time) < _NEAR
    )
    return call.time < next(known, move.time + _NEAR)


def _decided_rightly(referee: Referee, move: Move, rivals: list[Call], real: list[Call]) -> bool:
    """The computer's earlier cards stand, its later ones go, and the person's is judged on them."""
    earlier = [call for call in rivals if call.time < move.time]
    standing = {call.cause for call in referee.standing()}
    if {call.cause for call in rivals} & standing != {call.cause for call in earlier}:
        return False
    top = earlier[-1].card if earlier else move.top
    fits = move.card and top and referee.rules.fits(move.card, top)
    own = (c.kind for c in real if c.card == move.card and abs(c.time - move.time) < _NEAR)
    # A card that comes after the computer's last gets no call.
    ends = (call.time for call in referee.standing() if call.kind in (Kind.WIN, Kind.ROUND))
    too_late = any(move.decided <= end < move.time for end in ends)
    return next(own, None) is (None if too_late else Kind.PLAY if fits else Kind.LATE)


def filmed(seed: int, rules: Rules) -> Camera:
    film = Film(seed, side_piles=not (rules.rounds or rules.own_flips))
    return lambda moves, time: Frame.from_bgr(time, film.picture(moves, time))


def computer(games: int = 20, rules: str = "speed", first_seed: int = 100) -> None:
    """Right winners, false fouls, and the share of races decided rightly (wanted: 98%)."""
    networks, chosen, outcomes = shipped_networks(), load_rules(rules), []
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(Store(Path(folder))) as store:
        for seed in range(first_seed, first_seed + games):
            outcomes.append(
                play_game(store, networks, chosen, seed, filmed(seed, chosen), 3 + seed % 2)
            )
    races = [right for outcome in outcomes for right in outcome.races]
    figures = {
        "games": games,
        "right_winners": sum(set(each.winners) == {each.true_winner} for each in outcomes),
        "won_by_the_person": sum(each.true_winner == PERSON for each in outcomes),
        "false_fouls": sum(each.false_fouls for each in outcomes),
        "races": len(races),
        "races_right_%": round(100 * sum(races) / len(races), 1) if races else None,
    }
    print(json.dumps(figures))
