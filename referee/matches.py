"""Match scores. A side is a person, so the score follows them across seat swaps."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class GameResult:
    """``winner`` is side 0 or 1; ``points`` the cards that the loser surely has left, if any."""

    winner: int | None
    points: int | None


@dataclass(frozen=True)
class MatchScore:
    score: tuple[int, int]
    winner: int | None


def match_score(form: str, target: int, results: Iterable[GameResult]) -> MatchScore:
    """Score a match. Where the loser's cards were not counted, a win is worth the least: one."""
    needed = {"single": 1, "best-of": target // 2 + 1, "points": target}[form]
    score, winner = [0, 0], None
    for result in results:
        if result.winner is not None:
            score[result.winner] += max(result.points or 0, 1) if form == "points" else 1
            if winner is None and score[result.winner] >= needed:
                winner = result.winner
    return MatchScore((score[0], score[1]), winner)
