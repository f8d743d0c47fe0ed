"""Corrections as rows of a sightings file. A row names its call by time, pile and kind."""

from __future__ import annotations

import logging
from dataclasses import dataclass, replace

from referee.errors import InputError
from referee.events import LANDINGS, RESULTS, Call, Command, Kind, Pile
from referee.referee import Referee

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class About:
    """A call, named in a way that holds when the file is judged again."""

    kind: Kind
    time: float
    pile: Pile | None

    def names(self, call: Call) -> bool:
        """Another judgement may have made another call on the same card, or another result."""
        groups = (LANDINGS, RESULTS, {self.kind})
        alike = any(self.kind in group and call.kind in group for group in groups)
        return alike and (call.time, call.pile) == (self.time, self.pile)


@dataclass(frozen=True)
class Fix:
    command: Command
    about: About | None = None

    @property
    def known_at(self) -> float:
        return self.command.time

    def apply(self, referee: Referee) -> None:
        """One that no longer makes sense, as under other rules, is reported and passed over."""
        try:
            referee.feed(replace(self.command, call=self._call(referee)))
        except InputError as error:
            log.warning("The fix at %s s is left out. %s", self.command.time, error)

    def _call(self, referee: Referee) -> int | None:
        if self.about is None:
            return None
        named = [call.id for call in referee.calls.values() if self.about.names(call)]
        if not named:
            raise InputError(f"There is no {self.about.kind} call at {self.about.time} s.")
        return max(named, key=lambda call: (call not in referee.withdrawn, call))
