"""Rendered photos of one pile each, in the groups on which retraining has gone wrong.

A mean over all cards hides a loss among the jacks or the backs, so each group is scored apart.
None of the art is trained on: the backs of KDE's card games were drawn by other hands altogether.
"""

from __future__ import annotations

import math
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np

from models.training.art import BACK_FACE, FACE_HEIGHT, FACE_WIDTH, JOKER_FACE, Art, load_art
from models.training.backs import BACK_KINDS, card_back
from models.training.chance import Chance
from models.training.decks import Deck
from models.training.drawing import camera, card_corners, card_sprite, lay
from models.training.lettering import Lettering
from models.training.optics import photograph
from models.training.surfaces import table_top
from referee.cards import RANKS
from vision.quads import Image, project
from vision.reading.letters import Letters

_KDE_FOLDER = Path("/usr/share/carddecks")
_KDE_DECKS = """ancient-egyptians gm-paris nicu-ornamental nicu-white penguins standard
    tigullio-international xskat-german""".split()
UNKNOWN_LETTER = "unknown"  # the right answer to it is one that is not sure
_SIDE = 400  # px


@dataclass(frozen=True)
class Photo:
    picture: Image
    rank: str | None  # or "back", or UNKNOWN_LETTER; None if it has no card
    letters: Letters | None = None


@cache
def _kde_back(name: str) -> Image:
    (sheet,) = _KDE_FOLDER.glob(f"svg-{name}/*.svgz")
    size = ["-w", str(FACE_WIDTH), "-h", str(FACE_HEIGHT)]
    command = ["rsvg-convert", "-b", "white", "--export-id", "back", *size, str(sheet)]
    drawn = subprocess.run(command, check=True, capture_output=True).stdout
    return np.asarray(cv2.imdecode(np.frombuffer(drawn, np.uint8), cv2.IMREAD_COLOR))


def _pile(chance: Chance, art: Art, deck: Deck, faces: list[int]) -> Image:
    canvas = table_top(chance, art, _SIDE)
    tilt, turn = math.radians(chance.uniform(0, 35)), chance.uniform(0, math.tau)
    view = camera(_SIDE / 2 + chance.offset(8), chance.uniform(150, 230), tilt, turn, turn * 3, 8)
    shadow = np.array([*chance.offset(1.5), chance.uniform(2, 8), chance.log_uniform(0.1, 0.5)])
    rim, mess = chance.uniform(0.02, 0.2), chance.uniform(0.04, 0.2)
    for depth, face in reversed(list(enumerate(faces))):
        centre = chance.offset(mess if depth else 0)
        quad = project(view, card_corners(centre, chance.gauss(0, 0.4), deck.aspect))
        lay(canvas, card_sprite(chance, deck, face, rim), quad, shadow)
    return photograph(chance, canvas)


def _face(ranks: range, decks: list[Letters], chance: Chance, art: Art) -> Photo:
    letters, face = chance.choice(decks), chance.choice(ranks) + 13 * chance.randrange(4)
    deck = Deck(chance, art, "two-index" if letters is Letters.ENGLISH else letters)
    beneath = chance.sample(range(JOKER_FACE), chance.randint(0, 4))
    return Photo(_pile(chance, art, deck, [face, *beneath]), RANKS[face % 13], letters)


def _unknown_court(chance: Chance, art: Art) -> Photo:
    deck = Deck(chance, art, "two-index")
    deck.lettering, face = Lettering.unknown(chance), chance.randrange(10, 13)
    return Photo(_pile(chance, art, deck, [face + 13 * chance.randrange(4)]), UNKNOWN_LETTER)


def _back(kind: str | None, chance: Chance, art: Art) -> Photo:
    deck = Deck(chance, art, "two-index")
    back = card_back(chance, art, kind) if kind else _kde_back(chance.choice(_KDE_DECKS))
    deck.faces[BACK_FACE] = back
    return Photo(_pile(chance, art, deck, [BACK_FACE] * chance.choice([1, 1, 3])), "back")


def _bare(chance: Chance, art: Art) -> Photo:
    return Photo(_pile(chance, art, Deck(chance, art), []), None)


_ENGLISH = [Letters.ENGLISH]
GROUPS: dict[str, Callable[[Chance, Art], Photo]] = {
    "aces": partial(_face, range(1), _ENGLISH),
    "numbers": partial(_face, range(1, 10), _ENGLISH),
    "jacks": partial(_face, range(10, 11), _ENGLISH),
    "queens and kings": partial(_face, range(11, 13), _ENGLISH),
    "other letters": partial(_face, range(10, 13), list(Letters)[1:]),
    "unknown letters": _unknown_court,
    **{f"backs: {kind}": partial(_back, kind) for kind in BACK_KINDS},
    "backs: KDE": partial(_back, None),
    "no card": _bare,
}


def photos(group: str, count: int) -> Iterator[Photo]:
    for number in range(count):
        yield GROUPS[group](Chance(f"{group} {number}"), load_art(held_out=True))
