"""The pace of "Three, two, one, flip!", which the voice, the banner and the computer all keep."""

from __future__ import annotations

from typing import NamedTuple

_INSTRUCTION = 2.5  # seconds more before "three", where the prompt also says what to do
_COUNTS = 4


class _Pace(NamedTuple):
    lead_in: float  # seconds from the prompt to "three": time for what it says
    beat: float  # seconds from one count to the next


_BRISK = _Pace(lead_in=1.3, beat=0.7)
_GENTLE = _Pace(lead_in=6.5, beat=1.1)


def beats(beginner: bool, instructed: bool = False) -> list[float]:
    """Seconds from "Stuck?" to "three", "two", "one" and "flip"."""
    pace = _GENTLE if beginner else _BRISK
    first = pace.lead_in + _INSTRUCTION * instructed
    return [round(first + count * pace.beat, 1) for count in range(_COUNTS)]
