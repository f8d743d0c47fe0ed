"""Writing the trained networks as the ONNX files that ship."""

from __future__ import annotations

import warnings
from pathlib import Path

import torch

from models.training.fitting import Network


def export(network: Network, height: int, width: int, path: Path, any_size: bool) -> None:
    example = torch.zeros((1, height, width, 3), dtype=torch.uint8)
    sizes = {"pictures": {1: "height", 2: "width"}} if any_size else None
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.cpu().eval(),
            (example,),
            str(path),
            input_names=["pictures"],
            output_names=["outputs"],
            dynamic_axes=sizes,
            opset_version=18,
            dynamo=False,
        )
