"""The referee alone, on perfect sightings of bot games under every preset."""

from __future__ import annotations

import json
from collections import Counter

from models.training.bots import Act, Move, Temper, perfect_sightings, play_game, winner_of
from referee.events import Kind, Tick
from referee.referee import Referee
from referee.rules import Rules
from session.presets import load_preset, presets

SLOPPY = Temper(fouls=0.04, races=0.4, leftovers=3)


def referee_moves(moves: list[Move], rules: Rules, flips_seen: bool = True) -> Referee:
    referee = Referee(rules)
    for sighting in perfect_sightings(moves, flips_seen):
        referee.run_clock_to(sighting.time)
        referee.feed(sighting)
    referee.feed(Tick(moves[-1].time, final=True))
    return referee


def bots(games: int = 500) -> None:
    """Count false fouls and wrong winners over seeded games of each preset."""
    for name in presets():
        rules, tally = load_preset(name), Counter[str]()
        for seed in range(games):
            moves = play_game(rules, seed, SLOPPY)
            referee, winner = referee_moves(moves, rules), winner_of(moves)
            fouls = {move.time for move in moves if move.act is Act.FOUL}
            accused = {call.time for call in referee.calls.values() if call.kind is Kind.FOUL}
            named = [call.player for call in referee.standing() if call.kind is Kind.WIN]
            tally.update(
                games=1,
                fouls=len(fouls),
                fouls_caught=len(fouls & accused),
                false_fouls=len(accused - fouls),
                deadlocked=winner is None,
                right_winners=named == [winner],
                wrong_winners=bool(named) and named != [winner],
            )
        print(name, json.dumps({key: int(count) for key, count in tally.items()}), flush=True)
