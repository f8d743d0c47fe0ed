"""What a round robin and a Swiss share: a round is finished before the next is drawn."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import combinations

from session.evenings.evening import Evening


def idle(evening: Evening) -> list[int]:
    """Those who are here and have no part in the latest round."""
    latest = (each for each in evening.pairings if each.round == evening.round or each.is_open)
    busy = {player for pairing in latest for player in pairing.players}
    return [player for player in evening.here if player not in busy]


def with_the_idle_paired(evening: Evening) -> Evening:
    """A latecomer plays at once if somebody is free, and so does one whose opponent has gone."""
    if not evening.pairings:
        return evening
    return with_new_meetings(evening, evening.round, combinations(idle(evening), 2))


def with_new_meetings(evening: Evening, round_: int, pairs: Iterable[tuple[int, int]]) -> Evening:
    """Draw each pair in turn, unless they have met or one of them has just been drawn."""
    met = evening.met
    busy: set[int] = set()
    for one, two in pairs:
        if not {one, two} & busy and {one, two} not in met:
            evening = evening.with_pairing(round_, one, two)
            busy |= {one, two}
    return evening
