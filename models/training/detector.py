"""The YOLO detector: finds the cards that no other card covers, and their corners."""

from __future__ import annotations

from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from ultralytics.nn.modules import Conv
from ultralytics.nn.tasks import PoseModel
from ultralytics.utils.loss import v8DetectionLoss

from models.training.art import BACK_FACE
from models.training.chance import Chance
from models.training.drawing import rotation
from models.training.fitting import Network, half_precision, stacked, standardise
from models.training.optics import recolour
from models.training.scenes import SCENE_SIDE, Scene
from vision.quads import DETECTOR_SIDE, DETECTOR_STRIDE, SHAPE_TERMS, Image, Quad, encode_shape

# Centre, size, edge direction, stretch, taper, long axis.
_TERM_WEIGHTS = [1.0, 1.0, 1.5, 0.0, 0.7, 0.7, 1.5, 1.5, 1.0, 1.0, 0.3, 0.3]


def detector_sample(chance: Chance, scene: Scene) -> tuple[Image, list[tuple[bool, Quad]]]:
    """A randomly turned and scaled view, and whether each top card is face down, with its quad."""
    side = chance.randint(DETECTOR_SIDE - 24, DETECTOR_SIDE + 24)
    small = cv2.resize(scene.picture, (SCENE_SIDE // 2,) * 2, interpolation=cv2.INTER_AREA)
    linear = (
        rotation(chance.randrange(4) * np.pi / 2 + chance.gauss(0, 0.06)) * side / small.shape[0]
    )
    linear = linear * [chance.choice([1, -1]), 1]
    shift = DETECTOR_SIDE / 2 + chance.offset(9) - linear @ np.full(2, small.shape[0] / 2)
    fill = chance.choice([cv2.mean(small)[:3], chance.colour().tolist()])
    size = (DETECTOR_SIDE, DETECTOR_SIDE)
    picture = cv2.warpAffine(small, np.c_[linear, shift], size, borderValue=fill)
    cards = []
    for card in scene.cards:
        quad = (card.quad - 0.5) / 2 @ linear.T + shift
        quad = quad if np.linalg.det(linear) > 0 else quad[[1, 0, 3, 2]]
        if (
            card.is_top
            and np.abs(quad.mean(axis=0) - DETECTOR_SIDE / 2).max() < DETECTOR_SIDE / 2 - 3
        ):
            cards.append((card.face == BACK_FACE, quad))
    return recolour(chance, picture), cards


class Detector(Network):
    """Outputs a map at stride 16: two class logits, then each anchor's shape terms."""

    def __init__(self) -> None:
        super().__init__()
        self.yolo = PoseModel(str(Path(__file__).with_suffix(".yaml")), verbose=False)
        self.yolo.args = SimpleNamespace(box=1.5, cls=2.0, dfl=0.5)
        head = self.yolo.model[-1]
        # The stock branches give most of their width to classes; here the corners need it.
        head.cv2[0] = nn.Sequential(Conv(96, 16, 1), nn.Conv2d(16, 4, 1))
        head.cv3[0] = nn.Sequential(Conv(96, 32, 3), nn.Conv2d(32, 2, 1))
        head.cv4[0] = nn.Sequential(Conv(96, 64, 3), Conv(64, 64, 1), nn.Conv2d(64, SHAPE_TERMS, 1))
        head.bias_init()
        nn.init.constant_(head.cv3[0][-1].bias, -4)

    def forward(self, pictures: Tensor) -> Tensor:
        features, saved = standardise(pictures), list[Tensor]()
        for layer in self.yolo.model[:-1]:
            features = layer(features if layer.f == -1 else [saved[source] for source in layer.f])
            saved.append(features)
        head = self.yolo.model[-1]
        return torch.cat([head.cv3[0](features), head.cv4[0](features)], dim=1)

    def loss(self, chance: Chance, scenes: list[Scene]) -> Tensor:
        samples = [detector_sample(chance, scene) for scene in scenes]
        pictures = stacked((picture for picture, _ in samples), self)
        most = max(1, *(len(cards) for _, cards in samples))
        shapes, rows = np.zeros((len(samples), most, SHAPE_TERMS), np.float32), []
        for index, (_, cards) in enumerate(samples):
            for number, (face_down, quad) in enumerate(cards):
                shapes[index, number] = encode_shape(quad / DETECTOR_STRIDE)
                low, high = quad.min(axis=0) / DETECTOR_SIDE, quad.max(axis=0) / DETECTOR_SIDE
                rows.append([index, face_down, *(low + high) / 2, *high - low])
        table = torch.tensor(rows, dtype=torch.float32).reshape(-1, 6)
        boxes = {"batch_idx": table[:, 0], "cls": table[:, 1], "bboxes": table[:, 2:]}
        with half_precision(pictures.device):
            raw = self.yolo.predict(standardise(pictures))
        guess = {key: value if key == "feats" else value.float() for key, value in raw.items()}
        guess["feats"] = [feature.float() for feature in raw["feats"]]
        criterion = v8DetectionLoss(self.yolo, tal_topk=5)
        assigned, box_loss, _ = criterion.get_assigned_targets_and_loss(guess, boxes)
        chosen, card_of, _, anchors, _ = assigned
        picture_at, anchor_at = chosen.nonzero(as_tuple=True)
        wanted = stacked(shapes, self)[picture_at, card_of[chosen]]
        wanted[:, :2] -= anchors[anchor_at]
        error = (guess["kpts"].permute(0, 2, 1)[chosen] - wanted).abs()
        shape_loss = (error * error.new_tensor(_TERM_WEIGHTS)).sum() / max(len(error), 1)
        total: Tensor = box_loss.sum() + 1.5 * shape_loss
        return total
