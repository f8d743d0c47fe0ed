"""``python -m models.training``: render, train, export and evaluate. Run it again to resume."""

from __future__ import annotations

import json
import math
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Annotated

import torch
import typer
from rich.progress import Progress, TaskID

from models import weights as shipped
from models.training.art import MissingArtError, load_art
from models.training.chance import Chance
from models.training.detector import Detector
from models.training.evaluation import evaluate, validate
from models.training.export import export_detector, export_index_reader, export_reader
from models.training.fitting import Network, Schedule, fit
from models.training.index_reader import IndexReader
from models.training.letter_rows import fit_letter_rows
from models.training.reader import Reader
from models.training.shards import SHARD_SCENES, SceneStore, render_shard
from models.training.warm_start import warm_start
from vision.reading.networks import Networks, Weights

_NORM_SCENES = 400  # scenes over which the loaded layers' statistics are measured
_EXPORTS = {Detector: export_detector, Reader: export_reader, IndexReader: export_index_reader}


@dataclass(frozen=True)
class _Job:
    path: Path
    network: type[Network]
    steps: int
    start: Path  # the exported model that it carries on from; its own path, to start from nothing


def _show(progress: Progress, task: TaskID, name: str, step: int, loss: float) -> None:
    progress.update(task, completed=step, description=f"Training the {name} (loss {loss:.2f})")


def train(
    work: Annotated[Path, typer.Option(help="Scenes, checkpoints and the exported models.")] = Path(
        "runs"
    ),
    seed: int = 3,
    scenes: int = 112_000,
    detector_steps: int = 12_000,
    reader_steps: int = 31_000,
    index_steps: int = 21_000,
    photo_detector_steps: int = 2_000,
    photo_reader_steps: int = 4_500,
    rate: float = 0.002,
    photos: Annotated[int, typer.Option(help="Validation photos in each group.")] = 100,
    start: Annotated[
        Path | None, typer.Option(help="A folder of exported models to carry on from.")
    ] = None,
) -> None:
    """Train from nothing, or from START. Copy WORK/*.onnx to models/weights to ship them."""
    try:
        load_art(held_out=False)
    except MissingArtError as error:
        raise SystemExit(str(error)) from error
    size, hands = min(scenes, SHARD_SCENES), Weights.in_folder(shipped.FOLDER)
    made = replace(Weights.in_folder(work), palms=hands.palms, landmarks=hands.landmarks)
    render, shards = (
        partial(render_shard, work / "scenes", seed, scenes=size),
        math.ceil(scenes / size),
    )
    with Progress() as progress:
        with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
            held_out = pool.submit(render, 0, held_out=True)
            rendered = pool.map(partial(render, held_out=False), range(shards))
            store = SceneStore(progress.track(rendered, shards, description="Rendering scenes"))
        before = Weights.in_folder(start) if start else made
        jobs = (
            _Job(made.index_reader, IndexReader, index_steps, before.index_reader),
            _Job(made.reader, Reader, reader_steps, before.reader),
            _Job(made.detector, Detector, detector_steps, before.detector),
            _Job(made.photo_reader, Reader, photo_reader_steps, before.reader),
            _Job(made.photo_detector, Detector, photo_detector_steps, before.detector),
        )
        for job in jobs:
            _train(job, Schedule(job.steps, rate, seed), store, progress)
    figures = evaluate(Networks(made), SceneStore([held_out.result()]))
    print(json.dumps(figures | {"photos": validate(Networks(made.for_photos()), photos)}))


def _train(job: _Job, schedule: Schedule, store: SceneStore, progress: Progress) -> None:
    torch.manual_seed(schedule.seed)
    network, name = job.network(), job.path.stem.replace("_", " ")
    if job.start != job.path:
        batch = [store[index] for index in range(min(len(store), _NORM_SCENES))]
        warm_start(network, job.start, partial(network.loss, Chance(schedule.seed), batch))
    task = progress.add_task(f"Training the {name}", total=job.steps)
    checkpoint = job.path.with_name(f"{job.path.stem}-{schedule.seed}.pt")
    fit(network, store, schedule, checkpoint, partial(_show, progress, task, name))
    if isinstance(network, Reader) and not job.steps:
        fit_letter_rows(network, store)
    _EXPORTS[job.network](network, store, job.path)


if __name__ == "__main__":
    typer.run(train)
