"""Install from a built wheel and from a git URL, and use each outside the checkout."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import urllib.request
import venv
from pathlib import Path

from benchmarks.running import running

ROOT = Path(__file__).resolve().parents[1]


def run(*command: object) -> str:
    return subprocess.run(
        list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def check(speedref: Path) -> None:
    calls = [
        json.loads(line)
        for line in run(speedref, "replay", ROOT / "seeds/demo.mp4", "--json").splitlines()
    ]
    assert [call["call"] for call in calls].count("win") == 1
    assert "spit" in run(speedref, "rules")
    with running(Path("data"), "demo", command=[speedref]) as app:
        app.state_when(lambda state: any(call["call"] == "play" for call in state["calls"]))
        for path in ("", "static/main.js", "static/play.css", "static/icon.svg"):
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
                app.url + path
            ).close()


def main() -> None:
    os.environ.pop("PYTHONPATH", None)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        run(sys.executable, "-m", "build", "--quiet", "--outdir", "dist", ROOT)
        venv.create("installed", with_pip=True)
        pip = ["installed/bin/pip", "--quiet", "--disable-pip-version-check"]
        for source in (next(Path("dist").glob("*.whl")), f"git+{ROOT.as_uri()}"):
            run(*pip, "install", "-c", ROOT / "constraints.txt", source)
            assert "torch" not in run("installed/bin/pip", "freeze")
            check(Path("installed/bin/speedref").absolute())
            run(*pip, "uninstall", "--yes", "speedref")
            print(f"Installed from {source}, demo and replay work.")


if __name__ == "__main__":
    main()
