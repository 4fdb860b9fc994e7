"""Trains both networks side by side on one stream of generated scenes.

The loop is our own because ultralytics' trainer has one softmax for a classifier, mirrors glyphs, and uses no
mixed precision on a processor.
"""

from __future__ import annotations

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from tqdm import trange

from cardsight.datasets.paint import Rng, pick
from cardsight.datasets.samples import Sample
from cardsight.models.training.lessons import locator_loss, reader_loss
from cardsight.models.training.networks import build_locator, build_reader
from cardsight.vision.patches import Array

SHIPPED = Path(__file__).with_name("weights.pt")  # what the shipped ONNX files were exported from
_POOL = 6000  # scenes kept in memory; each is used a few times before a new one replaces it
_NEW_PER_STEP = 4
_WINDOWS, _CROPS = 20, 128


@dataclass(frozen=True)
class Schedule:
    """The learning rate runs in a straight line from `first` to `last`, after a short warm-up."""

    steps: int
    first: float = 3e-3
    last: float = 0.0
    seed: int = 0


class _Student:
    """A network with its optimisers: Muon for the hidden weights, since it needs far fewer steps, and AdamW."""

    def __init__(self, model: nn.Module) -> None:
        self.model = model.to(memory_format=torch.channels_last).train()
        weights = [p for p in model.parameters() if p.ndim > 1 and p.shape[0] >= 32 and p.shape[1] > 3]
        # Muon takes matrices only, so it is given flat views of the same memory.
        self._views = {weight: nn.Parameter(self._flat(weight.data)) for weight in weights}
        self._optimisers = (
            torch.optim.Muon(self._views.values(), weight_decay=0.05, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW([p for p in model.parameters() if p not in self._views], weight_decay=0, fused=True),
        )
        self.loss = 0.0

    @staticmethod
    def _flat(weight: Tensor) -> Tensor:
        return weight.movedim(1, -1).view(len(weight), -1)

    def learn(self, loss: Tensor, rate: float) -> None:
        self.model.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(self.model.parameters(), 5)
        for weight, view in self._views.items():
            view.grad = self._flat(weight.grad)
        for optimiser in self._optimisers:
            optimiser.param_groups[0]["lr"] = rate
            optimiser.step()
        self.loss += 0.02 * (loss.item() - self.loss)


def load(checkpoint: Path | None) -> nn.ModuleDict:
    networks = nn.ModuleDict({"locator": build_locator(), "reader": build_reader()})
    if checkpoint:
        networks.load_state_dict(torch.load(checkpoint, weights_only=True))
    return networks


def train(networks: nn.ModuleDict, scenes: Callable[[Rng], Sample], schedule: Schedule, checkpoint: Path) -> None:
    rng = np.random.default_rng(schedule.seed)
    locator, reader = _Student(networks["locator"]), _Student(networks["reader"])
    pool, lures = [scenes(rng) for _ in range(min(300, schedule.steps))], list[Array]()
    # A running average of the weights is what gets saved: it is steadier than the last step's.
    steady = AveragedModel(networks, multi_avg_fn=get_ema_multi_avg_fn(0.97), use_buffers=True)
    has_bfloat16 = torch.cpu._is_avx512_bf16_supported()
    for step in (progress := trange(schedule.steps, mininterval=10)):
        pool = [*pool[-_POOL:], *(scenes(rng) for _ in range(_NEW_PER_STEP))]
        del lures[:-20_000]
        rate = min(1, (step + 1) / 40) * float(np.interp(step, (0, schedule.steps), (schedule.first, schedule.last)))
        with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16):
            locating = locator_loss(locator.model, rng, [pick(rng, pool) for _ in range(_WINDOWS)], lures)
            reading = reader_loss(reader.model, rng, pool, lures, _CROPS)
        locator.learn(locating, rate)
        reader.learn(reading, rate)
        if step % 5 == 0:
            steady.update_parameters(networks)
        progress.set_postfix(locator=locator.loss, reader=reader.loss, refresh=False)
        if step % 100 == 99 or step == schedule.steps - 1:
            torch.save(deepcopy(steady.module).half().state_dict(), draft := checkpoint.with_suffix(".part"))
            draft.replace(checkpoint)
