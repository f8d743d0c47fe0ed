"""The small models that turn measured features into chances.

Every number in them comes from ``python -m models.training.refit``.
"""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol, TypeAlias

import numpy as np

from vision.quads import Vector

Features: TypeAlias = Mapping[str, float]  # one that is left out does not apply, and counts as 0
Columns: TypeAlias = Mapping[str, Vector | float]  # the features of several options at once


class Judge(Protocol):
    """``about`` is what the features describe. Fitting needs that, to know the true answer."""

    def chances(self, rows: Sequence[Features], about: Sequence[object]) -> list[float]:
        """For each row, the chance of a yes."""

    def choice(self, columns: Columns, options: int, about: object) -> Vector:
        """The chance of each of several options, of which one is true."""


@dataclass(frozen=True, eq=False)
class Perceptron:
    """It has one hidden layer, beside a linear term."""

    features: Sequence[str]
    hidden: Vector
    hidden_bias: Vector
    output: Vector
    linear: Vector
    bias: Vector

    def chances(self, rows: Sequence[Features], about: Sequence[object]) -> list[float]:
        table = np.array([list((self._blank | dict(row)).values()) for row in rows])
        chances: list[float] = (0.5 + 0.5 * np.tanh(self._logits(table) / 2)).tolist()
        return chances

    def choice(self, columns: Columns, options: int, about: object) -> Vector:
        table = np.zeros((len(self.features), options))
        for place, column in enumerate((self._blank | dict(columns)).values()):
            table[place] = column
        logits = self._logits(table.T)
        chances = np.exp(logits - logits.max())
        return np.asarray(chances / chances.sum())

    @cached_property
    def _blank(self) -> dict[str, float]:
        return dict.fromkeys(self.features, 0.0)

    def _logits(self, table: Vector) -> Vector:
        inner = np.tanh(table @ self.hidden + self.hidden_bias)
        return np.asarray(inner @ self.output + table @ self.linear + self.bias)


@dataclass(frozen=True)
class Fitted:
    same_card: Judge  # that a card just spotted is the one that a track follows
    landed: Judge  # that a track's card was let go on the pile
    read: Judge  # that its rank is read right
    bearing: Judge  # the direction from the table's middle in which it set off
    flipped: Judge  # that it came from a side pile

    @classmethod
    def load(cls, path: Path) -> Fitted:
        stored = json.loads(path.read_text(encoding="utf-8"))
        return cls(**{name: _perceptron(**stored[name]) for name in NAMES})


NAMES = tuple(field.name for field in fields(Fitted))


def _perceptron(features: list[str], **numbers: Any) -> Perceptron:
    return Perceptron(features, **{name: np.array(values) for name, values in numbers.items()})
