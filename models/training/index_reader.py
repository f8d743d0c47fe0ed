"""The index reader: a second opinion from one corner alone, which no court picture can sway."""

from __future__ import annotations

import numpy as np
from torch import Tensor, cat, nn
from torch.nn import functional

from models.training.art import BACK_FACE, JOKER_FACE
from models.training.chance import Chance
from models.training.cuts import jittered, spilled
from models.training.fitting import Network, half_precision, stacked, standardise
from models.training.lettering import sign_shares
from models.training.optics import recolour
from models.training.reader import convolution
from models.training.scenes import BACK_WEIGHT, JOKER_WEIGHT, RANK_WEIGHTS, Scene
from vision.quads import Image, Vector, index_corners
from vision.reading.reader_outputs import INDEX_OUTPUTS, SIGN, SUIT
from vision.reading.signs import SIGNS

_NO_SUIT = -100  # the class that torch leaves out of a loss
_BACKS = 0.4  # the share of them that is learned from; they are easy, and common


def index_samples(chance: Chance, scene: Scene) -> list[tuple[Image, int, int]]:
    """Both index corners of each top card, with the card's sign and suit."""
    samples = []
    for card in scene.cards:
        wanted = card.face != BACK_FACE or chance.happens(_BACKS)
        if wanted and card.is_top and card.outside < 0.15:
            spread = chance.choice([0.005, 0.01, 0.018, 0.03])
            cut = jittered(chance, spilled(chance, scene, card), spread)
            corners = recolour(chance, np.vstack(index_corners(scene.picture, cut)))
            suit = card.face // 13 if card.face < JOKER_FACE else _NO_SUIT
            samples += [(corner, card.sign, suit) for corner in np.split(corners, 2)]
    return samples


def _sign_weights() -> Vector:
    """How often each sign is learned from, where a number card is once."""
    ranks = np.full(len(SIGNS), RANK_WEIGHTS[-1])
    ranks[: len(RANK_WEIGHTS) + 2] = [*RANK_WEIGHTS, JOKER_WEIGHT / 4, _BACKS * BACK_WEIGHT]
    return np.asarray(ranks * sign_shares())


class IndexReader(Network):
    """Outputs the logits of the sign and the suit, laid out as the reader's are."""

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
        self.out = nn.Linear(2 * 96, INDEX_OUTPUTS)

    def forward(self, corners: Tensor) -> Tensor:
        features = self.body(standardise(corners))
        pooled = [functional.max_pool2d(features, (7, 5)), functional.avg_pool2d(features, (7, 5))]
        outputs: Tensor = self.out(cat(pooled, dim=1).flatten(1))
        return outputs

    def loss(self, chance: Chance, scenes: list[Scene]) -> Tensor:
        samples = [sample for scene in scenes for sample in index_samples(chance, scene)]
        # A fixed batch size lets the CPU kernels be compiled once.
        samples = (samples * len(scenes))[: len(scenes) * 3 // 2]
        corners, signs, suits = (stacked(part, self) for part in zip(*samples, strict=True))
        with half_precision(corners.device):
            guess = self(corners).float()
        # Some signs are commoner. Allowing for that keeps a hidden corner from voting for them.
        allowed = guess[:, SIGN] + guess.new_tensor(_sign_weights()).log()
        sign = functional.cross_entropy(allowed, signs, label_smoothing=0.003)
        return sign + 0.6 * functional.cross_entropy(guess[:, SUIT], suits, label_smoothing=0.003)
