"""Time and memory at the usual size of input and at ten times that."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

import av

from benchmarks.bot_games import SLOPPY
from benchmarks.running import COMMAND
from models.training.bots import perfect_sightings, play_game
from referee.events import Sighting
from referee.rules import Rules
from session.pipeline.sources import DEMO_VIDEO
from session.sightings_csv import format_sightings


def _write_sightings(path: Path, games: int) -> None:
    sightings: list[Sighting] = []
    for seed in range(games):
        start = sightings[-1].time + 10 if sightings else 0
        sightings += [
            replace(s, time=round(s.time + start, 2))
            for s in perfect_sightings(play_game(Rules(), seed, SLOPPY))
        ]
    path.write_text(format_sightings(sightings))


def _write_video(path: Path, games: int) -> None:
    with av.open(str(path), "w") as target:
        for game in range(games):
            with av.open(str(DEMO_VIDEO)) as source:
                stream = source.streams.video[0]
                copy = target.streams.video[0] if game else target.add_stream_from_template(stream)
                shift = game * (stream.duration or 0)
                for packet in source.demux(stream):
                    if packet.dts is not None and packet.pts is not None:
                        packet.stream, packet.pts, packet.dts = (
                            copy,
                            packet.pts + shift,
                            packet.dts + shift,
                        )
                        target.mux(packet)


def _cost(*arguments: object) -> dict[str, float]:
    with subprocess.Popen(
        [*COMMAND, *map(str, arguments), "--json"], stdout=subprocess.DEVNULL
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return {"cpu_s": round(usage.ru_utime + usage.ru_stime, 2), "peak_mb": usage.ru_maxrss // 1000}


def scaling() -> None:
    """CPU seconds and peak memory of `judge` and `replay`, start-up included (Linux)."""
    with tempfile.TemporaryDirectory() as folder:
        for verb, write, name, usual in (
            ("judge", _write_sightings, "games.csv", 20),
            ("replay", _write_video, "games.mp4", 1),
        ):
            for games in (usual, 10 * usual):
                write(Path(folder, name), games)
                print(
                    verb, json.dumps({"games": games} | _cost(verb, Path(folder, name))), flush=True
                )
