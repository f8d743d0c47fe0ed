"""Turns what is known of a landed card into a sighting, and says when to revise that."""

from __future__ import annotations

from dataclasses import replace

from referee.events import Origin, Sighting
from vision.landing.looks import SURE_READING
from vision.landing.tracks import Claim, Source
from vision.players.seats import Seats
from vision.reading.readings import FACES

_NAMED = 0.65  # the chance at which a player is named
_MATERIAL, _SLIGHT = 5, 0.02  # a doubt is revised if it changes this many times over, unless slight
_STILL_HELD = 0.995  # the most that is said for a card which may yet be in a hand
_SAID = ("card", "player", "origin", "doubtful")  # a change to any of these is always told
_LEAST = 1e-4  # vision is never certain


def _rounded(chance: float) -> float:
    return round(min(max(chance, _LEAST), 1 - _LEAST), 4)


def with_chances(claim: Claim, landed: float, read: float) -> Sighting:
    """A card that is down has been seen lying free, which is what having landed means."""
    return replace(
        claim.sighting,
        card=FACES[claim.face],
        doubtful=not (claim.down and read >= SURE_READING),
        landed=_rounded(1 if claim.down else min(landed, _STILL_HELD)),
        read=_rounded(read),
    )


def named(first: float) -> int | None:
    """The player, given the chance that it is player 1."""
    return (1 if first > 0.5 else 2) if max(first, 1 - first) > _NAMED else None


def with_origin(sighting: Sighting, source: Source | None, seats: Seats) -> Sighting:
    if source is None:
        return sighting
    first, side = seats.first_player(source.bearings), source.flipped
    origins = (_rounded((1 - side) * first), _rounded((1 - side) * (1 - first)), _rounded(side))
    if side > 0.5:
        return replace(sighting, player=None, origin=Origin.SIDE, origins=origins)
    if not source.brought:
        return replace(sighting, player=None, origin=Origin.UNKNOWN, origins=origins)
    return replace(sighting, player=named(first), origin=Origin.HAND, origins=origins)


def _doubts(sighting: Sighting) -> list[float]:
    one, two, _ = sighting.origins or (1, 1, 1)
    return [1 - (sighting.landed or 0), 1 - (sighting.read or 0), min(one, two) / (one + two)]


def differs(new: Sighting, old: Sighting) -> bool:
    if any(getattr(new, name) != getattr(old, name) for name in _SAID):
        return True
    pairs = zip(_doubts(new), _doubts(old), strict=True)
    return any(max(pair) > _MATERIAL * min(pair) and max(pair) > _SLIGHT for pair in pairs)
