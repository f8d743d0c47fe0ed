"""``python -m models.training.hand_networks``: make the two hand networks that ship.

They are MediaPipe's lite palm detector and landmark model, converted to ONNX. Nothing is trained.
Only the landmark model is shrunk to eight bits. The palm detector would be slower, and find less.
"""

from __future__ import annotations

import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import numpy as np
import onnx
import typer
from onnx import helper, numpy_helper

from models import weights
from models.training.art import load_art
from models.training.chance import Chance
from models.training.drawing import hand_corners, lay
from models.training.hands import draw_hand
from models.training.optics import photograph, recolour
from models.training.quantising import quantise
from models.training.surfaces import TABLE_KINDS, table_top
from vision.quads import Image
from vision.reading.hands import LANDMARK_SIDE, as_input
from vision.reading.networks import Weights

_RELEASE = "mediapipe==0.10.14"  # the last wheel that holds both files
_PALMS = "mediapipe/modules/palm_detection/palm_detection_lite.tflite"
_LANDMARKS = "mediapipe/modules/hand_landmark/hand_landmark_lite.tflite"
_INPUT = "input_1"
_CARD_LENGTH = 70  # px at which a hand fills the landmark network's square as it is used to
_CALIBRATION_PICTURES = 120
_SHADOW = np.array([4, 6, 11, 0.3])


def _download(folder: Path) -> zipfile.ZipFile:
    wheel = ["--only-binary", ":all:", "--python-version", "3.11", "--no-deps", _RELEASE]
    subprocess.run([sys.executable, "-m", "pip", "download", "-qd", folder, *wheel], check=True)
    return zipfile.ZipFile(next(folder.glob("*.whl")))


def _converted(tflite: str, converter: Path) -> onnx.ModelProto:
    path = Path(tflite).with_suffix(".onnx")
    options = ["--tflite", tflite, "--output", str(path), "--inputs-as-nchw", _INPUT]
    subprocess.run([converter, "-m", "tf2onnx.convert", *options, "--opset", "18"], check=True)
    return onnx.load(path)


def _cut_at(model: onnx.ModelProto, outputs: list[str]) -> onnx.ModelProto:
    """The part of a model that gives ``outputs``, for pictures of any size."""
    model = onnx.utils.Extractor(onnx.shape_inference.infer_shapes(model)).extract_model(
        [_INPUT], outputs
    )
    graph, single = model.graph, onnx.TensorProto.FLOAT
    del graph.value_info[:]
    graph.input[0].CopyFrom(helper.make_tensor_value_info(_INPUT, single, [1, 3, "h", "w"]))
    for output in graph.output:
        rank = len(output.type.tensor_type.shape.dim)
        output.CopyFrom(helper.make_tensor_value_info(output.name, single, [None] * rank))
    return model


def _palm_detector(model: onnx.ModelProto) -> onnx.ModelProto:
    """Its answers stay on their grids, finer grid first and scores before shapes."""
    made_by = {node.output[0]: node for node in model.graph.node}
    shapes, scores = (made_by[output.name].input for output in model.graph.output)
    flattened = [name for pair in zip(scores, shapes, strict=True) for name in pair]
    return _without_prelu(_cut_at(model, [made_by[name].input[0] for name in flattened]))


def _without_prelu(model: onnx.ModelProto) -> onnx.ModelProto:
    """onnxruntime's PRelu takes a third of the time. ``x + (slope - 1) * min(x, 0)`` is quick."""
    graph, nodes = model.graph, list[onnx.NodeProto]()
    constants = {constant.name: constant for constant in graph.initializer}
    graph.initializer.append(numpy_helper.from_array(np.zeros((), np.float32), "zero"))
    for node in graph.node:
        if node.op_type != "PRelu":
            nodes.append(node)
            continue
        (x, slope), [y] = node.input, node.output
        less_one = numpy_helper.to_array(constants[slope]) - 1
        constants[slope].CopyFrom(numpy_helper.from_array(less_one, slope))
        nodes += [
            helper.make_node("Min", [x, "zero"], [f"{y} below"]),
            helper.make_node("Mul", [f"{y} below", slope], [f"{y} bend"]),
            helper.make_node("Sum", [x, f"{y} bend"], [y]),
        ]
    graph.ClearField("node")
    graph.node.extend(nodes)
    return model


def _landmarker(model: onnx.ModelProto) -> onnx.ModelProto:
    """Only the joints in the picture, and the chance that it shows a hand."""
    return _cut_at(model, [output.name for output in model.graph.output[:2]])


def _pictures() -> Iterator[dict[str, Image]]:
    """Drawn hands on tables."""
    chance, art = Chance("hands"), load_art(held_out=False)
    for _ in range(_CALIBRATION_PICTURES):
        picture = table_top(chance, art, LANDMARK_SIDE, chance.choice(TABLE_KINDS))
        tips = np.array([0.5, 0.2]) * LANDMARK_SIDE + chance.offset(12)
        corners = hand_corners(tips, chance.gauss(0, 0.4), _CARD_LENGTH * chance.uniform(0.8, 1.2))
        lay(picture, draw_hand(chance), corners, _SHADOW)
        yield {_INPUT: as_input(recolour(chance, photograph(chance, picture)))}


def convert(
    out: Annotated[Path, typer.Option(help="The folder to write to.")] = weights.FOLDER,
    converter: Annotated[Path, typer.Option(help="A Python with tf2onnx.")] = Path(sys.executable),
) -> None:
    """Fetch MediaPipe's hand networks, and write them as ONNX files."""
    with tempfile.TemporaryDirectory() as scratch, _download(Path(scratch)) as wheel:
        palms, landmarks = (
            _converted(wheel.extract(name, scratch), converter) for name in (_PALMS, _LANDMARKS)
        )
    made = Weights.in_folder(out)
    onnx.save(_palm_detector(palms), made.palms)
    quantise(
        _landmarker(landmarks), made.landmarks, _pictures(), ["Conv", "Clip", "Add", "MaxPool"]
    )


if __name__ == "__main__":
    typer.run(convert)
