"""What the icon runs: ``speedref play`` with no console, so a failure is shown in a window."""

from __future__ import annotations

import contextlib
import ctypes
import html
import io
import shutil
import subprocess
import sys
import tempfile
import traceback
import webbrowser
from pathlib import Path

from speedref.failures import explain

TITLE = "speedref has stopped"
_ERROR_IN_FRONT = 0x10010  # Windows' MB_ICONERROR and MB_SETFOREGROUND
_LINES_SHOWN = 12


def main(arguments: list[str]) -> int:
    """Returns the exit status."""
    cause = _failure_of(arguments or ["play"])
    if cause:
        show("\n".join(cause.splitlines()[-_LINES_SHOWN:]))
    return 1 if cause else 0


def _failure_of(arguments: list[str]) -> str | None:
    sys.argv[1:], said = arguments, io.StringIO()
    try:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(said):
            from speedref import cli  # here, since a library that does not load is a failure too

            cli.main()
    except SystemExit as stop:
        return (said.getvalue().strip() or f"Exit status {stop.code}.") if stop.code else None
    except ImportError as error:
        return explain(error)
    except Exception:
        return traceback.format_exc()
    return None


def show(text: str) -> None:
    """In the system's own window, or else in the browser."""
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, text, TITLE, _ERROR_IN_FRONT)
    elif command := next((each for each in _dialogs(text) if shutil.which(each[0])), None):
        subprocess.run(command, check=False)
    else:
        _show_in_browser(text)


def _dialogs(text: str) -> list[list[str]]:
    alert = "on run texts\ndisplay alert (item 1 of texts) message (item 2 of texts)\nend run"
    return [
        ["osascript", "-e", alert, TITLE, text],
        ["zenity", "--error", "--no-markup", f"--title={TITLE}", f"--text={text}"],
        ["kdialog", "--title", TITLE, "--error", text],
    ]


def _show_in_browser(text: str) -> None:
    page = Path(tempfile.mkdtemp(prefix="speedref-"), "stopped.html")
    body = f'<h1>{TITLE}</h1><p style="white-space: pre-wrap">{html.escape(text)}</p>'
    page.write_text(f'<!doctype html><meta charset="utf-8"><title>{TITLE}</title>{body}', "utf-8")
    webbrowser.open(page.as_uri())


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
