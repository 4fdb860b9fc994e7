"""Self-play improves a network from nothing, and what it saves can be loaded."""

import re

import numpy as np

from cardsight.engine.advisor import network
from cardsight.models.training.advisor import train


def test_self_play_learns(tmp_path, capsys):
    train("draw3-limited", 2400, tmp_path / "net.npz", None, 0.02, 1)
    home = [float(figure) for figure in re.findall(r"([\d.]+) cards home", capsys.readouterr().out)]
    assert np.mean(home[-10:]) > home[0] + 1
    weights = network.load(tmp_path / "net.npz")
    assert weights.shape == network.shipped("draw3-limited").shape and np.isfinite(weights).all()
