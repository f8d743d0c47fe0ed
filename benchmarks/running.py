"""Starting the real command and a real browser. The tests use these too."""

from __future__ import annotations

import contextlib
import json
import re
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from session.live import Live
    from vision.sources.feeds import Feed

T = TypeVar("T")
COMMAND = [sys.executable, "-m", "speedref"]
CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


def wait_for(condition: Callable[[], T | None], seconds: float = 60) -> T:
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"still waiting after {seconds} s")
        time.sleep(0.05)
    return result


def open_feed(live: Live, feed: Feed | None, source: str = "a feed") -> None:
    """Before the loop begins: referee that feed, or else the source, without remembering it."""
    from session.pipeline.sources import Source

    live.table.switch(live.table.setup.watching(Source.parse(source)), feed=feed)
    live.show()


@dataclass(frozen=True)
class Running:
    process: subprocess.Popen[str]
    url: str

    def api(self, path: str, body: object = None) -> Any:
        data = body if isinstance(body, bytes | None) else json.dumps(body).encode()
        request = urllib.request.Request(
            f"{self.url}api/{path}", data, {"Content-Type": "application/json"}
        )
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
            request, timeout=40
        ) as response:
            return json.load(response)

    def state_when(self, condition: Callable[[Any], object], seconds: float = 90) -> Any:
        return wait_for(lambda: state if condition(state := self.api("state")) else None, seconds)


@contextlib.contextmanager
def running(
    data: Path, *arguments: object, port: int = 0, command: Sequence[object] = COMMAND
) -> Iterator[Running]:
    """``speedref ARGUMENTS`` as a process of its own, killed at the end if it is still there."""
    words = [*command, *arguments, "--no-browser", "--port", port, "--data-dir", data]
    with subprocess.Popen(
        list(map(str, words)),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ) as process:
        try:
            printed = ""
            for line in process.stdout or ():
                printed += line
                if url := re.search(r"http://\S+/", line):
                    yield Running(process, url[0])
                    return
            raise RuntimeError(f"speedref did not start: {printed}")
        finally:
            process.kill()
