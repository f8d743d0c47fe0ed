"""The cure for a library that does not load. It imports nothing that could itself fail."""

from __future__ import annotations

import ctypes
import sys

_MEDIA_PACK = (
    "This edition of Windows lacks the Media Feature Pack, which cameras need. Add it in Settings, "
    "under Apps, Optional features, and restart the computer."
)
_RUNTIME = (
    "Windows lacks the Microsoft Visual C++ Redistributable. Install it from "
    "https://aka.ms/vs/17/release/vc_redist.x64.exe, or use speedref's installer, which brings it."
)
# The DLLs that a library needs and does not bring. Windows never says which one is missing.
_NEEDED = {
    "cv2": {"mfplat.dll": _MEDIA_PACK},
    "_windows_backend": {"mfplat.dll": _MEDIA_PACK, "msvcp140.dll": _RUNTIME},
    "onnxruntime": {"msvcp140.dll": _RUNTIME},
    "openvino": {"msvcp140.dll": _RUNTIME},
}


def explain(error: ImportError) -> str:
    """What could not be loaded, and what to do about it."""
    cause = f"speedref cannot load a library ({str(error).strip().rstrip('.')})."
    if "DLL load failed" not in str(error):
        return f"{cause} Install speedref again; in a clone, delete .venv and run start.py."
    needed = next((dlls for name, dlls in _NEEDED.items() if name in str(error)), {})
    missing = [cure for dll, cure in needed.items() if not _loads(dll)]
    # One that is there but too old fails in the same way, and has the same cure.
    return " ".join([cause, *(missing or needed.values() or [_RUNTIME])])


def _loads(dll: str) -> bool:
    try:
        return sys.platform == "win32" and bool(ctypes.CDLL(dll))
    except OSError:
        return False
