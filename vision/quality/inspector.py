"""The verdict on a table: whether a game there will be refereed well, and if not, why.

The share of cards that are not being read surely is a strain, like each fault of the picture. A
table passes while that and its worst fault add up to less than 1, and otherwise that fault is the
advice. So a middling picture passes once its cards are read well, and a fine one fails if they
are not.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Mapping, Sequence

from referee.events import Sighting
from vision.frames import Frame
from vision.quality.advice import Advice
from vision.quality.dimmer import Dimmer
from vision.quality.faults import NOTABLE, Faults, Range, TableView
from vision.quality.sureness import Sureness

_UNSURE = Range(0.05, 0.4)  # share of the cards
_CAUTION = 0.6  # share by which a fault counts for more, until cards have been seen to land
_RECOVERED = 0.88  # the sum of strains below which a table that has failed passes again
_MENDED = 0.6  # a fall in strain, after which earlier readings say nothing of the picture
_INTERVAL = 0.5  # seconds between checks
_CHECKS_TO_FAIL = 3  # in a row, so that one hand or one shadow raises no advice
_CHECKS_TO_CHANGE = 4  # the same before advice is changed or withdrawn
_NOT_READY = (Advice.NO_PILES, Advice.NO_FACES)
_BLACK = 16  # luma


class Inspector:
    """``advice`` is None for a table that passes. No network is run for it."""

    def __init__(self, may_darken: bool = False) -> None:
        self.advice: Advice | None = Advice.NO_PILES
        self.faults, self.dimmer = Faults(), Dimmer()
        self._may_darken = may_darken
        self._sureness = Sureness()
        self._has_read_a_face = False
        self._worst_strain = 0.0  # since the readings were last forgotten
        self._checked_at = -math.inf
        self._findings: deque[Advice | None] = deque(maxlen=_CHECKS_TO_CHANGE)

    def see(self, frame: Frame, sightings: Sequence[Sighting]) -> None:
        """For every frame."""
        self.faults.see(frame)
        if sightings:
            self._sureness.hear(sightings)

    def is_due(self, time: float) -> bool:
        return time - self._checked_at >= _INTERVAL

    def check(self, frame: Frame, table: TableView) -> None:
        self._checked_at = frame.time
        strains = self.faults.measure(frame, table)
        if self._may_darken:
            self._follow_the_light(frame, strains)
        self._forget_if_mended(max(strains.values()))
        for pile, card in table.faces.items():
            self._has_read_a_face = True
            self._sureness.look(pile, card)
        self._findings.append(self._finding(frame.time, table, strains))
        self._settle()

    def _follow_the_light(self, frame: Frame, strains: Mapping[Advice, float]) -> None:
        stops, brightness = self.dimmer.stops, float(frame.luma[::16, ::16].mean()) - _BLACK
        burnt_out, dim = (strains[each] > NOTABLE for each in (Advice.BURNT_OUT, Advice.DIM))
        self.dimmer.follow(frame.time, brightness, burnt_out, dim)
        if self.dimmer.stops != stops:
            self.faults.forget_the_light()

    def _forget_if_mended(self, strain: float) -> None:
        self._worst_strain = max(self._worst_strain, min(strain, 1))
        if strain < self._worst_strain - _MENDED:
            self._sureness, self._worst_strain = Sureness(), strain

    def _finding(
        self, time: float, table: TableView, strains: Mapping[Advice, float]
    ) -> Advice | None:
        if table.behind_a_fan:
            return Advice.FAN
        if table.other_letters:
            return Advice.OTHER_LETTERS
        if self.dimmer.is_trying and not self.dimmer.has_failed:
            return Advice.DARKENING
        fault = max(strains, key=strains.__getitem__)
        if not (table.card_length and self._has_read_a_face):
            not_ready = Advice.NO_FACES if table.card_length else Advice.NO_PILES
            return fault if strains[fault] >= 1 else not_ready
        if self._passes(time, strains[fault]):
            return None
        if strains[fault] > NOTABLE:
            return fault
        return Advice.LETTERS if self._sureness.doubts_only_courts(time) else Advice.UNSURE

    def _passes(self, time: float, strain: float) -> bool:
        total = strain * (1 + _CAUTION * self._sureness.unproven)
        total += _UNSURE.strain(self._sureness.unsure_share(time))
        has_failed = self.advice is not None and self.advice.is_of_a_poor_picture
        return total < (_RECOVERED if has_failed else 1)

    def _settle(self) -> None:
        """Take up the latest finding once it has lasted."""
        latest, findings = self._findings[-1], list(self._findings)
        if self.advice in _NOT_READY and (latest is None or latest in _NOT_READY):
            self.advice = latest
        elif self.advice is None or self.advice in _NOT_READY:
            lasting = findings[-_CHECKS_TO_FAIL:]
            if len(lasting) == _CHECKS_TO_FAIL and not {None, self.advice} & set(lasting):
                self.advice = latest
        elif findings.count(latest) == _CHECKS_TO_CHANGE:
            self.advice = latest
