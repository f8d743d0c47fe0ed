"""The whole pipeline against games that the project films itself."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.scoring import Score
from models.training.evaluation import evaluate, validate
from models.training.filming import film, filmed
from models.training.films import DEMO, FILMS
from models.training.shards import SHARD_SCENES, SceneStore, render_shard
from session.pipeline.sources import DEMO_VIDEO
from session.replaying import replay_video
from speedref.options import shipped_networks
from vision.videos import Video


def films(
    names: Annotated[list[str] | None, typer.Argument()] = None, work: Path = Path("runs/films")
) -> None:
    """Film bot games under hard conditions, unless WORK has them, and score the referee."""
    networks, total = shipped_networks(), Score()
    for name in names or FILMS:
        path, own = filmed(FILMS[name], work / f"{name}.mp4"), Score()
        with Video(path) as video:
            referee = replay_video(video, networks, FILMS[name].rules).referee
        own.add(referee, path)
        total.add(referee, path)
        print(name, json.dumps(own.figures()), flush=True)
    print(json.dumps(total.figures()))


def scenes(work: Path = Path("runs/scenes")) -> None:
    """Score the shipped weights on rendered stills of the art that training never saw."""
    held_out = render_shard(work, seed=3, number=0, scenes=SHARD_SCENES, held_out=True)
    print(json.dumps(evaluate(shipped_networks(), SceneStore([held_out]))))


def photos(count: int = 100) -> None:
    """Score the shipped weights on COUNT rendered photos of each validation group."""
    for group, figures in validate(shipped_networks(for_photos=True), count).items():
        print(json.dumps({"group": group, **figures}))


def demo() -> None:
    """Film the demo again, into seeds/."""
    film(DEMO, DEMO_VIDEO, preset="medium")
