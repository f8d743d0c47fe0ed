"""A card's outline on the table map."""

from __future__ import annotations

import math
from dataclasses import dataclass

from vision.layout.table_map import TableMap
from vision.quads import Quad


@dataclass(frozen=True, eq=False)
class Placed:
    """``size`` is 1 for a card that lies flat, and more for one in the air."""

    corners: tuple[complex, ...]
    place: complex
    size: float

    @staticmethod
    def of(quad: Quad, table: TableMap) -> Placed:
        """From its corners in the picture."""
        a, b, c, d = table.on_map(quad)
        area = abs(((c - a).conjugate() * (d - b)).imag) / 2
        return Placed((a, b, c, d), (a + b + c + d) / 4, math.sqrt(area / 0.7) or 1e-3)

    @property
    def narrowness(self) -> float:
        """Its width over its length: 0.7 when it lies flat, and less while it is being turned."""
        a, b, c, _ = self.corners
        return min(abs(b - a), abs(c - b)) / max(abs(b - a), abs(c - b), 1e-6)

    def gap(self, other: Placed) -> float:
        """The mean distance between matching corners."""
        (a, b, c, d), (e, f, g, h) = self.corners, other.corners
        return 0.25 * min(
            abs(a - e) + abs(b - f) + abs(c - g) + abs(d - h),
            abs(a - f) + abs(b - g) + abs(c - h) + abs(d - e),
            abs(a - g) + abs(b - h) + abs(c - e) + abs(d - f),
            abs(a - h) + abs(b - e) + abs(c - f) + abs(d - g),
        )

    def distance_to(self, point: complex) -> float:
        """From the card's edge; 0 for a point that is on it."""
        a, b, c, d = self.corners
        outside = []
        for side in ((b - a + c - d) / 2, (d - a + c - b) / 2):
            along = abs(((point - self.place) * side.conjugate()).real) / max(abs(side), 1e-6)
            outside.append(max(along - abs(side) / 2, 0))
        return math.hypot(*outside)
