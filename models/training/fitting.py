"""The seeded, resumable training loop that both models share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from models.training.chance import Chance
from models.training.scenes import Scene
from models.training.shards import SceneStore

BATCH = 48
CHECKPOINT_STEPS = 250
WARM_UP_STEPS = 100
_MOMENTUM, _WEIGHT_DECAY = 0.95, 0.05


class Network(nn.Module, ABC):
    """A model that takes BGR bytes, shaped (batch, height, width, 3), and knows its own loss."""

    @abstractmethod
    def loss(self, chance: Chance, scenes: list[Scene]) -> Tensor: ...


@dataclass(frozen=True)
class Schedule:
    steps: int
    rate: float
    seed: int


def standardise(pictures: Tensor) -> Tensor:
    """Remove each picture's mean colour and contrast, so that the lamp matters less."""
    sample = pictures[:, 1::4, 1::4].float()
    mean = sample.mean(dim=(1, 2), keepdim=True)
    share_in_colour = 3 / int(pictures.shape[3])  # an exported model has a fourth, flat channel
    gain = 1 / ((sample - mean).abs().mean(dim=(1, 2, 3), keepdim=True) / share_in_colour + 4)
    # Whole rows at a time: broadcasting over three channels alone is several times slower.
    rows = (pictures.flatten(2).float() - mean[:, 0].repeat(1, 1, pictures.shape[2])) * gain[:, 0]
    return rows.reshape(pictures.shape).permute(0, 3, 1, 2)


def stacked(arrays: Iterable[np.ndarray], like: nn.Module) -> Tensor:
    return torch.from_numpy(np.stack(list(arrays))).to(next(like.parameters()).device)


def half_precision(device: torch.device) -> torch.autocast:
    """bfloat16 where the hardware has it; elsewhere it would be emulated, and slower."""
    gpu = device.type == "cuda"
    native = torch.cuda.is_bf16_supported() if gpu else torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, torch.bfloat16, enabled=native)


class _Muon(torch.optim.Optimizer):
    """Momentum whose update is made orthogonal, which trains these small models much faster.

    PyTorch's own takes no convolutions, and works in bfloat16, which is slow on many processors.
    """

    def __init__(self, weights: list[nn.Parameter]) -> None:
        super().__init__(weights, {"lr": 0.0})

    def step(self, closure: None = None) -> None:  # type: ignore[override]
        rate = self.param_groups[0]["lr"]
        for weight in self.param_groups[0]["params"]:
            if weight.grad is None:
                continue
            gradient = self._flat(weight.grad)
            momentum = self.state[weight].setdefault("momentum_buffer", torch.zeros_like(gradient))
            update = gradient.lerp(momentum.lerp_(gradient, 1 - _MOMENTUM), _MOMENTUM)
            # This scale gives the update the size of AdamW's, so that both can share a rate.
            size = 0.2 * max(update.shape) ** 0.5
            flat = self._flat(weight.detach()).mul_(1 - rate * _WEIGHT_DECAY)
            flat.add_(self._orthogonal(update), alpha=-rate * size)

    @staticmethod
    def _flat(tensor: Tensor) -> Tensor:
        """A view, since the weights are kept with their channels last."""
        return tensor.permute(0, 2, 3, 1).flatten(1) if tensor.ndim == 4 else tensor

    @classmethod
    def _orthogonal(cls, matrix: Tensor) -> Tensor:
        """Five Newton-Schulz steps, which bring every singular value close to one."""
        if matrix.shape[0] > matrix.shape[1]:
            return cls._orthogonal(matrix.T).T
        matrix = matrix / (matrix.norm() + 1e-7)
        for _ in range(5):
            gram = matrix @ matrix.T
            matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
        return matrix


def fit(
    network: Network,
    scenes: SceneStore,
    schedule: Schedule,
    checkpoint: Path,
    report: Callable[[int, float], None],
) -> None:
    """Train up to ``schedule.steps``, carrying on from ``checkpoint`` if it exists."""
    network.to("cuda" if torch.cuda.is_available() else "cpu", memory_format=torch.channels_last)  # type: ignore[call-overload]
    network.train()
    hidden = [p for p in network.parameters() if p.ndim > 1 and min(p.shape[:2]) >= 16]
    rest = [p for p in network.parameters() if all(p is not other for other in hidden)]
    optimisers = [_Muon(hidden), torch.optim.AdamW(rest, weight_decay=0)]
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location="cpu")
        network.load_state_dict(saved["network"])
        for optimiser, state in zip(optimisers, saved["optimisers"], strict=True):
            optimiser.load_state_dict(state)
        done = saved["step"]
    for step in range(done + 1, schedule.steps + 1):
        chance = Chance(f"{schedule.seed}-{step}")
        share = min(step / WARM_UP_STEPS, 1, 1.3 * (1.005 - step / schedule.steps))
        loss = network.loss(chance, [scenes[chance.randrange(len(scenes))] for _ in range(BATCH)])
        network.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(network.parameters(), 10)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = schedule.rate * share
            optimiser.step()
        report(step, loss.item())
        if step % CHECKPOINT_STEPS == 0 or step == schedule.steps:
            states = [optimiser.state_dict() for optimiser in optimisers]
            unfinished = checkpoint.with_suffix(".part")
            torch.save(
                {"network": network.state_dict(), "optimisers": states, "step": step}, unfinished
            )
            unfinished.replace(checkpoint)
