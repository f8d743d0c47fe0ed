"""CPU time a frame: decoding alone, the whole of replay by stage, and a stock YOLO for scale."""

from __future__ import annotations

import importlib.util
import json
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from unittest import mock

import av
import cv2
import numpy as np

from referee.referee import Referee
from referee.rules import Rules
from session.pipeline.refereeing import Refereeing
from session.pipeline.sources import DEMO_VIDEO
from session.replaying import replay_video
from speedref.options import shipped_networks
from vision.layout.camera import Camera
from vision.layout.hands import HandFinder
from vision.reading.networks import Networks
from vision.reading.runtime import open_model
from vision.videos import Video

_STOCK_FRAMES = 40
_STAGES: dict[str, tuple[type, str]] = {
    "table_map": (Camera, "follow"),
    "hands": (HandFinder, "near"),
    "detector": (Networks, "detect"),
    "reader": (Networks, "read"),
    "referee": (Referee, "feed"),
    "after_decoding": (Refereeing, "see"),
}


def _decoding(path: Path) -> tuple[float, int]:
    began = time.process_time()
    with av.open(str(path)) as container:
        container.streams.video[0].codec_context.thread_count = 1
        frames = sum(
            frame.to_ndarray(format="bgr24", threads=1).ndim == 3
            for frame in container.decode(video=0)
        )
    return time.process_time() - began, frames


def _replaying(path: Path) -> Counter[str]:
    spent: Any = Counter()

    def timed(stage: str, method: Callable[..., object]) -> Callable[..., object]:
        def run(*arguments: object, **named: object) -> object:
            began = time.thread_time()
            result = method(*arguments, **named)
            spent[stage] += time.thread_time() - began
            return result

        return run

    networks = shipped_networks()
    with ExitStack() as stack:
        for stage, (owner, name) in _STAGES.items():
            stack.enter_context(mock.patch.object(owner, name, timed(stage, getattr(owner, name))))
        began = time.process_time()
        replay_video(stack.enter_context(Video(path)), networks, Rules())
        total = time.process_time() - began
    after = spent.pop("after_decoding")
    spent.update(
        cropping_and_tracking=after - sum(spent.values()), decoding=total - after, total=total
    )
    return Counter(spent)


def _stock_yolo(path: Path) -> float:
    """Seconds a frame, without decoding, on the usual 640 by 640 letterbox."""
    import torch

    import models.training  # noqa: F401  (keeps Ultralytics offline)

    yolo = (
        importlib.import_module("ultralytics.nn.tasks")
        .DetectionModel("yolo11n.yaml", verbose=False)
        .eval()
        .fuse(verbose=False)
    )
    yolo.model[-1].export = True
    with tempfile.TemporaryDirectory() as scratch:
        torch.onnx.export(
            yolo,
            (torch.zeros(1, 3, 640, 640),),
            f"{scratch}/stock.onnx",
            input_names=["x"],
            dynamo=False,
        )
        model = open_model(Path(scratch, "stock.onnx"))
    with Video(path) as video:
        pictures = [
            frame.bgr() for frame, _ in zip(video.frames(), range(_STOCK_FRAMES), strict=False)
        ]
    began = time.process_time()
    for picture in pictures:
        square = cv2.copyMakeBorder(
            cv2.resize(picture, (640, 360)), 140, 140, 0, 0, cv2.BORDER_CONSTANT
        )
        model.run(None, {"x": square.transpose(2, 0, 1)[None].astype(np.float32) / 255})
    return (time.process_time() - began) / len(pictures)


def speed(video: Path = DEMO_VIDEO, runs: int = 3, stock: bool = True) -> None:
    """Milliseconds of CPU a frame on one 720p video, on one thread: the best of RUNS."""
    decoding, frames = min(_decoding(video) for _ in range(runs))
    stages = min((_replaying(video) for _ in range(runs)), key=lambda spent: spent["total"])
    figures = {
        "frames": frames,
        "decoding_alone_ms": round(1000 * decoding / frames, 2),
        "replay_ms": {
            stage: round(1000 * seconds / frames, 2) for stage, seconds in stages.items()
        },
        "replay_over_decoding": round(stages["total"] / decoding, 2),
    }
    if stock and importlib.util.find_spec("ultralytics"):
        seconds = _stock_yolo(video)
        figures |= {
            "stock_yolo11n_ms": round(1000 * seconds, 1),
            "stock_over_replay": round(seconds * frames / stages["total"], 1),
        }
    print(json.dumps(figures))
