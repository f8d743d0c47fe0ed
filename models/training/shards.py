"""Rendered scenes on disk, in seeded shards so that rendering can stop and resume."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np

from models.training.art import load_art
from models.training.chance import Chance
from models.training.scenes import LaidCard, Scene, SceneMaker

SHARD_SCENES = 2000


def render_shard(folder: Path, seed: int, number: int, scenes: int, held_out: bool) -> Path:
    """Render one shard unless it is there already, and return its path."""
    path = folder / f"{'held-out' if held_out else 'training'}-{seed}-{number:03}-{scenes}.npz"
    if path.exists():
        return path
    cv2.setNumThreads(1)
    chance = Chance(path.stem)
    maker = SceneMaker(chance, load_art(held_out), variety=max(8, scenes // 16))
    jpegs, rows = [], []
    for index in range(scenes):
        scene = maker.scene()
        quality = [cv2.IMWRITE_JPEG_QUALITY, chance.choice([45, 65, 80, 90, 93])]
        jpegs.append(cv2.imencode(".jpg", scene.picture, quality)[1])
        rows += [
            [index, c.face, c.sign, c.buried, c.handled, c.outside, *c.quad.flat, *c.grip]
            for c in scene.cards
        ]
    folder.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_suffix(".part")
    with unfinished.open("wb") as file:
        ends = np.cumsum([len(jpeg) for jpeg in jpegs])
        np.savez(file, jpegs=np.concatenate(jpegs), ends=ends, cards=np.array(rows, np.float32))
    return unfinished.replace(path)


def _card_of(row: np.ndarray) -> LaidCard:
    _, face, sign, buried, handled, outside = row[:6].tolist()
    quad, grip = row[6:14].reshape(4, 2), row[14:]
    return LaidCard(int(face), int(sign), quad, buried, handled, outside, grip)


class SceneStore:
    """Shards held in memory as JPEG and decoded one scene at a time."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._jpegs: list[np.ndarray] = []
        self._cards: list[np.ndarray] = []
        for path in paths:
            with np.load(path) as shard:
                ends, cards = shard["ends"], shard["cards"]
                self._jpegs += np.split(shard["jpegs"], ends[:-1])
                self._cards += np.split(cards, np.searchsorted(cards[:, 0], range(1, len(ends))))

    def __len__(self) -> int:
        return len(self._jpegs)

    def __getitem__(self, index: int) -> Scene:
        cards = tuple(_card_of(row) for row in self._cards[index])
        return Scene(np.asarray(cv2.imdecode(self._jpegs[index], cv2.IMREAD_COLOR)), cards)
