"""Loading an exported 8-bit ONNX file back into its network, for training to carry on from."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from vision.reading.reader_outputs import SIGN


def _constants(graph: onnx.GraphProto) -> dict[str, Tensor]:
    """Every stored tensor by name, with the 8-bit ones scaled back to floats."""
    values = {
        each.name: numpy_helper.to_array(each).astype(np.float32) for each in graph.initializer
    }
    for node in graph.node:
        if node.op_type == "DequantizeLinear" and node.input[0] in values:
            steps, scale = (values[name] for name in node.input[:2])
            axis = next((each.i for each in node.attribute if each.name == "axis"), 0)
            values[node.output[0]] = steps * scale.reshape(-1, *[1] * (steps.ndim - 1 - axis))
    return {name: torch.from_numpy(np.asarray(value)) for name, value in values.items()}


def _pass_through(bias: Tensor, norm: nn.BatchNorm2d, inputs: tuple[Tensor]) -> None:
    """Export folded the norm into the convolution, so this one must add the bias and no more."""
    variance, mean = torch.var_mean(inputs[0].float(), dim=(0, 2, 3), correction=0)
    state = {"weight": (variance + norm.eps).sqrt(), "bias": mean + bias}
    norm.load_state_dict(state | {"running_mean": mean, "running_var": variance}, strict=False)


def _with_new_signs(old: Tensor, new: Tensor) -> Tensor:
    """A reader's last layer, with rows for the signs that were added to the end of ``SIGNS``."""
    added = len(new) - len(old)
    known = SIGN.stop - added
    unlikely = torch.zeros_like(new[:added]) if new.ndim > 1 else old.min().repeat(added) - 2
    return torch.cat([old[:known], unlikely, old[known:]])


def warm_start(network: nn.Module, shipped: Path, run_a_batch: Callable[[], object]) -> None:
    """Give ``network`` the weights in ``shipped``. Layers that export left out stay as they are."""
    graph = onnx.load(shipped).graph
    values, modules, hooks = _constants(graph), list(network.named_modules()), []
    for name, rows in network.state_dict().items():
        if name in values and len(values[name]) < len(rows):
            values[name] = _with_new_signs(values[name], rows)
    network.load_state_dict(values, strict=False)
    for node in graph.node:
        if node.op_type not in ("Conv", "MatMul") or node.input[1] in network.state_dict():
            continue
        # A node is named like /body/body.0/body.0.0/Conv: a part that the next extends is repeated.
        parts = node.name.split("/")[1:-1]
        kept = [a for a, b in zip(parts, [*parts[1:], ""], strict=True) if not b.startswith(a)]
        place = next(n for n, each in enumerate(modules) if each[0].endswith(".".join(kept)))
        (_, layer), (_, norm), weight = modules[place], modules[place + 1], values[node.input[1]]
        weight = weight if node.op_type == "Conv" else weight.T
        inputs = layer.get_parameter("weight").shape[1]  # export gave the first layer one more
        layer.load_state_dict({"weight": weight[:, :inputs]})
        if node.op_type == "Conv":
            hooks.append(
                norm.register_forward_pre_hook(partial(_pass_through, values[node.input[2]]))
            )
    with torch.no_grad():
        network.train()
        run_a_batch()
    for hook in hooks:
        hook.remove()
