"""Made-up readings of cards on a plain table map, for tests that run no network."""

import numpy as np

from referee.cards import DECK, Card
from vision.landing.looks import Spotted
from vision.layout.hands import Hand
from vision.layout.table_map import TableMap
from vision.reading.readings import FACES, FaceOdds, Reading

LEFT = -0.65
VIEW = np.array([[100.0, 0, 400], [0, 100, 300], [0, 0, 1]])
MAP = TableMap(VIEW)
CORNERS = np.array([-0.35 - 0.5j, 0.35 - 0.5j, 0.35 + 0.5j, -0.35 + 0.5j])


def card(name, off=0j, handled=0.0, size=1.0, time=0.0):
    """A reading of a card that is ``off`` from the left pile's centre. "4C~KD" is a blur."""
    chances, faces = np.full(len(FACES), 1e-6), name.split("~")
    for face, share in zip(faces, (0.7, 0.3) if faces[1:] else (1,), strict=True):
        chances[DECK.index(Card.parse(face))] = share
    corners = list(LEFT + off + size * CORNERS)
    odds = FaceOdds(np.log(chances), (1 - handled) ** 2)
    quad = MAP.in_picture(corners)
    return Spotted.at(time, Reading(quad, 0.8, False, odds, 1, handled, np.zeros(2), -9), MAP)


def hand(degrees, tip=LEFT, skin=150, sleeve=90, time=0.0):
    """A hand with a fingertip at ``tip``, whose arm leads away in the direction ``degrees``."""
    way = np.exp(1j * np.radians(degrees))
    colours = (np.array([luma, 115, 150]) for luma in (skin, sleeve))
    return Hand(time, tip + 1.8 * way, tip + 0.9 * way, (tip,), *colours)
