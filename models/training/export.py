"""Writing the trained networks as the 8-bit ONNX files that ship."""

from __future__ import annotations

import tempfile
import warnings
from copy import deepcopy
from pathlib import Path

import onnx
import torch
from torch import nn
from torch.nn import functional

from models.training.chance import Chance
from models.training.detector import detector_sample
from models.training.fitting import Network
from models.training.index_reader import index_samples
from models.training.quantising import quantise
from models.training.reader import reader_sample
from models.training.shards import SceneStore
from vision.quads import Image
from vision.reading.networks import as_input

_CALIBRATION_SCENES = 400


def _with_four_channels(network: Network) -> Network:
    """A copy whose first layer takes what ``as_input`` gives, and ignores the fourth channel."""
    copy = deepcopy(network).cpu().eval()
    first = next(layer for layer in copy.modules() if isinstance(layer, nn.Conv2d))
    first.weight = nn.Parameter(functional.pad(first.weight, (0, 0, 0, 0, 0, 1)))
    return copy


def _export(network: Network, examples: list[Image], path: Path, any_size: bool) -> None:
    sizes = {"pictures": {1: "height", 2: "width"}} if any_size else None
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        full = Path(scratch, "full.onnx")
        torch.onnx.export(
            _with_four_channels(network),
            (torch.from_numpy(as_input(examples[0])["pictures"]),),
            str(full),
            input_names=["pictures"],
            output_names=["outputs"],
            dynamic_axes=sizes,
            opset_version=18,
            dynamo=False,
        )
        model = onnx.load(full)
        nodes = model.graph.node
        users = {name: node.op_type for node in nodes for name in node.input}
        # The layers that give the answers stay exact; they are the ones with no activation after
        # them.
        answers = [
            node.name
            for node in nodes
            if node.op_type == "Conv" and users.get(node.output[0]) not in ("Relu", "Mul")
        ]
        first_convolution = next(
            place for place, node in enumerate(nodes) if node.op_type == "Conv"
        )
        exact = [*answers, nodes[-1].name, *(node.name for node in nodes[:first_convolution])]
        inputs = map(as_input, examples)
        quantise(model, path, inputs, ["Conv", "Relu", "Add", "Concat", "Resize", "MatMul"], exact)


def export_detector(detector: Network, scenes: SceneStore, path: Path) -> None:
    chance, count = Chance(0), min(len(scenes), _CALIBRATION_SCENES)
    _export(
        detector,
        [detector_sample(chance, scenes[index])[0] for index in range(count)],
        path,
        any_size=True,
    )


def export_reader(reader: Network, scenes: SceneStore, path: Path) -> None:
    chance, count = Chance(0), min(len(scenes), _CALIBRATION_SCENES)
    samples = (reader_sample(chance, scenes[index]) for index in range(count))
    _export(reader, [sample[0] for sample in samples if sample], path, any_size=False)


def export_index_reader(reader: Network, scenes: SceneStore, path: Path) -> None:
    chance, count = Chance(0), min(len(scenes), _CALIBRATION_SCENES)
    corners = [corner for n in range(count) for corner, *_ in index_samples(chance, scenes[n])]
    _export(reader, corners, path, any_size=False)
