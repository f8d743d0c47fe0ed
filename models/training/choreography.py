"""Turns the bots' moves into the paths of cards and hands over the table, in card lengths."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from models.training.art import BACK_FACE
from models.training.bots import Act, Move
from models.training.chance import Chance
from models.training.drawing import rotation
from models.training.habits import Habits, Held, Person
from models.training.pieces import Ease, Landing, Piece, Pose
from referee.events import PLAYERS, Pile
from vision.quads import Vector
from vision.reading.readings import FACES

_STOCK_ROW, _SHOULDER, _OUT_OF_SIGHT = 1.6, 7.0, 4.6  # from the table's middle
_QUICK = 0.55  # seconds between two cards that can be thumbed off a fan
_HAND_OVER = 0.2  # seconds that a hand needs to get from one card to the next
_FAN_HEIGHT = 1.05
_OVER, _ASIDE, _FURTHEST = 0.15, 0.5, 0.9  # how far from a pile a card is held


class Choreography:
    """``cards`` lie or fly alone; ``hands`` are hands and the fans that they hold."""

    def __init__(self, chance: Chance, habits: Habits, moves: Sequence[Move], rounds: bool) -> None:
        self.chance, self.habits, self._rounds = chance, habits, rounds
        self._landings = [move for move in moves if move.card and move.act is not Act.HOVER]
        self.cards: list[Piece] = []
        self.hands: list[Piece] = []
        self._piles: dict[Pile, list[Piece]] = {pile: [] for pile in Pile}
        self._side_piles: dict[Pile, Piece] = {}
        self._laid_out: dict[tuple[int, int], Piece] = {}
        self._fans: dict[int, Piece] = {}
        self._fan_paths = {p: [self._fan_pose(p, 0, self._person(p).home)] for p in PLAYERS}
        # Each player's hands in view, with when they have let their card go.
        self._working: dict[int, list[tuple[Piece, float]]] = {player: [] for player in PLAYERS}
        self._last_play = dict.fromkeys(PLAYERS, -math.inf)
        # The first cards are turned over where they lie, unless they come from beside the players.
        dealt = () if rounds or habits.side_piles_beside else Pile
        self._starters = {pile: self._rest(BACK_FACE, 0, self._centre(pile)) for pile in dealt}
        for person in habits.people:
            if person.held is not Held.OUT_OF_SIGHT and not rounds:
                self._rest(BACK_FACE, 0, person.home * 1.1 + person.sideways * 1.5)
        for move in moves:
            if move.pile and move.player:
                self._act(move, move.pile, move.player)
                self._show_held(move, move.player)
            elif move.until and chance.happens(habits.squaring):
                self._square(chance.choice(list(Pile)), move.time + 0.9, chance.choice(PLAYERS))

    def _person(self, player: int) -> Person:
        return self.habits.people[player - 1]

    def _centre(self, pile: Pile) -> Vector:
        side, depth = (-1 if pile is Pile.LEFT else 1), len(self._piles[pile])
        return np.array([side * self.habits.gap / 2, side * self.habits.drift * depth])

    def _side_pile_at(self, pile: Pile, player: int) -> Vector:
        person = self._person(player)
        if self.habits.side_piles_beside:
            return np.asarray(person.home * 0.85 - person.sideways * 1.4)
        return np.array([(self.habits.gap / 2 + 1.2) * (-1 if pile is Pile.LEFT else 1), 0])

    def _start(self, person: Person) -> Vector:
        off = np.clip(self.chance.offset(person.spread), -1, 1) * [1, 0.6]
        return np.asarray(person.home + off)

    def _rest(self, face: int, time: float, at: Vector) -> Piece:
        pose = Pose(time, at + self.chance.offset(0.015), self.chance.gauss(0, 0.04))
        self.cards.append(piece := Piece((face,), [pose]))
        return piece

    def _fan_pose(self, player: int, time: float, at: Vector) -> Pose:
        return Pose(time, at, math.radians(self._person(player).bearing - 90), _FAN_HEIGHT)

    def _show_held(self, move: Move, player: int) -> None:
        """The cards that a player can play: in a fan, or face up in a row as Spit's are."""
        person, time = self._person(player), max(move.time - 0.35, 0)
        faces = tuple(FACES.index(card) for card in move.shown if move.act is not Act.LIFT)
        if self._rounds or person.held is Held.ON_THE_TABLE:
            row = person.toward * (_STOCK_ROW + 1.2 * abs(person.toward[0]))
            for place, face in enumerate((*faces, *[None] * (5 - len(faces)))):
                old = self._laid_out.get((player, place))
                if old and old.faces != (face,):
                    self._laid_out.pop((player, place)).gone = max(time, old.poses[0].time)
                if face is not None and (player, place) not in self._laid_out:
                    at = row + person.sideways * (place - 2) * 0.85
                    self._laid_out[player, place] = self._rest(face, move.time, at)
        elif person.held is not Held.OUT_OF_SIGHT:
            faces = faces if person.held is Held.FACE_UP else (BACK_FACE,) * len(faces)
            if player in self._fans:
                self._fans[player].gone = time
            if faces:
                shoulder = person.toward * _SHOULDER - person.sideways
                fan = _Fan(faces, self._fan_paths[player], math.inf, player, shoulder)
                fan.since, self._fans[player] = time, fan
                self.hands.append(fan)

    def _act(self, move: Move, pile: Pile, player: int) -> None:
        stack, time = self._piles[pile], move.time
        if move.act is Act.DEAL:
            if old := self._side_piles.pop(pile, None):
                old.gone = time
            if move.count:
                at = self._side_pile_at(pile, player)
                self._side_piles[pile] = self._rest(BACK_FACE, time, at)
        elif move.act in (Act.LIFT, Act.TAKE_BACK):
            leaving = stack[:] if move.act is Act.LIFT else stack[-1:]
            del stack[-len(leaving) :]
            self._carry_off(leaving, time, player)
        elif move.act is Act.HOVER:
            self._hover(move, pile, player)
        else:
            flip = move.act is Act.FLIP
            poses = (self._flip if flip else self._play)(move, pile, player)
            landing = Landing(time, pile, player, flip, poses[-1].ease is Ease.SLIDING)
            stack.append(Piece((FACES.index(move.card),), poses, player=player, landing=landing))
            self.cards.append(stack[-1])

    def _landing(self, time: float, pile: Pile, wild: float = 1) -> Pose:
        scatter = self.habits.scatter * wild
        at = self._centre(pile) + np.clip(self.chance.offset(scatter), -0.33, 0.33)
        return Pose(time, at, self.chance.gauss(0, 3.5 * scatter))

    def _setting_off(self, person: Person, arrival: float) -> Pose:
        chance = self.chance
        width = chance.uniform(-1, 0.4) if chance.happens(person.turns) else 1
        time, angle = arrival - person.reach * chance.uniform(0.8, 1.2), chance.gauss(0, 0.4)
        return Pose(time, self._start(person), angle, person.lift, width)

    def _held_over(self, person: Person, start: Pose, end: Pose) -> Pose:
        way = (start.at - end.at) / np.hypot(*(start.at - end.at))
        at = end.at + way * self.chance.uniform(_OVER, _FURTHEST) + self.chance.offset(0.08)
        return replace(end, at=at, size=person.lift, angle=self.chance.gauss(0, 0.3))

    def _making_room(self, held: Pose, pile: Pile, since: float, until: float) -> Pose:
        """A card is held aside if another lands on that pile meanwhile."""
        way, others = held.at - self._centre(pile), self._landings
        if self.habits.crowding or not any(
            m.pile is pile and since < m.time < until for m in others
        ):
            return held
        return replace(held, at=self._centre(pile) + way * max(_ASIDE / np.hypot(*way), 1))

    def _time_free(self, player: int, time: float, later: bool) -> float:
        """Seconds for which a player has no other card to lay, before or after a time."""
        gaps = (
            (m.time - time) * (1 if later else -1) for m in self._landings if m.player == player
        )
        return math.inf if self.habits.crowding else min((g for g in gaps if g > 0), default=9)

    def _play(self, move: Move, pile: Pile, player: int) -> list[Pose]:
        chance, person, time = self.chance, self._person(player), move.time
        quick, self._last_play[player] = time - self._last_play[player] < _QUICK, time
        if quick and player in self._fans and chance.happens(person.thumbs):
            return self._thumb(time, pile, player)
        thrown = chance.happens(person.throws)
        end = replace(self._landing(time, pile, 1 + thrown), bow=chance.gauss(0, person.curve))
        start = self._setting_off(person, time)
        if thrown:
            at = end.at + (start.at - end.at) * chance.uniform(0.3, 0.6)
            flight = chance.uniform(0.4, 0.55) * (time - start.time)
            let_go = Pose(time - flight, at, start.angle, person.lift, ease=Ease.SPEEDING)
            self._hold([start, let_go], player, linger=0.01)
            return [start, let_go, replace(end, ease=Ease.SLIDING, bow=0)]
        end = replace(end, ease=Ease.SPEEDING if chance.happens(person.slaps) else Ease.SMOOTH)
        down = replace(end, time=time - 0.02, size=1.02)
        poses = [start, down, end]
        spare = self._time_free(player, time, later=False) - person.reach - 2 * _HAND_OVER
        if chance.happens(person.waits) and spare > 0:
            held, waited = (
                self._held_over(person, start, end),
                min(chance.uniform(0.25, 1.8), spare),
            )
            held = self._making_room(held, pile, time - waited - 2 * _HAND_OVER, time)
            going = time - chance.uniform(0.12, 0.25)
            wavering = replace(held, time=going, at=held.at + chance.offset(0.03))
            early = replace(start, time=start.time - waited - 0.2)
            poses = [early, replace(held, time=going - waited), wavering, down, end]
        self._hold(poses, player, linger=chance.uniform(0.03, person.linger))
        return poses

    def _thumb(self, time: float, pile: Pile, player: int) -> list[Pose]:
        """The fan comes up to the pile, and a card slides off it."""
        person, end, path = self._person(player), self._landing(time, pile), self._fan_paths[player]
        way = (person.home - end.at) / np.hypot(*(person.home - end.at))
        near = end.at + way * self.chance.uniform(0.8, 1.3)
        while len(path) > 1 and path[-1].time > time - 0.3:
            path.pop()
        if path[-1].time < time - 0.6:
            path.append(replace(path[-1], time=time - 0.55))
        stays = ((time - 0.2, near), (time + 0.3, near), (time + 0.7, person.home))
        path += [self._fan_pose(player, when, at) for when, at in stays]
        return [self._fan_pose(player, time - self.chance.uniform(0.1, 0.2), near), end]

    def _hover(self, move: Move, pile: Pile, player: int) -> None:
        chance, person = self.chance, self._person(player)
        start = self._setting_off(person, move.time)
        held = self._held_over(person, start, self._landing(move.time, pile))
        spare = max(self._time_free(player, move.time, later=True) - person.reach, 0.1)
        until = move.time + min(chance.log_uniform(0.15, person.hover), spare)
        held = self._making_room(held, pile, move.time, until + _HAND_OVER)
        wavering = replace(held, time=until, at=held.at + chance.offset(0.04))
        poses = [start, held, wavering, replace(start, time=until + person.reach)]
        self.cards.append(Piece((FACES.index(move.card),), poses, poses[-1].time, player))
        self._hold(poses, player, linger=0.01)

    def _flip(self, move: Move, pile: Pile, player: int) -> list[Pose]:
        chance, person, end = self.chance, self._person(player), self._landing(move.time, pile)
        starter = self._starters.pop(pile, None)
        source = starter.poses[0].at if starter else self._side_pile_at(pile, player)
        poses = [Pose(move.time - chance.uniform(0.25, 0.5), source, width=-1), end]
        if self.habits.flips_in_hand and not starter:
            at = end.at + (source + person.home * chance.random() - end.at) * 0.5
            at = end.at + (at - end.at) * chance.uniform(0.6, 1.5) / np.hypot(*(at - end.at))
            turning = move.time - chance.uniform(0.15, 0.35)
            held = Pose(turning, at, chance.gauss(0, 0.3), person.lift, -1)
            lifted = replace(held, time=turning - chance.uniform(0.02, 0.5))
            turned = replace(held, time=(turning + move.time) / 2, width=1, ease=Ease.SPEEDING)
            turned = replace(turned, at=at + (end.at - at) * chance.uniform(0.1, 0.7))
            poses = [replace(poses[0], time=lifted.time - 0.3), lifted, held, turned, end]
        if starter:
            starter.gone = poses[0].time
        if not move.count and (spent := self._side_piles.pop(pile, None)):
            spent.gone = poses[0].time
        self._hold(poses, player, linger=chance.uniform(0.03, 0.3), fetches=True)
        return poses

    def _carry_off(self, pieces: list[Piece], time: float, player: int) -> None:
        person = self._person(player)
        away, until = self._start(person), time + person.reach
        for piece in pieces:
            lying = replace(piece.poses[-1], time=max(time - 0.1, piece.poses[-1].time + 0.01))
            piece.poses += [lying, Pose(until, away, lying.angle, person.lift)]
            piece.gone, piece.landing = until, piece.landing and replace(piece.landing, until=time)
        self._hold(pieces[-1].poses[-2:], player, linger=0.01, fetches=True)

    def _square(self, pile: Pile, time: float, player: int) -> None:
        """A hand pushes the pile's cards together."""
        centre, angle = self._centre(pile) + self.chance.offset(0.1), self.chance.gauss(0, 0.1)
        for piece in self._piles[pile]:
            piece.poses += [
                replace(piece.poses[-1], time=time),
                Pose(time + 0.4, centre + self.chance.offset(0.01), angle),
            ]
        if self._piles[pile]:
            self._hold(self._piles[pile][-1].poses[-2:], player, linger=0.1, fetches=True)

    def _hold(self, path: list[Pose], player: int, linger: float, fetches: bool = False) -> None:
        """A hand that follows a card's path, stays ``linger`` seconds, and leaves."""
        chance, person = self.chance, self._person(player)
        side = -1 if chance.happens(person.either_hand) else 1
        turn = math.radians(side * person.grip_turn + chance.gauss(0, 15))
        grip = rotation(turn) @ person.toward * person.grip * chance.uniform(0.6, 1.3)
        poses = [replace(pose, at=pose.at + grip, width=1) for pose in path]
        away = person.toward * _OUT_OF_SIGHT + person.sideways * side * chance.uniform(0, 1)
        first = Pose(poses[0].time - (0.4 if fetches else 0.2), away)
        # The hand that laid the last card goes straight on to this one, if it is free in time.
        for hand, free in self._working[player]:
            if hand.gone > first.time and free < path[1].time - _HAND_OVER:
                hand.gone = max(first.time, free)
                first = replace(hand.pose(hand.gone), time=hand.gone)
                poses = [pose for pose in poses if pose.time > first.time + _HAND_OVER / 2]
                break
        poses.insert(0, first)
        stay = replace(poses[-1], time=poses[-1].time + linger, bow=0)
        poses += [stay, Pose(stay.time + chance.uniform(0.3, 0.6), away)]
        shoulder = person.toward * _SHOULDER + person.sideways * side * chance.uniform(0.5, 3)
        self.hands.append(hand := Piece((), poses, poses[-1].time, player, shoulder))
        busy = [each for each in self._working[player] if each[0].gone > first.time]
        self._working[player] = [*busy, (hand, path[-1].time + 0.03)]


class _Fan(Piece):
    """All of a player's fans share one path, so each has a beginning of its own."""

    since = 0.0

    def exists(self, time: float) -> bool:
        return self.since <= time < self.gone
