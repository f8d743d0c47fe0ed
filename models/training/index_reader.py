"""The index reader: a second opinion from one corner alone, which no court picture can sway."""

from __future__ import annotations

import numpy as np
from torch import Tensor, cat, nn
from torch.nn import functional

from models.training.art import JOKER_FACE
from models.training.chance import Chance
from models.training.cuts import jittered, spilled
from models.training.fitting import Network, half_precision, stacked, standardise
from models.training.optics import recolour
from models.training.reader import convolution
from models.training.scenes import RANK_WEIGHTS, Scene
from vision.quads import Image, index_corners


def index_samples(chance: Chance, scene: Scene) -> list[tuple[Image, int]]:
    """Both index corners of each top card, with the card's face."""
    samples = []
    for card in scene.cards:
        if card.face < JOKER_FACE and card.is_top and card.outside < 0.15:
            spread = chance.choice([0.005, 0.01, 0.018, 0.03])
            cut = jittered(chance, spilled(chance, scene, card), spread)
            corners = recolour(chance, np.vstack(index_corners(scene.picture, cut)))
            samples += [(corner, card.face) for corner in np.split(corners, 2)]
    return samples


class IndexReader(Network):
    """Outputs 13 logits for the rank and 4 for the suit."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            convolution(3, 32, 2),
            convolution(32, 32),
            convolution(32, 64, 2),
            convolution(64, 64),
            convolution(64, 96, 2),
            convolution(96, 96),
        )
        self.out = nn.Linear(2 * 96, 17)

    def forward(self, corners: Tensor) -> Tensor:
        features = self.body(standardise(corners))
        pooled = [functional.max_pool2d(features, (7, 5)), functional.avg_pool2d(features, (7, 5))]
        outputs: Tensor = self.out(cat(pooled, dim=1).flatten(1))
        return outputs

    def loss(self, chance: Chance, scenes: list[Scene]) -> Tensor:
        samples = [sample for scene in scenes for sample in index_samples(chance, scene)]
        # A fixed batch size lets the CPU kernels be compiled once.
        samples = (samples * len(scenes))[: len(scenes) * 3 // 2]
        corners, faces = (stacked(part, self) for part in zip(*samples, strict=True))
        with half_precision(corners.device):
            guess = self(corners).float()
        # Courts are oversampled. Allowing for that here keeps a hidden corner from voting for them.
        ranks = guess[:, :13] + guess.new_tensor(RANK_WEIGHTS).log()
        rank = functional.cross_entropy(ranks, faces % 13, label_smoothing=0.003)
        return rank + 0.6 * functional.cross_entropy(
            guess[:, 13:], faces // 13, label_smoothing=0.003
        )
