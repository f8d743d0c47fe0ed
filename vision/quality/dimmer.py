"""Chooses how far to lower a camera's exposure, by what that does to the picture."""

from __future__ import annotations

_SETTLING = 2.5  # seconds for a camera to obey, and for the cards to be measured again
_MOST_STOPS = 3  # cards that are still burnt out then have another cause
_OBEYED = 0.93  # share of its brightness that a picture keeps, at most, when a stop is taken off
_OVERDONE = 0.3  # and at least, unless the camera jumped to some other exposure
_LIGHT_GONE = 0.6  # share of its brightness at which a picture needs the camera's own exposure
_REST = 300.0  # seconds before another try, so that the picture does not pump


class Dimmer:
    """Goes down a stop at a time while cards are burnt out, and back if that does not help."""

    def __init__(self) -> None:
        self.stops = 0
        self.is_trying = False  # the last stop has yet to show what it does
        self.has_failed = False  # a try did not help, so later ones probably will not
        self._brightness = 0.0  # before that stop, and afterwards since it
        self._waits_until: float | None = None

    def follow(self, time: float, brightness: float, burnt_out: bool, dim: bool) -> None:
        """``brightness`` is the whole picture's, above black. The other two are of the cards."""
        # A camera that has just opened is still finding its own exposure.
        self._waits_until = self._waits_until or time + _SETTLING
        if time < self._waits_until:
            return
        if self.stops and (dim or self._has_gone_wrong(brightness, burnt_out)):
            self._waits_until = time + (_REST if self.is_trying else _SETTLING)
            self.has_failed |= self.is_trying
            self.stops, self.is_trying = 0, False
        elif burnt_out:
            self.stops, self.is_trying = self.stops + 1, True
            self._brightness, self._waits_until = brightness, time + _SETTLING
        elif self.is_trying:
            self._brightness, self.is_trying = brightness, False

    def _has_gone_wrong(self, brightness: float, burnt_out: bool) -> bool:
        kept = brightness / max(self._brightness, 1)
        as_meant = _OVERDONE < kept < _OBEYED if self.is_trying else kept > _LIGHT_GONE
        return not as_meant or (burnt_out and self.stops == _MOST_STOPS)
