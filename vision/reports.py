"""Turns what is known of a landed card into a sighting, and says when to revise that."""

from __future__ import annotations

from dataclasses import replace

from referee.events import Sighting
from vision.landing.looks import SURE_READING
from vision.landing.runs import OF_A_RUN, Earlier
from vision.landing.tracks import Landing
from vision.players.origins import Chances
from vision.reading.readings import FACES

_MATERIAL = 5  # a doubt is revised if it changes this many times over
_SLIGHT = 0.02  # unless it stays below this
_SAID = ("card", "player", "origin", "doubtful")  # a change to any of these is always told
_LEAST = 1e-4  # vision is never certain


def _rounded(chance: float) -> float:
    return round(min(max(chance, _LEAST), 1 - _LEAST), 4)


def with_card(sighting: Sighting, face: int, read: float, landing: Landing) -> Sighting:
    return replace(
        sighting,
        card=FACES[face],
        doubtful=not (landing.certain and read >= SURE_READING),
        landed=_rounded(landing.chance),
        read=_rounded(read),
    )


def as_earlier(sighting: Sighting, earlier: Earlier) -> Sighting:
    return with_card(sighting, earlier.face, earlier.read, Landing(OF_A_RUN))


def with_origin(sighting: Sighting, chances: Chances | None) -> Sighting:
    if chances is None:
        return sighting
    first, side = chances.first_player, chances.flipped
    origins = (_rounded((1 - side) * first), _rounded((1 - side) * (1 - first)), _rounded(side))
    return replace(sighting, player=chances.player, origin=chances.origin, origins=origins)


def _doubts(sighting: Sighting) -> list[float]:
    """The odds against its landing, its rank and its player."""
    one, two, _ = sighting.origins or (1, 1, 1)
    chances = (sighting.landed or _LEAST, sighting.read or _LEAST, max(one, two) / (one + two))
    return [(1 - chance) / chance for chance in chances]


def differs(new: Sighting, old: Sighting) -> bool:
    if any(getattr(new, name) != getattr(old, name) for name in _SAID):
        return True
    pairs = zip(_doubts(new), _doubts(old), strict=True)
    return any(max(pair) > _MATERIAL * min(pair) and max(pair) > _SLIGHT for pair in pairs)
