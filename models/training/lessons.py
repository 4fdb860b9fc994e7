"""One batch and its loss, for each network."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from cardsight.datasets.paint import Rng, pick
from cardsight.datasets.samples import Sample
from cardsight.datasets.scene import Label, Mark
from cardsight.engine.lettering import LETTERS
from cardsight.models.training.networks import NO_INDEX, READER_OUTPUTS, STRIDE
from cardsight.vision.patches import Array, brightened, gauge_of, index_crop, reader_input
from cardsight.vision.reader import MIRRORED_SHARE

WINDOW = 192
_CELLS = np.stack(np.meshgrid(*[np.arange(0, WINDOW, STRIDE)] * 2), -1).reshape(-1, 2).astype(np.float32)
_IGNORED = -100


def _window(rng: Rng, sample: Sample) -> Sample:
    """A random part of a scene, turned and mirrored. The locator may see mirrored glyphs, since it reads none."""
    picture = brightened(sample.picture) if rng.random() < 0.75 else sample.picture
    points = np.array([label.points for label in sample.labels]).reshape(-1, 5, 2)
    if rng.random() < 0.75:  # in play it is mostly shown pictures that were scaled to suit it
        side = max(WINDOW, round(len(picture) * rng.uniform(8.5, 13) / gauge_of(sample.spacing, sample.height)))
        points = (points + 0.5) * side / len(picture) - 0.5
        picture = cv2.resize(picture, (side, side), interpolation=pick(rng, (cv2.INTER_CUBIC, cv2.INTER_LINEAR)))
    left, top = rng.integers(len(picture) - WINDOW + 1, size=2)
    picture = picture[top : top + WINDOW, left : left + WINDOW]
    points = points - (left, top)
    mirror = False
    for axis in (0, 1):
        if rng.random() < 0.5:
            picture, mirror = np.flip(picture, 1 - axis), not mirror
            points[..., axis] = WINDOW - 1 - points[..., axis]
    if mirror != (rng.random() < 0.2):
        picture, points, mirror = picture.transpose(1, 0, 2), points[..., ::-1], not mirror
    if mirror:
        points = points[:, [0, 1, 3, 2, 4]]
    inside = (np.abs(points[:, 0] - WINDOW / 2) < WINDOW / 2 - 3).all(1)
    labels = [
        replace(label, points=where, clear=label.clear and bool(shows))
        for label, where, shows in zip(sample.labels, points, inside, strict=True)
    ]
    return replace(sample, picture=np.ascontiguousarray(picture), labels=labels)


def _targets(labels: list[Label]) -> tuple[Array, Array, Array]:
    """For each cell: each class's truth (-1 where either answer will do), its mark's points, and their weights."""
    truth, weights = np.zeros((len(_CELLS), 3), np.float32), np.zeros((len(_CELLS), 5), np.float32)
    if not labels:
        return truth, np.full((len(_CELLS), 5, 2), -99, np.float32), weights
    points = np.array([label.points for label in labels], np.float32)
    marks, clear = np.array([label.mark for label in labels]), np.array([label.clear for label in labels])
    distance = np.linalg.norm(_CELLS[:, None] - points[:, 0], axis=2)
    cells, near = np.nonzero(distance < np.where(clear, 8, 9))
    truth[cells, marks[near]] = -1
    nearest = (distance + 100 * ~clear).argmin(1)
    gap = (distance + 100 * ~clear).min(1)
    truth[gap < 6.5, marks[nearest[gap < 6.5]]] = 1
    # A cell midway between two edges of a fan could only point at neither, and so invent a third.
    backs = np.sort(np.where(clear & (marks == Mark.BACK_END), distance, 99), axis=1)[:, :2]
    if len(labels) > 1:
        apart = np.linalg.norm(points[nearest, 0] - points[(distance + 100 * ~clear).argsort(1)[:, 1], 0], axis=1)
        truth[(backs[:, 0] < 9) & (backs[:, 1] - backs[:, 0] < 1.5) & (apart > 8), Mark.BACK_END] = 0
    spacing = np.linalg.norm(points[:, 1] - points[:, 0], axis=1)
    size = np.linalg.norm(points[:, 4] - points[:, 2], axis=1)
    fine = np.where(marks == Mark.INDEX, 2.0, 1.1) / np.maximum(spacing, 6)
    each = np.stack([fine, fine, 1.2 / size, 1.2 / size, 1.6 / size], 1)
    weights[gap < 10] = each[nearest[gap < 10]]
    return truth, points[nearest], weights


def locator_loss(model: nn.Module, rng: Rng, samples: list[Sample], lures: list[Array]) -> Tensor:
    """Crops of whatever it wrongly takes for an index are added to `lures`, for the reader to learn to refuse."""
    windows = [_window(rng, sample) for sample in samples]
    pictures = torch.from_numpy(np.stack([window.picture for window in windows])).permute(0, 3, 1, 2) / 255
    truth, points, weights = (
        torch.from_numpy(np.stack(part)) for part in zip(*(_targets(w.labels) for w in windows), strict=True)
    )
    raw = {name: value.float().transpose(1, 2) for name, value in model(pictures).items() if name != "feats"}
    cells = torch.from_numpy(_CELLS)[:, None]
    found = raw["kpts"].unflatten(2, (5, 2)) * 2 * STRIDE + cells
    chance = raw["scores"].detach().sigmoid()
    doubt = functional.binary_cross_entropy_with_logits(raw["scores"], truth.clamp(min=0), reduction="none")
    focus = (truth >= 0) * (0.25 + (truth - chance).abs()) * torch.tensor([1.5, 1.0, 1.5])
    # A mark's box is the square round its first point that reaches its second.
    reach = (points[:, :, 1] - points[:, :, 0]).norm(dim=2, keepdim=True)
    offset = points[:, :, 0] - cells[:, 0] - STRIDE / 2
    box_error = (raw["boxes"] * STRIDE - torch.cat([reach - offset, reach + offset], 2)).abs().mean(2)
    # Windows are crowded with cards and real pictures are mostly table, so a false alarm far from any card counts more.
    focus = focus * (1 + 2 * (points[:, :, :1] - cells).norm(dim=3).gt(30) * (truth == 0))
    loss = (doubt * focus).sum() + 0.8 * ((found - points).abs().sum(3) * weights).sum()
    loss += 0.05 * (box_error * weights[..., 0]).sum()

    wrong = (chance[..., 0] * (truth[..., 0] == 0)).max(1)
    for window, strength, cell, where in zip(windows, wrong.values, wrong.indices, found.detach(), strict=True):
        rank, suit = where[cell, :2].numpy()
        if strength > 0.1 and np.hypot(*(suit - rank)) > 4 and _far_from_indices(window, rank):
            lures.append(index_crop(window.picture, rank, suit))
    return loss / (40 * len(samples))


def _far_from_indices(sample: Sample, point: Array) -> bool:
    return all(
        np.hypot(*(label.points[0] - point)) > 0.7 * np.hypot(*(label.points[1] - label.points[0]))
        for label in sample.labels
        if label.mark == Mark.INDEX
    )


def _example(rng: Rng, sample: Sample) -> tuple[Array, tuple[int, int, int]] | None:
    """A crop as the locator might place it, with its letter, its suit and whether it is mirrored."""
    indices = [label for label in sample.labels if label.card and label.clear]
    if not indices:
        return None
    label = pick(rng, indices)
    assert label.card
    rank, suit = label.points[:2]
    spacing = np.hypot(*(suit - rank))
    if rng.random() < 0.06:
        elsewhere = rank + rng.normal(0, 1.5 * spacing, 2)
        rank, suit = pick(rng, ((suit, rank), (suit, 2 * suit - rank), (elsewhere, elsewhere + suit - rank)))
        if not _far_from_indices(sample, rank):
            return None
        return index_crop(sample.picture, rank, suit), (NO_INDEX, _IGNORED, _IGNORED)
    slip = (0.3 + 0.04 * spacing) * pick(rng, (0.6, 1, 1, 1.8))
    rank, suit = rank + rng.normal(0, slip, 2), suit + rng.normal(0, 1.2 * slip, 2)
    if rng.random() < MIRRORED_SHARE:
        return index_crop(sample.picture, rank, suit, mirrored=True), (_IGNORED, label.card.suit, 1)
    return index_crop(sample.picture, rank, suit), (LETTERS.index(label.letter), label.card.suit, 0)


def reader_loss(model: nn.Module, rng: Rng, samples: list[Sample], lures: list[Array], count: int) -> Tensor:
    examples = [(pick(rng, lures), (NO_INDEX, _IGNORED, _IGNORED)) for _ in range(min(len(lures), count // 24))]
    while len(examples) < count:
        if example := _example(rng, pick(rng, samples)):
            examples.append(example)
    crops = torch.from_numpy(reader_input([crop for crop, _ in examples])).contiguous(memory_format=torch.channels_last)
    letter, suit, mirrored = torch.tensor([answer for _, answer in examples]).T
    letters, suits, mirror = model(crops).float().split(READER_OUTPUTS, 1)
    known = mirrored >= 0
    return (
        functional.cross_entropy(letters, letter)
        + functional.cross_entropy(suits, suit)
        + 0.3 * functional.binary_cross_entropy_with_logits(mirror[known, 0], mirrored[known].float())
    )
