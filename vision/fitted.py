"""The small models that turn measured features into chances.

Every number in them comes from ``python -m models.training.refit``.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from vision.quads import Vector


@dataclass(frozen=True, eq=False)
class Model:
    """A perceptron with one hidden layer, beside a linear term."""

    hidden: Vector
    hidden_bias: Vector
    output: Vector
    linear: Vector
    bias: float

    def logits(self, rows: Vector, about: object) -> Vector:
        """One for each row of features. ``about`` is what they describe, which fitting labels."""
        inner = np.tanh(rows @ self.hidden + self.hidden_bias)
        return np.asarray(inner @ self.output + rows @ self.linear + self.bias)

    def chances(self, rows: Sequence[Sequence[float]], about: object) -> list[float]:
        chances: list[float] = (
            0.5 + 0.5 * np.tanh(self.logits(np.array(rows), about) / 2)
        ).tolist()
        return chances

    def chance(self, row: Sequence[float], about: object) -> float:
        return self.chances([row], about)[0]


@dataclass(frozen=True)
class Fitted:
    same_card: Model  # that a card just spotted is the one that a track follows
    landed: Model  # that a track's card was let go on the pile
    read: Model  # that its rank is read right
    bearing: Model  # the direction from the table's middle in which it set off
    flipped: Model  # that it came from a side pile

    @classmethod
    def load(cls, path: Path) -> Fitted:
        stored = json.loads(path.read_text(encoding="utf-8"))
        return cls(**{name: _model(stored[name]) for name in NAMES})


NAMES = tuple(field.name for field in fields(Fitted))


def _model(stored: dict[str, list[float]]) -> Model:
    hidden, hidden_bias, output, linear, [bias] = (np.array(stored[f.name]) for f in fields(Model))
    return Model(hidden, hidden_bias, output, linear, float(bias))
