"""Running the networks over a simulated film once, and noting what each outline really was."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from models.training.pieces import Landing, Piece
from models.training.staging import Conditions, Stage
from referee.events import Pile
from vision.landing.looks import Look, Spotted
from vision.landing.spotting import Spotter
from vision.layout.hands import Hand, HandFinder
from vision.quads import Quad, corner_gap, project
from vision.reading.looking import CardReader
from vision.reading.networks import Networks
from vision.reading.readings import BACK
from vision.videos import Video

_MATCH = 0.22  # card lengths between the corners of an outline and of the card that it is


@dataclass(frozen=True)
class Fact:
    """A card's face, and its landing if it has one. ``pile`` and ``seat`` are on the table map."""

    face: int
    landing: Landing | None = None
    pile: Pile | None = None
    seat: complex = 0j
    covered_at: float = math.inf  # when the next card landed on it


@dataclass(frozen=True)
class Watched:
    """``moments`` has the time that each look shows, which is behind its own in a stuck picture."""

    looks: Sequence[Look]
    moments: dict[float, float]
    facts: dict[Spotted, Fact]


class _NoHands:
    """No fitted model asks whose hand it was. They serve where that is not known."""

    def near(self, pile: complex, card: complex, time: float) -> list[Hand]:
        return []


def _piece_of(spotted: Spotted, cards: list[tuple[int, Quad, Piece]]) -> tuple[int, Piece] | None:
    """Of the cards about there, the one that it reads as, or else the best placed."""
    outline, reading = spotted.outline, spotted.reading
    near = [
        (gap, face, piece)
        for face, quad, piece in cards
        if (gap := corner_gap(quad, outline.quad) / outline.length) < _MATCH
    ]
    fits = [
        (reading.odds.chances[face] if reading else 0) + 0.01 * height - 3 * gap
        for height, (gap, face, _) in enumerate(near)
    ]
    return near[best][1:] if near and near[best := int(np.argmax(fits))][1] != BACK else None


def _fact(face: int, piece: Piece, stage: Stage, look: Look) -> Fact:
    if (landing := piece.landing) is None:
        return Fact(face)
    home = stage.conditions.habits.people[landing.player - 1].home
    points = project(stage.view(look.time), np.array([piece.pose(landing.time).at, home]))
    lay, seat = look.table.on_map(points)
    later = (each.landing for each in stage.dance.cards if each.landing)
    covers = (
        each.time
        for each in later
        if each.pile is landing.pile and each.time > landing.time and each.until > look.time
    )
    pile = Pile.RIGHT if lay.real > 0 else Pile.LEFT
    return Fact(face, landing, pile, seat, min(covers, default=math.inf))


def watch(path: Path, conditions: Conditions, networks: Networks) -> Watched:
    spotter, stage = Spotter(CardReader(networks), HandFinder(networks.hands)), Stage(conditions)
    with Video(path) as video:
        made = [(spotter.look(frame), spotter.mistakes) for frame in video.frames()]
    kept = (look for look, mistakes in made if look and mistakes == spotter.mistakes)
    looks = [replace(look, hands=_NoHands()) for look in kept]
    shots, facts = stage.shots(), dict[Spotted, Fact]()
    moments = {look.time: shots[round(look.time * conditions.frame_rate)] for look in looks}
    for look in (each for each in looks if each.faces):
        cards = list(stage.faces(moments[look.time]))
        for spotted in look.faces:
            before = facts.get(look.unmoved[spotted]) if spotted in look.unmoved else None
            if found := _piece_of(spotted, cards):
                facts[spotted] = before or _fact(*found, stage, look)
    return Watched(looks, moments, facts)
