"""A stand-in for a phone's webcam app: an MJPEG stream on loopback."""

from __future__ import annotations

import contextlib
import itertools
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Self

from vision.frames import to_jpeg
from vision.videos import Video


def jpeg_frames(path: Path, seconds: float = 1e9, side: int = 1280) -> list[bytes]:
    with Video(path) as video:
        return [
            to_jpeg(frame.bgr(side))
            for frame in itertools.takewhile(lambda f: f.time < seconds, video.frames())
        ]


class MjpegServer(ThreadingHTTPServer):
    """Sends each frame once at 30 fps. While ``online`` is clear, connections are dropped."""

    def __init__(self, frames: list[bytes]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.frames, self.position = frames, 0
        self.sent_at: list[float] = []
        self.url = f"http://127.0.0.1:{self.server_port}/video"
        self.online = threading.Event()
        self.online.set()

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.online.clear()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: MjpegServer

    def do_GET(self) -> None:
        camera, due = self.server, time.monotonic()
        with contextlib.suppress(OSError):
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            while camera.online.is_set() and camera.position < len(camera.frames):
                jpeg = camera.frames[camera.position]
                camera.position += 1
                camera.sent_at.append(time.time())
                self.wfile.write(
                    b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n"
                    % (len(jpeg), jpeg)
                )
                due += 1 / 30
                time.sleep(max(due - time.monotonic(), 0))

    def log_message(self, format: str, *args: object) -> None:
        """Stay quiet."""
