"""Compiles every kernel into the user's cache: `python -m cardsight.engine.advisor.warmup`."""

from __future__ import annotations

from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from cardsight.engine.solver.cache import kernel_folder


def _marker() -> Path:
    return kernel_folder() / f"complete-{version('numba')}"


def is_compiled() -> bool:
    """Whether the advisor and the solver will answer without compiling first."""
    return _marker().exists()


def warm_up() -> None:
    """Compile every kernel, or load it from the cache. No search counts that time against its own limit afterwards."""
    from cardsight.engine.advisor.race import prepare as prepare_advisor  # `is_compiled` needs no Numba
    from cardsight.engine.solver.solve import prepare as prepare_solver

    prepare_solver()
    prepare_advisor()
    with suppress(OSError):  # with no cache to write to, each process compiles for itself
        _marker().parent.mkdir(parents=True, exist_ok=True)
        _marker().touch()


if __name__ == "__main__":
    warm_up()
