"""Turns a network's body to 8-bit integers, which about halves its time. Its output layers stay as floats."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

import onnx
from onnxruntime.quantization import QuantType, quantize_static

from cardsight.vision.patches import Array


class _Examples:
    def __init__(self, batches: Iterable[Array]) -> None:
        self._batches = ({"images": batch} for batch in batches)

    def get_next(self) -> dict[str, Array] | None:
        return next(self._batches, None)


def quantise(path: Path, batches: Iterable[Array]) -> None:
    """The `batches` show the range of each layer's values."""
    graph = onnx.load(path)
    head = graph.graph.node[-1].name.split("/")[1]
    quantize_static(
        graph,
        path,
        _Examples(batches),
        per_channel=True,
        reduce_range=True,  # processors without VNNI overflow on weights of the full 8 bits
        activation_type=QuantType.QUInt8,
        nodes_to_exclude=[node.name for node in graph.graph.node if f"/{head}/" in node.name],
    )
