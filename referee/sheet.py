"""The sheet on which a game writes its calls."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from referee.events import Call, Change, Kind


@dataclass
class Sheet:
    """Collects changes until they are taken. ``struck`` holds calls that people have removed."""

    struck: frozenset[tuple[Kind, int]] = frozenset()
    now: float = 0.0
    changes: list[Change] = field(default_factory=list)

    def make(self, call: Call) -> Call | None:
        if (call.kind, call.cause) in self.struck:
            return None
        call = replace(call, called_at=self.now)
        self.changes.append(Change(call))
        return call

    def withdraw(self, call: Call | None) -> None:
        if call is not None:
            self.changes.append(Change(call, withdrawn=True))

    def take(self) -> list[Change]:
        taken, self.changes = self.changes, []
        return taken
