"""Print the path of the newest released CPython on PATH or in pyenv. Needs uv."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from pathlib import Path


def newest_python() -> str:
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    folders = [*map(str, pyenv.glob("versions/3*/bin")), os.environ["PATH"]]
    listing = [sys.executable, "-m", "uv", "python", "list", "--only-installed"]
    listing += ["--output-format", "json"]
    search = os.environ | {"PATH": os.pathsep.join(folders)}
    found = json.loads(subprocess.run(listing, check=True, capture_output=True, env=search).stdout)
    released = [each for each in found if each["version"].replace(".", "").isdigit()]
    return str(max(released, key=lambda each: each["version_parts"]["minor"])["path"])


if __name__ == "__main__":
    print(newest_python())
