"""The reader: names a straightened card, says how far to trust the cut, and corrects it."""

from __future__ import annotations

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from models.training.art import JOKER_FACE
from models.training.chance import Chance
from models.training.cuts import jittered, miscut, spilled
from models.training.fitting import Network, half_precision, stacked, standardise
from models.training.lettering import sign_shares
from models.training.optics import recolour
from models.training.scenes import LaidCard, Scene
from vision.quads import (
    READER_CORNERS,
    READER_SIZE,
    Image,
    Vector,
    project,
    straighten,
)
from vision.reading.reader_outputs import (
    CORNER_GAIN,
    CORNERS,
    FLAGS,
    GRIP,
    GRIP_GAIN,
    HANDLED,
    MIRRORED,
    OUTPUTS,
    PLACES,
    SIDEWAYS,
    SIGN,
    SUIT,
    WHOLE,
)

MIRRORED_SHARE = 0.25  # enough to read a mirrored card, and to notice that it is mirrored


def _choose(chance: Chance, scene: Scene) -> LaidCard | None:
    tops = [card for card in scene.cards if card.is_top]
    weights = [(1 - card.outside) ** 4 * (0.5 if card.face > JOKER_FACE else 1) for card in tops]
    return chance.choices(tops, weights)[0] if tops else None


def reader_sample(chance: Chance, scene: Scene) -> tuple[Image, Vector] | None:
    """A crop and the outputs wanted for it, with NaN for those that do not apply."""
    wanted = np.full(OUTPUTS, np.nan, np.float32)
    card = _choose(chance, scene)
    mirrored = chance.happens(MIRRORED_SHARE)
    wrong = miscut(chance, scene) if card is None or chance.happens(0.11) else None
    if wrong is not None:
        wanted[WHOLE] = 0
        return recolour(chance, straighten(scene.picture, wrong)[0]), wanted
    if card is None:
        return None
    sideways = chance.happens(0.04)
    order = np.roll(np.arange(4), chance.choice([0, 2]) + sideways)
    order = order[[1, 0, 3, 2]] if mirrored else order
    true, outline = card.quad[order], spilled(chance, scene, card)[order]
    cut = jittered(chance, outline, chance.choice([0.006, 0.012, 0.02, 0.04]))
    crop, back = straighten(scene.picture, cut)
    corners = project(np.linalg.inv(back), true)
    wanted[CORNERS] = ((corners - READER_CORNERS) / READER_SIZE * CORNER_GAIN).ravel()
    wanted[WHOLE], wanted[HANDLED] = 1, card.handled
    wanted[SIDEWAYS] = sideways
    if card.handled > 0.03:
        wanted[GRIP] = (
            project(np.linalg.inv(back), card.grip[None])[0] / READER_SIZE - 0.5
        ) * GRIP_GAIN
    if not sideways:
        wanted[SIGN] = np.arange(SIGN.stop) == card.sign
        if card.face < JOKER_FACE:
            wanted[SUIT], wanted[MIRRORED] = np.arange(4) == card.face // 13, mirrored
    if chance.happens(0.15):
        crop = cv2.GaussianBlur(crop, (0, 0), chance.uniform(0.4, 1))
    return recolour(chance, crop), wanted


def convolution(before: int, after: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    layer = nn.Conv2d(before, after, kernel, stride, kernel // 2, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(after), nn.ReLU(inplace=True))


class Reader(Network):
    """Outputs one row a crop, laid out as in :mod:`vision.reading.reader_outputs`."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            convolution(3, 16, 2),
            convolution(16, 32, 2),
            convolution(32, 48),
            convolution(48, 80, 2),
            convolution(80, 80),
            convolution(80, 128, 2),
            convolution(128, 128),
        )
        # The layout of pips and edges depends on position; an index may be in any corner.
        self.layout = convolution(128, 24, kernel=1)
        self.anywhere = convolution(128, 192, kernel=1)
        self.head = nn.Sequential(
            nn.Linear(24 * 48 + 192, 224, bias=False), nn.BatchNorm1d(224), nn.ReLU()
        )
        self.out = nn.Linear(224, OUTPUTS)

    def features(self, crops: Tensor) -> Tensor:
        """What the last layer is given."""
        features = self.body(standardise(crops))
        pooled = functional.max_pool2d(self.anywhere(features), (8, 6))
        parts = [self.layout(features).flatten(1), pooled.flatten(1)]
        summary: Tensor = self.head(torch.cat(parts, dim=1))
        return summary

    def forward(self, crops: Tensor) -> Tensor:
        outputs: Tensor = self.out(self.features(crops))
        return outputs

    def loss(self, chance: Chance, scenes: list[Scene]) -> Tensor:
        samples = [sample for scene in scenes if (sample := reader_sample(chance, scene))]
        # A fixed batch size lets the CPU kernels be compiled once.
        samples = (samples * len(scenes))[: len(scenes)]
        crops, wanted = (stacked(part, self) for part in zip(*samples, strict=True))
        with half_precision(crops.device):
            guess = self(crops).float()
        known, wanted = ~wanted.isnan(), wanted.nan_to_num()
        total = guess.new_zeros(())
        # Allowing for how common each letter is leaves that to be judged at the table.
        signs = guess[:, SIGN] + guess.new_tensor(sign_shares()).log()
        for part, logits, weight in ((SIGN, signs, 1.0), (SUIT, guess[:, SUIT], 0.7)):
            smoothed = (wanted[:, part] * 0.998 + 0.002 / (part.stop - part.start)) * known[:, part]
            total = total - weight * (smoothed * logits.log_softmax(dim=1)).sum()
        flags = functional.binary_cross_entropy_with_logits(guess, wanted, reduction="none")
        total = total + 0.6 * (flags * known)[:, FLAGS].sum()
        total = total + 0.25 * ((guess - wanted).abs() * known)[:, PLACES].sum()
        mean: Tensor = total / len(samples)
        return mean
