"""How long this table can be quiet while somebody is still able to play."""

from __future__ import annotations

from dataclasses import dataclass
from statistics import median

_PLAYS = 16  # the pace is taken from this many of the latest plays
_OVER_USUAL = 2.0  # the prompt waits this many times the usual gap
_OVER_LONGEST = 1.3  # and this many times the longest
_SLOWEST = 5.0  # but at most this many times the setting
_FLUKE = 8  # with this many gaps known, the longest one is left out


@dataclass(frozen=True)
class Pace:
    """``gaps`` are the seconds of quiet before each of the latest plays."""

    gaps: tuple[float, ...] = ()

    def after(self, gap: float) -> Pace:
        return Pace((*self.gaps[1 - _PLAYS :], round(gap, 2)))

    def patience(self, setting: float) -> float:
        """Seconds of quiet that mean a stall. ``setting`` is the least."""
        if not self.gaps:
            return setting
        longest = sorted(self.gaps)[-1 - (len(self.gaps) >= _FLUKE)]
        usual = median(self.gaps) if len(self.gaps) > 2 else 0
        return min(max(setting, _OVER_USUAL * usual, _OVER_LONGEST * longest), _SLOWEST * setting)
