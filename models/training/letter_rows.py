"""Teaching a reader the letters beyond J, Q and K, and changing nothing else that it says.

The tracker's models are fitted to one reader's answers, and do worse with a retrained one.
"""

from __future__ import annotations

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from models.training.chance import Chance
from models.training.fitting import BATCH, stacked
from models.training.lettering import sign_shares
from models.training.reader import Reader, reader_sample
from models.training.shards import SceneStore
from vision.reading.reader_outputs import SIGN
from vision.reading.signs import FOREIGN

_PENALTY = 1e-4  # on the square of the rows' weights
_ITERATIONS = 150


def _examples(reader: Reader, scenes: SceneStore) -> tuple[Tensor, Tensor]:
    """What the last layer is given for a card of each scene, and that card's sign."""
    chance, features, signs = Chance("letter rows"), [], []
    for first in range(0, len(scenes), BATCH):
        batch = (scenes[index] for index in range(first, min(first + BATCH, len(scenes))))
        samples = (reader_sample(chance, scene) for scene in batch)
        if named := [each for each in samples if each and not np.isnan(each[1][SIGN]).any()]:
            crops, wanted = (stacked(part, reader) for part in zip(*named, strict=True))
            features.append(reader.features(crops))
            signs.append(wanted[:, SIGN].argmax(dim=1))
    return torch.cat(features), torch.cat(signs)


def fit_letter_rows(reader: Reader, scenes: SceneStore) -> None:
    with torch.no_grad():
        features, signs = _examples(reader.eval(), scenes)
        others = reader.out(features)[:, : FOREIGN.start]
    layer, shares = reader.out, others.new_tensor(sign_shares()).log()
    weight, bias = (
        each[FOREIGN].detach().clone().requires_grad_() for each in (layer.weight, layer.bias)
    )
    optimiser = torch.optim.LBFGS(
        [weight, bias], max_iter=_ITERATIONS, line_search_fn="strong_wolfe"
    )

    def loss() -> Tensor:
        optimiser.zero_grad()
        logits = torch.cat([others, functional.linear(features, weight, bias)], dim=1)
        total = functional.cross_entropy(logits + shares, signs) + _PENALTY * weight.square().sum()
        total.backward()  # type: ignore[no-untyped-call]
        return total

    optimiser.step(loss)  # type: ignore[no-untyped-call]
    with torch.no_grad():
        layer.weight[FOREIGN], layer.bias[FOREIGN] = weight, bias
