"""Whether vision's chances come true, on filmed games that it was not fitted on."""

from __future__ import annotations

import bisect
import itertools
import json
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchmarks.scoring import read_truth
from benchmarks.slips import REPORTS
from models.training.filming import filmed
from models.training.films import measuring_films
from referee.events import LANDINGS, Kind, Pile, Sighting, View
from speedref.options import shipped_networks
from vision.table import TableWatcher
from vision.videos import Video

_NEAR, _AT_ONCE = 0.7, 0.2  # seconds from a true landing: of the same rank, and of another
_HELD = 2.5  # seconds for which a card may wait over the pile, and be reported too soon
_BANDS = (0.5, 0.8, 0.95, 0.99)


@dataclass
class _Card:
    """A card as it was first reported and as it was left, and for how long its pile was hidden."""

    first: Sighting
    last: Sighting | None
    hidden: float


@dataclass
class _Tally:
    outcomes: dict[str, list[tuple[float, bool]]] = field(default_factory=lambda: defaultdict(list))
    reports: dict[str, list[Any]] = field(default_factory=lambda: defaultdict(list))


def _cards(path: Path) -> list[_Card]:
    watcher, cards = TableWatcher(shipped_networks()), list[_Card]()
    hidden: dict[Pile, float] = {}
    with Video(path) as video:
        for seen in itertools.chain.from_iterable(map(watcher.see, video.frames())):
            if seen.revises:
                card = next(
                    c for c in cards[::-1] if (c.first.pile, c.first.time) == (seen.pile, seen.time)
                )
                card.last = seen if seen.card else None
            elif seen.view is View.COVERED:
                hidden.setdefault(seen.pile, seen.time)
            elif seen.view is not View.REACH:
                since = hidden.pop(seen.pile, seen.time)
                cards += [_Card(seen, seen, round(seen.time - since, 2))] * bool(seen.card)
    return [card for card in cards if card.first.origins]


def _same_rank(seen: Sighting, fact: dict[str, Any]) -> bool:
    return bool(str(seen.card)[:-1] == fact["card"][:-1])


def _match(cards: list[_Card], facts: list[dict[str, Any]]) -> dict[int, _Card]:
    """Each true landing's card: the nearest of its rank, or else one at the same moment."""
    pairs = []
    for (number, fact), card in itertools.product(enumerate(facts), cards):
        if card.last and card.last.pile == fact["pile"]:
            same, off = _same_rank(card.last, fact), abs(card.last.time - fact["time"])
            pairs += [(not same, off, number, card)] * (off < (_NEAR if same else _AT_ONCE))
    matched: dict[int, _Card] = {}
    for *_, number, card in sorted(pairs, key=lambda pair: pair[:3]):
        if number not in matched and all(card is not each for each in matched.values()):
            matched[number] = card
    return matched


def _after_a_miss(fact: dict[str, Any], cards: list[_Card]) -> list[tuple[float, bool]]:
    """How the next card was reported, unless this one was reported too, only at the wrong time."""
    there = [(card.last, card) for card in cards if card.last and card.last.pile == fact["pile"]]
    if any(_same_rank(seen, fact) and abs(seen.time - fact["time"]) < _HELD for seen, _ in there):
        return []
    return [(card.hidden, seen.followed) for seen, card in there if seen.time > fact["time"]][:1]


def _tally(path: Path, tally: _Tally) -> None:
    facts = [fact for fact in read_truth(path) if fact["call"] in LANDINGS]
    cards = _cards(path)
    matched = _match(cards, facts)
    for card in cards:
        landed = any(card is each for each in matched.values())
        tally.outcomes["landed, as first reported"].append((card.first.landed or 0, landed))
    named = [(card.last.player, facts[n].get("player")) for n, card in matched.items() if card.last]
    swapped = sum(a == b for a, b in named if a and b) < sum(a != b for a, b in named if a and b)
    for number, fact in enumerate(facts):
        if number not in matched:
            tally.reports["missed"] += _after_a_miss(fact, cards)
            continue
        seen = matched[number].last
        assert seen
        assert seen.origins
        one, two, side = seen.origins
        mine, other = (one, two) if (fact.get("player") != 2) != swapped else (two, one)
        flip, read = fact["call"] == Kind.FLIP, _same_rank(seen, fact)
        tally.outcomes["rank"].append((seen.read or 0, read))
        tally.outcomes["flip or not"].append((max(side, 1 - side), flip == (side > 0.5)))
        if not flip:
            tally.outcomes["player"].append((max(mine, other) / (mine + other), mine > other))
        if not read:
            kind = "misread"
        elif flip:
            kind = "flip" if side > 0.5 else "flip taken for a play"
        else:
            kind = (
                "player not seen" if not seen.player else "play" if mine > other else "wrong player"
            )
        chances = [seen.landed, seen.read, mine, other, side]
        tally.reports[kind].append([*chances, seen.doubtful, seen.followed])


def calibration(films: int = 12, work: Path = Path("runs/films"), save: bool = False) -> None:
    """For each band of stated chance: how many cards, their mean chance, and the share that held.

    With SAVE, keep what vision reported for each kind of slip, for `benchmarks slips`.
    """
    tally = _Tally()
    for conditions in measuring_films(films):
        _tally(filmed(conditions, work / f"{conditions.seed}.mp4"), tally)
    for name, outcomes in tally.outcomes.items():
        bands = defaultdict(list)
        for outcome in outcomes:
            bands[bisect.bisect(_BANDS, outcome[0])].append(outcome)
        rows = [
            [len(band), *(round(sum(column) / len(band), 3) for column in zip(*band, strict=True))]
            for _, band in sorted(bands.items())
        ]
        print(f"{name}:", json.dumps(rows))
    print(json.dumps({kind: len(reports) for kind, reports in tally.reports.items()}))
    if save:
        REPORTS.write_text(json.dumps(tally.reports, separators=(",", ":")) + "\n")
