"""Round robin: everybody meets once, in the order of the circle method."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from session.evenings.evening import Evening
from session.evenings.rounds import with_new_meetings, with_the_idle_paired


def draw(evening: Evening) -> Evening:
    """A meeting that was missed, by coming late or sitting out, is played as soon as it can be."""
    if evening.playable:
        return with_the_idle_paired(evening)
    return with_new_meetings(evening, evening.round + 1, _schedule(evening.here))


def _schedule(players: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Round after round. With an odd number each rests once, the best seed first."""
    circle: list[int | None] = [*players, None] if len(players) % 2 else list(players)
    for _ in range(len(circle) - 1):
        for one, two in zip(circle[: len(circle) // 2], reversed(circle), strict=False):
            if one is not None and two is not None:
                yield one, two
        circle.insert(1, circle.pop())
