"""Vision's second thoughts: each card sighting as it was last revised."""

from __future__ import annotations

from collections import defaultdict, deque
from dataclasses import replace
from typing import NamedTuple

from referee.events import Origin, Pile, Sighting, View

_REVISABLE = 80  # how many of a pile's latest cards a revision can reach


class _Shown(NamedTuple):
    place: int
    sighting: Sighting


class Revisions:
    def __init__(self) -> None:
        self._revised: dict[int, Sighting] = {}  # by place in the log
        self._shown: dict[tuple[Pile, bool], deque[_Shown]] = defaultdict(
            lambda: deque(maxlen=_REVISABLE)
        )

    def latest(self, place: int, sighting: Sighting) -> Sighting:
        return self._revised.get(place, sighting)

    def note(self, place: int, sighting: Sighting) -> int:
        """Take in the next sighting. Returns the earliest place whose meaning has changed."""
        shown = self._shown[sighting.pile, sighting.virtual]
        if not sighting.revises:
            if sighting.card:
                shown.append(_Shown(place, sighting))
            return place
        index = _revised_card(shown, sighting)
        if index is None:
            return place
        first, old = shown[index]
        if sighting.card:
            new = _reread(old, sighting)
            shown[index] = _Shown(first, new)
        else:
            new = Sighting(
                old.time, old.pile, View.COVERED, seen_at=old.seen_at, virtual=old.virtual
            )
            del shown[index]
            if index == len(shown):  # the retraction also says what the pile shows now
                self._revised[place] = replace(sighting, revises=False)
        self._revised[first] = new
        return place if new == old else first

    def forget_before(self, place: int) -> None:
        self._revised = {at: each for at, each in self._revised.items() if at >= place}


def _revised_card(shown: deque[_Shown], revision: Sighting) -> int | None:
    """The card that landed at the revision's time; or the pile's last, if that was earlier."""
    for index in reversed(range(len(shown))):
        if shown[index].sighting.time == revision.time:
            return index
    return len(shown) - 1 if shown and shown[-1].sighting.time < revision.time else None


def _reread(old: Sighting, revision: Sighting) -> Sighting:
    new = replace(revision, time=old.time, seen_at=old.seen_at, revises=False)
    if new.player or new.origins or new.origin is not Origin.UNKNOWN:
        return new
    return replace(new, player=old.player, origin=old.origin, origins=old.origins)
