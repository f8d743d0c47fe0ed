"""Videos for tests, all made from the demo, and what happens in them."""

import itertools
import json
from fractions import Fraction

import av
import cv2
import numpy as np

from session.pipeline.sources import DEMO_VIDEO
from session.presets import load_preset
from session.replaying import replay_video
from vision.videos import Video

TRUTH = list(map(json.loads, DEMO_VIDEO.with_suffix(".truth.jsonl").read_text().splitlines()))
OPENING = 9  # seconds of the demo that hold two flips and the first plays
WINNER = TRUTH[-1]["player"]


def moment(kind):
    return next(fact["time"] for fact in TRUTH if fact["call"] == kind)


def true_cards(start=0.0, end=OPENING):
    facts = (fact for fact in TRUTH if "card" in fact and start <= fact["time"] < end)
    return [(fact["call"], fact["pile"], fact["card"], fact.get("player")) for fact in facts]


def called_cards(referee, end=1e9):
    calls = sorted(referee.standing(), key=lambda call: call.time)
    return [(c.kind, c.pile, str(c.card), c.player) for c in calls if c.card and c.time < end]


def demo_frames(start=0.0, end=OPENING, side=854):
    with Video(DEMO_VIDEO) as video:
        for frame in itertools.takewhile(lambda each: each.time < end, video.frames(start)):
            yield frame.shrunk(side)


def demo_pictures(start=0.0, end=OPENING, side=854):
    return ((frame.time - start, frame.bgr()) for frame in demo_frames(start, end, side))


def write_video(path, pictures, codec="libx264", pixels="yuv420p", prepare=None, **container):
    """``pictures`` are pairs of a time and BGR pixels. ``prepare`` is given the video stream."""
    options = {
        "libx264": {"preset": "ultrafast", "crf": "20"},
        "libx265": {"preset": "ultrafast", "crf": "18", "x265-params": "log-level=none"},
        "libvpx": {"deadline": "realtime", "cpu-used": "16", "b": "3M"},
    }.get(codec, {"b": "4M"})
    base = Fraction(1, 30 if path.suffix == ".avi" else 600)
    with av.open(str(path), "w", container_options=container) as file:
        stream = file.add_stream(codec, 30, options=options)
        for number, (time, picture) in enumerate(pictures):
            if number == 0:
                context = stream.codec_context
                context.height, context.width = picture.shape[:2]
                context.pix_fmt, context.time_base = pixels, base
                if prepare:
                    prepare(stream)
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), "bgr24")
            frame.pts, frame.time_base = round(time / base), base
            file.mux(stream.encode(frame))
        file.mux(stream.encode())
    return path


def write_y4m(path, frames):
    """The form in which Chromium plays a file as its camera."""
    with path.open("wb") as file:
        for number, frame in enumerate(frames):
            if number == 0:
                file.write(f"YUV4MPEG2 W{frame.width} H{frame.height} F30:1 Ip C420\n".encode())
            file.write(b"FRAME\n" + frame.packed().tobytes())
    return path


def jpegs(start, end):
    """A speck of noise on each keeps a still stretch from looking like a frozen camera."""
    made = []
    for number, (_, picture) in enumerate(demo_pictures(start, end)):
        picture[:8, :8] = 20 * (number % 10)
        made.append(cv2.imencode(".jpg", picture)[1].tobytes())
    return made


def referee_video(path, networks, rules="speed", **options):
    with Video(path) as video:
        return replay_video(video, networks, load_preset(rules), **options)
