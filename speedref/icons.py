"""An icon among the user's apps, on macOS and Linux. On Windows the installer makes one."""

from __future__ import annotations

import plistlib
import re
import shlex
import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer
from platformdirs import user_config_path, user_data_path

from referee.errors import InputError

PICTURE = Path(__file__).with_name("icon.png")
_COMMAND = (sys.executable, "-I", "-m", "speedref.desktop")
_MAC_APP = {
    "CFBundleName": "speedref",
    "CFBundleIdentifier": "local.speedref",
    "CFBundlePackageType": "APPL",
    "CFBundleExecutable": "speedref",
    "CFBundleIconFile": "speedref.icns",
    "LSUIElement": True,  # its only window is the browser's
    "NSCameraUsageDescription": "speedref watches the cards through the camera.",
}


def icon(
    remove: Annotated[bool, typer.Option("--remove", help="Take the icon away again.")] = False,
) -> None:
    """Add a speedref icon to your apps, on macOS or Linux."""
    if sys.platform == "win32":
        raise InputError("On Windows, the installer adds the icon.")
    if not remove:
        add_icon()
        print(f"Added {icon_path()}.")
    elif icon_path().exists():
        remove_icon()
        print(f"Removed {icon_path()}.")
    else:
        print("There is no icon to remove.")


class FirstRunOffer:
    """The icon is offered until it is there, or has been declined."""

    def __init__(self) -> None:
        self._answered = user_config_path("speedref", appauthor=False) / "icon-answered"

    @property
    def is_open(self) -> bool:
        return sys.platform != "win32" and not (self._answered.exists() or icon_path().exists())

    def answer(self, accept: bool) -> None:
        try:
            if accept:
                add_icon()
            self._answered.parent.mkdir(parents=True, exist_ok=True)
            self._answered.touch()
        except OSError as error:
            raise InputError(f"{error.filename} cannot be written ({error.strerror}).") from error


def icon_path() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Applications" / "speedref.app"
    return user_data_path() / "applications" / "speedref.desktop"


def add_icon() -> None:
    path = icon_path()
    path.parent.mkdir(parents=True, exist_ok=True)
    (_write_mac_app if sys.platform == "darwin" else _write_desktop_entry)(path)


def remove_icon() -> None:
    path = icon_path()
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _write_mac_app(app: Path) -> None:
    from PIL import Image  # here, so that other commands start at once

    contents = app / "Contents"
    for folder in ("MacOS", "Resources"):
        (contents / folder).mkdir(parents=True, exist_ok=True)
    (contents / "Info.plist").write_bytes(plistlib.dumps(_MAC_APP))
    with Image.open(PICTURE) as picture:
        picture.save(contents / "Resources" / "speedref.icns")
    script = contents / "MacOS" / "speedref"
    # The script ends at once, because macOS does not open an app again while it runs.
    script.write_text(f"#!/bin/sh\n{shlex.join(_COMMAND)} &\n", "utf-8")
    script.chmod(0o755)


def _write_desktop_entry(path: Path) -> None:
    fields = {
        "Type": "Application",
        "Name": "speedref",
        "Comment": "A camera referee for the card game Speed",
        "Exec": " ".join(map(_quoted, _COMMAND)),
        "Icon": str(PICTURE),
        "Terminal": "false",
        "Categories": "Game;CardGame;",
    }
    lines = "".join(f"{key}={value}\n" for key, value in fields.items())
    path.write_text("[Desktop Entry]\n" + lines.replace("\\", "\\\\"), "utf-8")


def _quoted(word: str) -> str:
    """As the Desktop Entry Specification asks."""
    escaped = re.sub(r'["`$\\]', r"\\\g<0>", word).replace("%", "%%")
    return f'"{escaped}"'
