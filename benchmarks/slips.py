"""The referee alone, on bot games in which the camera makes mistakes.

Every card gets chances that vision really reported for a card of its kind in
``benchmarks calibration``: those of a right report, or for a slip those of that slip.
"""

from __future__ import annotations

import itertools
import json
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from benchmarks.bot_games import SLOPPY, referee_sightings, tally_game
from models.training.bots import Act, Move, perfect_sightings, play_game
from referee.cards import DECK
from referee.events import Origin, Pile, Sighting, View
from referee.rules import Rules
from vision.players.origins import named

REPORTS = Path(__file__).with_name("slips.json")
_FRAME = 1 / 30  # seconds
_BRIEFLY = 1.0  # seconds for which a card can lie under hands, unseen

# The card that each slip befalls, and the kind of report that it gets.
SLIPS = {
    "play missed": (Act.PLAY, "missed"),
    "play misread": (Act.PLAY, "misread"),
    "player not seen": (Act.PLAY, "player not seen"),
    "wrong player": (Act.PLAY, "wrong player"),
    "flip missed": (Act.FLIP, "missed"),
    "flip misread": (Act.FLIP, "misread"),
    "flip's origin not seen": (Act.FLIP, "unseen"),
    "flip taken for a play": (Act.FLIP, "flip taken for a play"),
}


@cache
def _reports() -> dict[str, list[Any]]:
    reports: dict[str, list[Any]] = json.loads(REPORTS.read_text())
    return reports


def _reported(seen: Sighting, player: int, kind: str | None, chance: random.Random) -> Sighting:
    """A true landing as a camera reports it. ``kind`` names its slip, if it has one."""
    usual = "flip" if seen.origin is Origin.SIDE else "play"
    from_slip = kind not in (None, "misread", "unseen")
    landed, read, mine, other, side, doubtful, followed = chance.choice(
        _reports()[kind if kind and from_slip else usual]
    )
    card = seen.card
    if kind == "misread":
        landed, read, *_, doubtful, followed = chance.choice(_reports()[kind])
        card = chance.choice([each for each in DECK if card and each.rank != card.rank])
    seen = replace(seen, card=card, landed=landed, read=read, doubtful=doubtful, frame=_FRAME)
    if kind == "unseen":
        return replace(seen, origin=Origin.UNKNOWN)
    seen = replace(seen, followed=followed)
    one, two = (mine, other) if player == 1 else (other, mine)
    if side > 0.5:
        return replace(seen, player=None, origin=Origin.SIDE, origins=(one, two, side))
    return replace(
        seen, player=named(one / (one + two)), origin=Origin.HAND, origins=(one, two, side)
    )


def _soon_covered(moves: list[Move]) -> set[float]:
    """The times of the cards that a camera could miss: any other is seen as it lies there."""
    piles = ([move.time for move in moves if move.card and move.pile is pile] for pile in Pile)
    pairs = (pair for times in piles for pair in itertools.pairwise(times))
    return {time for time, covered in pairs if covered - time < _BRIEFLY}


def with_slips(moves: list[Move], names: Sequence[str], seed: int) -> list[Sighting]:
    """The game as a camera reports it, with a slip of each name. The starting cards are spared."""
    chance, unlucky = random.Random(seed), dict[tuple[float, Pile | None], str]()
    for act, kind in map(SLIPS.__getitem__, names):
        cards = [(move.time, move.pile) for move in moves if move.act is act][2:]
        cards = [card for card in cards if kind != "missed" or card[0] in _soon_covered(moves)]
        unlucky |= {chance.choice(cards): kind} if cards else {}
    return sorted(_sightings(moves, unlucky, chance), key=lambda seen: seen.time)


def _sightings(
    moves: list[Move], unlucky: dict[tuple[float, Pile | None], str], chance: random.Random
) -> Iterator[Sighting]:
    laid = {(move.time, move.pile): move.player for move in moves if move.act is not Act.TAKE_BACK}
    shown_at, missed = dict.fromkeys(Pile, 0.0), set[Pile]()
    for seen in perfect_sightings(moves):
        kind, player = unlucky.get((seen.time, seen.pile)), laid.get((seen.time, seen.pile))
        if kind == "missed":
            missed.add(seen.pile)
            continue
        reported = replace(seen, frame=_FRAME)
        if seen.card and player:
            reported = _reported(seen, player, kind, chance)
        if seen.pile in missed:
            hidden, followed = chance.choice(_reports()["missed"])
            reported = replace(reported, followed=followed)
            if hidden:
                since = max(seen.time - hidden, shown_at[seen.pile] + _FRAME)
                yield Sighting(since, seen.pile, View.COVERED)
        missed.discard(seen.pile)
        shown_at[seen.pile] = seen.time
        yield reported


def slips(games: int = 500) -> None:
    """Count false fouls and lost winners in games of Speed with mistakes by the camera."""
    played = [play_game(Rules(), seed, SLOPPY) for seed in range(games)]
    for row in ("no slip", *SLIPS, "three slips"):
        tally = Counter[str]()
        for seed, moves in enumerate(played):
            three = random.Random(seed).choices(list(SLIPS), k=3)
            names = {"no slip": [], "three slips": three}.get(row, [row])
            tally.update(
                tally_game(moves, referee_sightings(with_slips(moves, names, seed), Rules()))
            )
        print(f"{row}:", json.dumps(tally), flush=True)
