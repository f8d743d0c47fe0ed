"""The whole pipeline against games that the project films itself."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.scoring import Score
from models.training.filming import film
from models.training.films import DEMO, FILMS
from session.live import DEMO_VIDEO
from session.replaying import replay_video
from speedref.options import shipped_networks
from vision.videos import Video


def films(
    names: Annotated[list[str] | None, typer.Argument()] = None, work: Path = Path("runs/films")
) -> None:
    """Film bot games under hard conditions, unless WORK has them, and score the referee."""
    work.mkdir(parents=True, exist_ok=True)
    networks, total = shipped_networks(), Score()
    for name in names or FILMS:
        path, own = work / f"{name}.mp4", Score()
        if not path.with_suffix(".truth.jsonl").exists():
            film(FILMS[name], path)
        with Video(path) as video:
            referee = replay_video(video, networks, FILMS[name].rules).referee
        own.add(referee, path)
        total.add(referee, path)
        print(name, json.dumps(own.figures()), flush=True)
    print(json.dumps(total.figures()))


def demo() -> None:
    """Film the demo again, into seeds/."""
    film(DEMO, DEMO_VIDEO, preset="medium")
