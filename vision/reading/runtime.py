"""Running an ONNX model: with onnxruntime, or with OpenVINO where that has no build."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Protocol

from numpy.typing import NDArray


class Model(Protocol):
    """The part of onnxruntime's session that vision uses. Any thread may call it."""

    def run(self, outputs: None, inputs: Mapping[str, NDArray[Any]], /) -> list[Any]: ...


def open_model(path: Path) -> Model:
    """On one thread that never spins: the models are too small to gain from more."""
    return _with_onnxruntime(path) if find_spec("onnxruntime") else _OpenVinoModel(path)


def _with_onnxruntime(path: Path) -> Model:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.log_severity_level = 3
    options.enable_cpu_mem_arena = False  # each model's would keep the most that it ever needed
    model: Model = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    return model


class _OpenVinoModel:
    def __init__(self, path: Path) -> None:
        # Its model converter reports every import to a server. This makes it fail to load, which
        # OpenVINO allows for.
        sys.modules["openvino.tools.ovc"] = None  # type: ignore[assignment]
        import openvino

        settings = {"INFERENCE_NUM_THREADS": 1, "INFERENCE_PRECISION_HINT": "f32"}
        core = openvino.Core()
        self._model = core.compile_model(core.read_model(path.read_bytes()), "CPU", settings)

    def run(self, outputs: None, inputs: Mapping[str, NDArray[Any]], /) -> list[Any]:
        return list(self._model.create_infer_request().infer(dict(inputs)).to_tuple())
