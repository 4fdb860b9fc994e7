"""The two networks, built by ultralytics from the YAML files beside this one."""

from __future__ import annotations

from pathlib import Path

from torch import Tensor, nn
from ultralytics.nn.tasks import ClassificationModel, DetectionModel, PoseModel

from cardsight.engine.lettering import LETTERS

HERE = Path(__file__).parent
STRIDE = 8
NO_INDEX = len(LETTERS)
# The reader's logits: each letter and "no index"; the four suits; whether the crop is mirrored.
READER_OUTPUTS = (len(LETTERS) + 1, 4, 1)


class ReaderHead(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Flatten(),
            nn.Linear(inputs, 160, bias=False),
            nn.BatchNorm1d(160),
            nn.ReLU(),
            nn.Linear(160, sum(READER_OUTPUTS)),
        )

    def forward(self, features: Tensor) -> Tensor:
        return self.layers(features)


def build_locator() -> nn.Module:
    model = PoseModel(HERE / "locator.yaml", verbose=False)
    head = model.model[-1]
    # The stock head has three towers of two 3 x 3 convolutions each. One shared trunk costs a third of that.
    head.cv2, head.cv3, head.cv4 = (nn.ModuleList([nn.Conv2d(64, n, 1)]) for n in (4, head.nc, head.nk))
    nn.init.constant_(head.cv3[0].bias, -4)
    model.names = dict(enumerate(("index", "face end", "back end")))
    return model


def build_stock_yolo() -> nn.Module:
    """An untrained YOLO11n with a class for each card, which is what other card readers run. For timing only."""
    return DetectionModel("yolo11n.yaml", nc=52, verbose=False)


def build_reader() -> nn.Module:
    model = ClassificationModel(HERE / "reader.yaml", verbose=False)
    stock, head = model.model[-1], ReaderHead(96 * 3 * 4)
    head.i, head.f, head.type = stock.i, stock.f, "ReaderHead"
    model.model[-1] = head
    model.names = dict(enumerate((*LETTERS, "no index", "clubs", "diamonds", "hearts", "spades", "mirrored")))
    return model
