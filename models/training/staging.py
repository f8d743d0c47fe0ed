"""One simulated game and its camera: where everything is at any moment, before it is drawn."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from models.training.art import BACK_FACE
from models.training.bots import Act, Move, Style, play_game
from models.training.chance import Chance
from models.training.choreography import Choreography
from models.training.drawing import camera, card_corners, rotation
from models.training.habits import Habits
from models.training.pieces import Piece, Pose
from referee.events import opponent
from referee.rules import Rules
from vision.layout.rows import left_to_right
from vision.players.seats import first_seat
from vision.quads import Quad, Vector, project

FAN_STEP = 0.22  # radians between the cards of a fan
_AFTERWARD = 3.0  # seconds filmed after the last move
_CAMERA = 9  # card lengths from the camera to the table
_TRUTHS = (Act.FLIP, Act.PLAY, Act.FOUL, Act.LATE, Act.TAKE_BACK, Act.STALL, Act.WIN)


@dataclass(frozen=True)
class Conditions:
    """One way of filming a game. The art is what the networks' training never saw."""

    seed: int
    rules: Rules = field(default_factory=Rules)
    style: Style = field(
        default_factory=lambda: Style(fouls=0.04, races=0.4, hovers=0.15, leftovers=2)
    )
    habits: Habits = field(default_factory=Habits)
    size: tuple[int, int] = (854, 480)
    frame_rate: int = 30
    card_share: float = 0.16  # a card's length, as a share of the picture's longer side
    tilt: float = 8  # degrees
    roll: float = 0  # degrees
    turn: float = 1  # degrees by which the table is turned under the camera
    mirrored: bool = False
    bump_at: float | None = None  # seconds
    sway: float = 0.0  # card lengths by which a camera held in the hand wanders
    flicker: float = 0.0  # share of the light
    softness: float = 0.0  # px of blur
    repeats: int = 1  # how many times each frame comes
    freezes: float = 0.0  # times a second that the picture sticks for a moment
    shutter: float = 0.015  # seconds
    deck: str = "two-index"
    worn: bool = False
    table: str = "wood"
    shiny: bool = False
    light: tuple[float, float, float] = (0.95, 0.97, 1.0)  # blue, green, red
    noise: float = 2.0  # grey levels
    skin: tuple[float, float] = (0.15, 0.7)
    quality: int = 24  # x264's constant rate factor
    label: str = ""
    props: int | None = None  # a seed of their own for the deck, table and hands
    seconds: float = math.inf  # the film stops here, if the game lasts longer


def fanned(pose: Pose, place: int, count: int) -> Pose:
    """Where a card of a fan lies. They turn about a point near their lower edges."""
    angle = pose.angle + (place - (count - 1) / 2) * FAN_STEP
    pivot = pose.at + rotation(pose.angle) @ [0, 0.5]
    return Pose(pose.time, pivot - rotation(angle) @ [0, 0.5], angle, pose.size)


class Stage:
    def __init__(self, conditions: Conditions) -> None:
        c = self.conditions = conditions
        self.moves: list[Move] = [
            move for move in play_game(c.rules, c.seed, c.style) if move.time < c.seconds
        ]
        self.seconds = min(self.moves[-1].time + _AFTERWARD, c.seconds)
        chance = Chance(f"stage {c.seed}")
        self.dance = Choreography(chance, c.habits, self.moves, c.rules.rounds)
        self._waves = chance.arrays.uniform([0.6, 0], [3.5, 6.3], (3, 3, 2))
        frames = range(0, int(self.seconds * c.frame_rate))
        self._shots = [number - number % c.repeats for number in frames]
        for number in frames:
            if chance.happens(c.freezes / c.frame_rate):
                stuck = self._shots[number : number + chance.randint(3, 10)]
                self._shots[number : number + len(stuck)] = stuck[:1] * len(stuck)

    def shots(self) -> list[float]:
        """For each frame, the moment that it shows."""
        return [number / self.conditions.frame_rate for number in self._shots]

    def view(self, time: float) -> Vector:
        """The homography from the table to the picture."""
        c = self.conditions
        scale, bumped = c.card_share * max(c.size), c.bump_at is not None and time >= c.bump_at
        sway = c.sway * np.sin(self._waves[..., 0] * time + self._waves[..., 1]).mean(axis=1)
        centre = np.array(c.size) / 2 + scale * (bumped * np.array([0.55, -0.35]) + sway[:2])
        roll = math.radians(c.roll + 5 * bumped + 10 * sway[2])
        view = camera(centre, scale, math.radians(c.tilt), math.radians(c.turn), roll, _CAMERA)
        return (
            np.array([[-1, 0, c.size[0] - 1], [0, 1, 0], [0, 0, 1]]) @ view if c.mirrored else view
        )

    def lifted(self, pose: Pose) -> Vector:
        """Seen at a slant, what is in the air shows further from the camera than it is."""
        c, height = self.conditions, 3 * (pose.size - 1)
        away = rotation(-math.radians(c.turn)) @ [0, -height * math.tan(math.radians(c.tilt))]
        return np.asarray(pose.at + away)

    def outline(self, pose: Pose, aspect: float = 0.7) -> Quad:
        """A card's corners on the table."""
        width = aspect * max(abs(pose.width), 0.03)
        return card_corners(self.lifted(pose), pose.angle, width, pose.size)

    def cards(self, time: float) -> list[Piece]:
        """The single cards, from the bottom up."""

        def height(piece: Piece) -> tuple[float, float]:
            lying = piece.landing is None or piece.landing.time <= time
            size = piece.pose(time).size
            return (size if lying else max(size, 1.001), piece.landing.time if piece.landing else 0)

        return sorted((piece for piece in self.dance.cards if piece.exists(time)), key=height)

    def faces(self, time: float) -> Iterator[tuple[int, Quad, Piece]]:
        """Each card's face and its corners in the picture, from the bottom up."""
        view, order = self.view(time), [1, 0, 3, 2] if self.conditions.mirrored else [0, 1, 2, 3]
        for piece in self.cards(time):
            pose = piece.pose(time)
            face = piece.faces[0] if pose.width > 0 else BACK_FACE
            yield face, project(view, self.outline(pose))[order], piece
        for fan in self.dance.hands:
            if fan.faces and fan.exists(time):
                pose = fanned(fan.pose(time), len(fan.faces) - 1, len(fan.faces))
                yield fan.faces[-1], project(view, self.outline(pose))[order], fan

    def truth(self) -> Iterator[dict[str, object]]:
        """The moves, with piles and players named as they appear in the picture."""
        homes = [person.home for person in self.conditions.habits.people]
        left, right, *seats = project(self.view(0), np.array([[-1, 0], [1, 0], *homes]))
        in_order = left_to_right(left, right)
        row, middle = (right - left) * (1 if in_order else -1), (left + right) / 2
        first = first_seat(seats[0] - middle, seats[1] - middle, row)
        landings = (card.landing for card in self.dance.cards if card.landing)
        thrown = {(each.time, each.pile) for each in landings if each.is_thrown}
        for move in self.moves:
            if move.act in _TRUTHS:
                player = move.player and (move.player if first else opponent(move.player))
                fact = {
                    "time": move.time,
                    "call": move.act,
                    "pile": move.pile and (move.pile if in_order else move.pile.other),
                    "card": move.card and str(move.card),
                    "until": move.until,
                    "thrown": (move.time, move.pile) in thrown or None,
                    "player": None if move.act is Act.FLIP else player,
                }
                yield {key: value for key, value in fact.items() if value is not None}
