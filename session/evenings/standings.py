"""Who leads, with the usual tie-breaks of each form."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from session.evenings import knockout
from session.evenings.evening import Evening, Form


@dataclass(frozen=True)
class Rank:
    """Those whom no tie-break parts share a ``place``. ``points`` are wins, byes and walkovers."""

    player: int
    place: int
    points: int
    won: int
    lost: int


def points(evening: Evening) -> Counter[int]:
    unopposed = (pairing.one for pairing in evening.pairings if pairing.two is None)
    return Counter([*unopposed, *(result.winner for result in evening.results if result.winner)])


def standings(evening: Evening) -> list[Rank]:
    """Best first."""
    score = points(evening)
    won = Counter(result.winner for result in evening.results)
    lost = Counter(result.loser for result in evening.results)
    measures = _measures(evening, score)
    players = [member.player for member in sorted(evening.members, key=lambda each: each.seed)]
    merit = {player: [measure[player] for measure in measures] for player in players}
    return [
        Rank(
            player,
            1 + sum(other > merit[player] for other in merit.values()),
            score[player],
            won[player],
            lost[player],
        )
        for player in sorted(players, key=merit.__getitem__, reverse=True)
    ]


def _measures(evening: Evening, score: Counter[int]) -> list[Counter[int]]:
    """More is better in each, and each parts only those who are level on the ones before."""
    if evening.form is Form.KNOCKOUT:
        return [Counter(knockout.Bracket(evening).contenders), _rounds_reached(evening)]
    head_to_head: Counter[int] = Counter()  # wins over those with as many points
    beaten: Counter[int] = Counter()  # Sonneborn-Berger: the points of those whom they beat
    opponents: Counter[int] = Counter()  # Buchholz: the points of all whom they played
    few_losses: Counter[int] = Counter()
    for result in evening.results:
        winner, loser = result.winner or 0, result.loser or 0
        head_to_head[winner] += score[winner] == score[loser]
        beaten[winner] += score[loser]
        opponents.update({winner: score[loser], loser: score[winner]})
        few_losses[loser] -= 1
    return {
        Form.WINNER_STAYS: [score, few_losses, head_to_head],
        Form.ROUND_ROBIN: [score, head_to_head, beaten],
        Form.SWISS: [score, opponents, beaten, head_to_head],
    }[evening.form]


def _rounds_reached(evening: Evening) -> Counter[int]:
    """From 1 for the earliest round that was drawn; 0 for somebody who was in none."""
    rounds = evening.round.bit_length()
    reached: Counter[int] = Counter()
    for pairing in evening.pairings:
        reached |= Counter(dict.fromkeys(pairing.players, rounds + 1 - pairing.round.bit_length()))
    return reached
