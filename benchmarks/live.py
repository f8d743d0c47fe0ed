"""Live play as people run it: a 30 fps stream, recording on, and Chromium watching."""

from __future__ import annotations

import json
import tempfile
import time
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

from benchmarks.chromium import find_chromium
from benchmarks.mjpeg import MjpegServer, jpeg_frames
from benchmarks.running import CHROMIUM_FLAGS, running
from session.pipeline.sources import DEMO_VIDEO

# Notes when each call's row is first painted.
_WATCH = """() => {
  window.painted = {};
  new MutationObserver(() => requestAnimationFrame(() => {
    for (const row of document.querySelectorAll('.calls button'))
      painted[row.dataset.key] ??= Date.now() / 1000;
  })).observe(document.querySelector('.calls'), {childList: true});
}"""


def live(video: Path = DEMO_VIDEO) -> None:
    """Dropped frames, memory, CPU, and the time from a frame's sending to its call on screen."""
    frames = jpeg_frames(video)
    with (
        tempfile.TemporaryDirectory() as data,
        MjpegServer(frames) as camera,
        sync_playwright() as playwright,
        running(Path(data), "play") as app,
    ):
        page = playwright.chromium.launch(
            executable_path=find_chromium(), args=CHROMIUM_FLAGS
        ).new_page()
        page.goto(f"{app.url}#/play")
        page.wait_for_selector(".calls", state="attached")
        page.evaluate(_WATCH)
        process = psutil.Process(app.process.pid)
        app.api("settings", {"source": camera.url})
        began, cpu, memory, zero = time.time(), sum(process.cpu_times()[:2]), 0, float("inf")
        while camera.position < len(frames):
            state = app.api("state?after=" + str(app.api("state")["version"]))
            # The frame of a state was stamped before the state arrived, so this bounds the clock's
            # zero.
            zero, memory = (
                min(zero, time.time() - state["time"]),
                max(memory, process.memory_info().rss),
            )
            time.sleep(0.3)
        share = (sum(process.cpu_times()[:2]) - cpu) / (time.time() - began)
        painted = page.evaluate("painted")
    shown = [
        (zero + call["called_at"], painted[str(call["id"])])
        for call in state["calls"]
        if str(call["id"]) in painted
    ]
    delays = sorted(
        1000 * (at - max(sent for sent in camera.sent_at if sent <= stamped))
        for stamped, at in shown
    )
    source = state["source"]
    figures = {
        "frames": source["frames"],
        "dropped_%": round(100 * source["dropped"] / source["frames"], 2),
        "recording": state["recording"],
        "winner": state["winner"],
        "cores_used": round(share, 2),
        "peak_mb": memory // 10**6,
        "calls": len(delays),
        "frame_to_screen_ms": {
            "median": round(delays[len(delays) // 2]),
            "p95": round(delays[int(0.95 * len(delays))]),
        },
    }
    print(json.dumps(figures))
