"""Shrinking an ONNX model to eight bits."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import onnx
from onnxruntime import quantization

from vision.quads import Image


class _Examples:
    """The interface through which onnxruntime asks for inputs to calibrate on."""

    def __init__(self, inputs: Iterable[Mapping[str, Image]]) -> None:
        self._inputs = iter(inputs)

    def get_next(self) -> Mapping[str, Image] | None:
        return next(self._inputs, None)


def quantise(
    model: onnx.ModelProto,
    path: Path,
    examples: Iterable[Mapping[str, Image]],
    operators: Sequence[str],
    exact: Sequence[str] = (),
) -> None:
    """Write ``model`` to ``path`` with its ``operators`` in eight bits, but for ``exact`` nodes."""
    quantization.quantize_static(
        model,
        path,
        _Examples(examples),
        op_types_to_quantize=list(operators),
        nodes_to_exclude=list(exact),
        per_channel=True,
        # Seven-bit weights cannot overflow the multiply-add of processors without VNNI.
        reduce_range=True,
        activation_type=quantization.QuantType.QUInt8,
        # Its outputs differ too much in size to share one scale.
        extra_options={"OpTypesToExcludeOutputQuantization": ["MatMul"]},
    )
