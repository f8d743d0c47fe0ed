"""Build the Windows installer into dist/. Needs micromamba, NSIS and uv."""

from __future__ import annotations

import json
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parents[1]
HERE = ROOT / "installer"
PYTHON = "3.12"
VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
INSTALLER = ROOT / "dist" / f"speedref-{VERSION}-setup.exe"
# What speedref never loads, as patterns within Python's folder.
_UNUSED = (
    "*.pdb",
    "Library",  # its DLLs have been moved beside python.exe
    "Scripts",
    "Tools",
    "bin",
    "conda-meta",
    "etc",
    "include",
    "lib",
    "libs",
    "share",
    "t[ck]*86*.dll",
    "DLLs/_tkinter.pyd",
    "Lib/ensurepip",
    "Lib/idlelib",
    "Lib/test",
    "Lib/tkinter",
    "Lib/turtledemo",
    "Lib/site-packages/bin",
    "Lib/site-packages/cv2/data/*.xml",
    "Lib/site-packages/cv2/opencv_videoio_ffmpeg*.dll",  # PyAV does all the decoding
    "Lib/site-packages/numpy/**/tests",
    "Lib/site-packages/speedref-*/direct_url.json",  # it names the folder of this build
    "**/__pycache__",
)


def run(*command: object) -> None:
    subprocess.run([str(word) for word in command], check=True)


def install_wheels(requirements: Sequence[object], folder: Path) -> None:
    """Their builds for Windows, at the versions that CI tests."""
    uv = [sys.executable, "-m", "uv", "--quiet", "--system-certs", "pip", "install"]
    windows = ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON]
    where = ["--python", sys.executable, "--target", folder, "--link-mode", "copy"]
    run(*uv, *windows, *where, "--constraints", ROOT / "constraints.txt", *requirements)


def stage(folder: Path) -> None:
    """Lay out in ``folder`` what the installer puts on the disk."""
    python, licences = folder / "python", folder / "licences"
    _fetch_python(python)
    _copy_pythons_licences(python, licences)
    _install_speedref(python / "Lib" / "site-packages")
    _list_libraries(python / "Lib" / "site-packages", licences)
    for pattern in _UNUSED:
        for path in list(python.glob(pattern)):
            _remove(path)
    shutil.copy(ROOT / "LICENSE", licences / "speedref.txt")
    (folder / "speedref.cmd").write_bytes(b'@"%~dp0python\\python.exe" -I -m speedref %*\r\n')
    with Image.open(ROOT / "speedref" / "icon.png") as icon:
        icon.save(folder / "speedref.ico")


def _fetch_python(python: Path) -> None:
    """conda-forge's, since it brings the C++ runtime that onnxruntime needs and lacks."""
    source = ["--override-channels", "--channel", "conda-forge", "--platform", "win-64"]
    run("micromamba", "create", "--yes", "--quiet", "--prefix", python, *source, f"python={PYTHON}")
    # Windows looks beside python.exe without being told to.
    for library in (python / "Library" / "bin").glob("*.dll"):
        shutil.copy(library, python)


def _copy_pythons_licences(python: Path, licences: Path) -> None:
    for record in (python / "conda-meta").glob("*.json"):
        package = json.loads(record.read_text("utf-8"))
        texts = Path(package["extracted_package_dir"], "info", "licenses")
        if texts.is_dir():
            shutil.copytree(texts, licences / package["name"])


def _install_speedref(packages: Path) -> None:
    """From a copy of the tracked files, so that nothing left by another build gets in."""
    tracked = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True)
    with tempfile.TemporaryDirectory() as source:
        for name in filter(None, tracked.split("\0")):
            Path(source, name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, Path(source, name))
        install_wheels([source], packages)


def _list_libraries(packages: Path, licences: Path) -> None:
    libraries = metadata.distributions(path=[str(packages)])
    names = sorted(f"  {each.name} {each.version}\n" for each in libraries)
    notice = (HERE / "licences.txt").read_text("utf-8") + "".join(names)
    (licences / "README.txt").write_text(notice, "utf-8", newline="\r\n")


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def pack(folder: Path) -> None:
    INSTALLER.parent.mkdir(exist_ok=True)
    values = {
        "FILES": folder,
        "OUTPUT": INSTALLER,
        "VERSION": VERSION,
        "PYTHON_DLL": f"python{PYTHON.replace('.', '')}.dll",
    }
    defines = (f"-D{name}={value}" for name, value in values.items())
    run("makensis", "-V2", *defines, HERE / "speedref.nsi")


def main() -> None:
    if not shutil.which("micromamba"):
        sys.exit("micromamba fetches Python for Windows. Install it, and run this again.")
    with tempfile.TemporaryDirectory() as folder:
        stage(Path(folder))
        pack(Path(folder))
    print(f"Wrote {INSTALLER.relative_to(ROOT)}: {INSTALLER.stat().st_size / 1e6:.0f} MB.")


if __name__ == "__main__":
    main()
