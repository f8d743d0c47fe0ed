"""``python -m models.training.refit``: fit every number of the tracker's models on simulated films.

In the first round the tracker is told the truth. In later ones it runs on the numbers so far, so
that the models also learn from the states to which their own mistakes lead.
"""

from __future__ import annotations

import json
import multiprocessing
import pickle
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np
import torch
import typer
from torch.nn import functional

from models import weights
from models.training.examples import Examples, examples_in
from models.training.filming import filmed
from models.training.films import fitting_films
from models.training.staging import Conditions
from models.training.watching import watch
from vision.fitted import NAMES, Fitted
from vision.players.bearings import SEATS
from vision.reading.networks import Networks, Weights

# Hidden units, and the decay that holds them back. A model with few examples is nearly linear.
_SHAPES = {
    "same_card": (16, 2e-5),
    "landed": (16, 1e-4),
    "read": (3, 1e-5),
    "bearing": (14, 2e-4),
    "flipped": (6, 2e-3),
}
_MEMBERS, _STEPS, _BATCH = 4, 4000, 512
_MISSED = (0, 0.25)  # shares of the held cards that are hidden from the tracker, to harden it
_NETWORKS = Weights.in_folder(weights.FOLDER)


def fit(name: str, examples: Examples, steps: int = _STEPS) -> dict[str, object]:
    """The model's numbers, with the scaling of its features folded in.

    It is the mean of several perceptrons, each fitted alone, since one varies much with its seed.
    """
    (units, decay), block = _SHAPES[name], len(SEATS) if name == "bearing" else 1
    rows = torch.from_numpy(np.stack(list(examples.columns.values()), axis=1))
    labels = torch.from_numpy(examples.labels)
    mean, spread = rows.mean(dim=0), rows.std(dim=0).nan_to_num().clamp(min=0.05)
    rows, labels = ((rows - mean) / spread).view(-1, block, len(mean)), labels.view(-1, block)
    torch.manual_seed(0)
    inner, linear = (torch.nn.Linear(len(mean), _MEMBERS * each) for each in (units, 1))
    outer = torch.nn.Parameter((2 * torch.rand(_MEMBERS, units) - 1) / units**0.5)
    optimiser = torch.optim.Adam([outer, *inner.parameters(), *linear.parameters()])
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.02, total_steps=steps)
    miss = functional.cross_entropy if block > 1 else functional.binary_cross_entropy_with_logits
    for _ in range(steps):
        chosen = torch.randint(len(rows), (max(_BATCH // block, 64),))
        batch, wanted = rows[chosen], labels[chosen, :, None].expand(-1, -1, _MEMBERS)
        logits = (inner(batch).tanh().unflatten(-1, outer.shape) * outer).sum(-1) + linear(batch)
        size = sum(each.square().sum() for each in (inner.weight, outer, linear.weight))
        optimiser.zero_grad()
        (miss(logits, wanted) + decay * size / _MEMBERS).backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        schedule.step()
    hidden, direct = (inner.weight / spread).T, linear.weight.mean(dim=0) / spread
    numbers = {
        "hidden": hidden,
        "hidden_bias": inner.bias - mean @ hidden,
        "output": outer.flatten() / _MEMBERS,
        "linear": direct,
        "bias": linear.bias.mean(dim=0, keepdim=True) - mean @ direct,
    }
    rounded = {
        key: each.detach().double().numpy().round(4).tolist() for key, each in numbers.items()
    }
    return {"features": list(examples.columns), **rounded}


def _keep_looks(work: Path, scratch: Path, conditions: Conditions) -> Path:
    path, kept = filmed(conditions, work / f"{conditions.seed}.mp4"), scratch / str(conditions.seed)
    kept.write_bytes(pickle.dumps(watch(path, conditions, Networks(_NETWORKS))))
    return kept


def _examples(numbers: Path | None, missed: float, kept: Path) -> dict[str, Examples]:
    fitted = Fitted.load(numbers) if numbers else None
    return examples_in(pickle.loads(kept.read_bytes()), fitted, missed, int(kept.name))


def refit(
    work: Annotated[Path, typer.Option(help="Where the films are kept.")] = Path("runs/fitting"),
    out: Annotated[Path, typer.Option(help="The file to write.")] = _NETWORKS.tracker,
    films: int = 144,
    seconds: float = 26,
    rounds: int = 3,
    steps: int = _STEPS,
) -> None:
    """Film FILMS games with people's habits, and fit the tracker's models on them."""
    torch.set_num_threads(1)
    with (
        ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool,
        tempfile.TemporaryDirectory() as scratch,
    ):
        keep = partial(_keep_looks, work, Path(scratch))
        kept = list(pool.map(keep, fitting_films(films, seconds)))
        found: list[dict[str, Examples]] = []
        for number in range(rounds):
            if number <= 1:
                found = []
            for missed in _MISSED if number else _MISSED[:1]:
                found += pool.map(partial(_examples, out if number else None, missed), kept)
            examples = {name: Examples.joined([each[name] for each in found]) for name in NAMES}
            numbers = {name: fit(name, examples[name], steps) for name in NAMES}
            out.write_text(json.dumps(numbers) + "\n")
            counts = {name: len(each.labels) for name, each in examples.items()}
            print(json.dumps({"round": number + 1, "examples": counts}), flush=True)


if __name__ == "__main__":
    typer.run(refit)
