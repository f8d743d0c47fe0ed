"""Install the last commit as people do, and use each install outside the checkout.

The argument is the newest Python at hand.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import urllib.request
import zipfile
from pathlib import Path

from benchmarks.running import running

ROOT = Path(__file__).resolve().parents[1]
UV = [sys.executable, "-m", "uv", "--quiet", "--system-certs"]
# What an Intel Mac or macOS 13 gets on Python 3.14: the oldest versions that are supported.
OLD_MAC = ["av==15.1.0", "opencv-python-headless==4.11.0.86", "openvino==2025.4.1"]


def run(*command: object) -> str:
    return subprocess.run(
        list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def check(folder: str, how: str) -> None:
    speedref = Path(folder, "bin", "speedref").absolute()
    printed = run(speedref, "replay", ROOT / "seeds/demo.mp4", "--json")
    calls = [json.loads(line) for line in printed.splitlines()]
    assert [call["player"] for call in calls if call["call"] == "win"][-1:] == [2]
    assert "spit" in run(speedref, "rules")
    with running(Path(folder, "data"), "demo", command=[speedref]) as app:
        app.state_when(lambda state: any(call["call"] == "play" for call in state["calls"]))
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(app.url).close()
    print(f"Installed {how}, demo and replay work.", flush=True)


def check_contents(wheel: Path) -> None:
    with zipfile.ZipFile(wheel) as archive:
        shipped = set(archive.namelist())
    needed = run("git", "-C", "source", "ls-files", "web", "models/weights", "vision").splitlines()
    missing = [name for name in needed if name not in shipped and not name.endswith(".ts")]
    assert not missing, missing
    assert not [name for name in shipped if name.startswith(("models/training", "tests"))]


def main(python: str) -> None:
    os.environ.pop("PYTHONPATH", None)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        # A build unpacks files beside its source, where the linters would come upon them.
        run("git", "clone", "--quiet", ROOT, "source")
        run(sys.executable, "-m", "build", "--quiet", "--outdir", "dist", "source")
        wheel = next(Path("dist").glob("*.whl"))
        check_contents(wheel)

        run(python, "-m", "venv", "newest")
        run("newest/bin/pip", "install", "--quiet", "--no-compile", wheel)
        assert "torch" not in run("newest/bin/pip", "freeze")
        check("newest", f"from the wheel with the newest of everything on {python}")

        run(*UV, "venv", "--python", sys.executable, "oldest")
        run(*UV, "pip", "install", "--python", "oldest", f"git+{ROOT.as_uri()}", *OLD_MAC)
        run(*UV, "pip", "uninstall", "--python", "oldest", "onnxruntime")
        check("oldest", "from git with an old Mac's libraries")


if __name__ == "__main__":
    main(sys.argv[1])
