"""The referee alone, on bot games in each of which the camera makes one mistake."""

from __future__ import annotations

import itertools
import json
import random
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from benchmarks.bot_games import SLOPPY, referee_sightings, tally_game
from models.training.bots import Act, Move, perfect_sightings, play_game
from referee.cards import DECK
from referee.events import Origin, Pile, Sighting, View, opponent
from referee.rules import Rules

Slip = Callable[[Sighting, random.Random], Sighting]
_FRAME = 1 / 30  # seconds
_REACHING = 0.15  # seconds for which a hand hides the pile before its card lands
_BRIEFLY = 1.0  # seconds for which a card can lie under hands, unseen


def _missed(seen: Sighting, chance: random.Random) -> Sighting:
    return Sighting(seen.time - _REACHING, seen.pile, View.COVERED)


def _misread(seen: Sighting, chance: random.Random) -> Sighting:
    others = [card for card in DECK if seen.card and card.rank != seen.card.rank]
    return replace(seen, card=chance.choice(others), doubtful=True)


def _from_nowhere(seen: Sighting, chance: random.Random) -> Sighting:
    return replace(seen, player=None, origin=Origin.UNKNOWN)


def _other_player(seen: Sighting, chance: random.Random) -> Sighting:
    return replace(seen, player=opponent(seen.player or 1), origin=Origin.UNKNOWN)


def _from_a_hand(seen: Sighting, chance: random.Random) -> Sighting:
    return replace(seen, player=chance.choice([1, 2]), origin=Origin.HAND)


SLIPS: dict[str, tuple[Act, Slip]] = {
    "play missed": (Act.PLAY, _missed),
    "play misread": (Act.PLAY, _misread),
    "player not seen": (Act.PLAY, _from_nowhere),
    "wrong player": (Act.PLAY, _other_player),
    "flip missed": (Act.FLIP, _missed),
    "flip misread": (Act.FLIP, _misread),
    "flip's origin not seen": (Act.FLIP, _from_nowhere),
    "flip taken for a play": (Act.FLIP, _from_a_hand),
}


def _soon_covered(moves: list[Move]) -> set[float]:
    """The times of the cards that a camera could miss: any other is seen as it lies there."""
    piles = ([move.time for move in moves if move.card and move.pile is pile] for pile in Pile)
    pairs = (pair for times in piles for pair in itertools.pairwise(times))
    return {time for time, covered in pairs if covered - time < _BRIEFLY}


def with_slip(moves: list[Move], name: str, seed: int) -> list[Sighting]:
    """The game as a camera reports it, but for one card. The starting cards are spared."""
    (act, slip), chance = SLIPS[name], random.Random(seed)
    times = [move.time for move in moves if move.act is act][2:]
    if slip is _missed:
        times = sorted(_soon_covered(moves).intersection(times))
    unlucky = chance.choice(times or [-1])
    sightings = []
    for seen in perfect_sightings(moves):
        if seen.card:
            seen = replace(seen, frame=_FRAME, origin=Origin.HAND if seen.player else seen.origin)
        sightings.append(slip(seen, chance) if seen.card and seen.time == unlucky else seen)
    return sightings


def slips(games: int = 500) -> None:
    """Count false fouls and lost winners in games of Speed with one mistake by the camera."""
    played = [play_game(Rules(), seed, SLOPPY) for seed in range(games)]
    for name in SLIPS:
        tally = Counter[str]()
        for seed, moves in enumerate(played):
            tally.update(
                tally_game(moves, referee_sightings(with_slip(moves, name, seed), Rules()))
            )
        print(f"{name}:", json.dumps(tally), flush=True)
