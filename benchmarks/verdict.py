"""How often the guide's verdict on a table agrees with how well its game is refereed."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from benchmarks.scoring import Score
from benchmarks.spoiling import SWEEP, Spoiling
from models.training.bots import Style
from models.training.chance import Chance
from models.training.filming import filmed
from models.training.films import random_film
from models.training.habits import SEATINGS, Habits, Held, Person
from models.training.staging import Conditions, Stage
from referee.referee import Referee
from session.pipeline.checkup import lasting_advice
from session.pipeline.refereeing import Refereeing
from speedref.options import shipped_networks
from vision.quality.advice import Advice
from vision.quality.inspector import Inspector
from vision.reading.networks import Networks
from vision.table import TableWatcher
from vision.videos import Video

_FIRST_SEED = 8100  # the limits were chosen on others
_TABLES = 7  # shares no factor with the sweep's length, so each round pairs them anew
_STYLE = Style((0.4, 0.4), fouls=0.02, races=0.2, hovers=0.15, quickest=0.2, stalls=(1.8,))
_GUIDE = 12.0  # seconds into a film, by when a few cards have been played
_BAD, _GOOD = 90, 98  # % of calls right


@dataclass(frozen=True)
class Trial:
    right: float  # % of the calls
    guide: Advice | None  # early in the game
    doctor: Advice | None  # on the whole of it


def good_table(seed: int) -> Conditions:
    """Any deck, cloth and seats, with ordinary players and a good camera."""
    chance, any_film = Chance(f"good table {seed}"), random_film(seed)
    bearings = SEATINGS[chance.choice(["opposite", "opposite", "corner", "side-by-side"])]
    held = chance.choice([Held.OUT_OF_SIGHT, Held.FACE_UP])
    one, two = (Person(bearing, 2.8, 0.2, held, either_hand=0.2) for bearing in bearings)
    return replace(
        Conditions(seed, style=_STYLE, habits=Habits((one, two)), size=(768, 432)),
        card_share=chance.uniform(0.13, 0.16),
        tilt=chance.uniform(0, 35),
        deck=any_film.deck,
        table=any_film.table,
        skin=any_film.skin,
    )


def run_trial(networks: Networks, table: Conditions, path: Path, spoiling: Spoiling) -> Trial:
    watcher = TableWatcher(networks, inspector=Inspector())
    refereeing, given, early = Refereeing(watcher, Referee()), [], None
    with Video(path) as video:
        for frame in spoiling.way(video.frames(), Stage(table), spoiling.amount):
            refereeing.see(frame)
            given.append(watcher.advice())
            early = given[-1] if frame.time <= _GUIDE else early
    refereeing.finish()
    score = Score()
    score.add(refereeing.referee, path)
    return Trial(score.figures()["right_call_%"], early, lasting_advice(given))


def _agreement(trials: Sequence[Trial], of: Callable[[Trial], Advice | None]) -> dict[str, str]:
    bands = {
        f"under_{_BAD}": [each for each in trials if each.right < _BAD],
        "between": [each for each in trials if _BAD <= each.right <= _GOOD],
        f"over_{_GOOD}": [each for each in trials if each.right > _GOOD],
    }
    return {
        name: f"{sum(of(each) is None for each in band)} of {len(band)} passed"
        for name, band in bands.items()
    }


def verdict(
    rounds: int = 3, first_seed: int = _FIRST_SEED, work: Path = Path("runs/verdict")
) -> None:
    """Spoil the light, blur, size and rate of good films, and set each verdict beside its score."""
    networks, trials = shipped_networks(), []
    for number, spoiling in enumerate(SWEEP * rounds):
        table = good_table(first_seed + number % _TABLES)
        trial = run_trial(networks, table, filmed(table, work / f"{table.seed}.mp4"), spoiling)
        trials.append(trial)
        print(table.seed, spoiling, json.dumps(vars(trial)), flush=True)
    guide, doctor = _agreement(trials, lambda t: t.guide), _agreement(trials, lambda t: t.doctor)
    print(json.dumps({"guide": guide, "doctor": doctor}))
