"""Resolve the dependencies for each supported system and Python, from wheels alone."""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
SYSTEMS = (
    "x86_64-pc-windows-msvc",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
)
# Python 3.15 needs OpenVINO, which has fewer builds.
ALSO_ON_3_15 = ("x86_64-pc-windows-msvc", "x86_64-manylinux_2_28")


def resolve(system: str, python: str, *options: str) -> set[str]:
    command = [sys.executable, "-m", "uv", "pip", "compile", str(ROOT / "pyproject.toml")]
    command += ["--python-platform", system, "--python-version", python, "--python", sys.executable]
    command += ["--quiet", "--system-certs", "--no-header", "--no-annotate", *options]
    oldest_mac = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "13.0"}
    resolved = subprocess.run(
        command, check=True, stdout=subprocess.PIPE, text=True, env=oldest_mac
    )
    return set(resolved.stdout.split())


def main() -> None:
    for system in SYSTEMS:
        pythons = (*PYTHONS, "3.15") if system in ALSO_ON_3_15 else PYTHONS
        for python in pythons:
            from_wheels = resolve(system, python, "--only-binary", ":all:")
            # An installer left to itself takes the newest release, even if it must compile it.
            if compiled := resolve(system, python) - from_wheels:
                sys.exit(f"On {system} with Python {python}, {sorted(compiled)} need a compiler.")
        print(f"{system} installs from wheels on Python {', '.join(pythons)}.")


if __name__ == "__main__":
    main()
