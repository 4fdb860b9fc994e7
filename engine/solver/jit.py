"""How kernels are compiled, and the processor instructions that Numba does not offer."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba import extending, types

from cardsight.engine.solver.cache import kernel_folder

Record: TypeAlias = Any  # one element of a structured array; kernels get it by reference
Array: TypeAlias = Any
_F = TypeVar("_F", bound=Callable[..., Any])

# Numba compiles a function again for each narrower integer type, and for each constant, that it is called with.
int64 = cast(Callable[[Any], int], np.int64)

_jit: Any = numba.njit
# Kernels never allocate, so they can do without Numba's reference counting, which costs more than their work.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True, "fastmath": True}


def kernel(function: _F) -> _F:
    """Compile a function that Python calls, and keep it in the user's cache."""
    config: Any = numba.config
    usual, config.CACHE_DIR = config.CACHE_DIR, str(kernel_folder())
    try:
        return cast(_F, _jit(cache=True, nogil=True, **_OPTIONS)(function))
    except RuntimeError:  # no folder can be written, so each process compiles for itself
        return cast(_F, _jit(nogil=True, **_OPTIONS)(function))
    finally:
        config.CACHE_DIR = usual


def inner(function: _F) -> _F:
    """Compile a function that only kernels call. It has no entry for Python, which halves its compile time."""
    return cast(_F, _jit(no_cpython_wrapper=True, **_OPTIONS)(function))


def inlined(function: _F) -> _F:
    """A thin wrapper round a large function, which Numba would otherwise optimise once more for it."""
    return cast(_F, _jit(inline="always", **_OPTIONS)(function))


def intrinsic(function: Callable[..., Any]) -> Callable[..., int]:
    """A function given as LLVM code."""
    return cast(Callable[..., int], cast(Any, extending).intrinsic(function))


@intrinsic
def lowest(_typing: Any, _mask: Any) -> Any:
    """The index of the lowest set bit; 64 if there is none."""

    def code(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], context.get_constant(types.boolean, False))

    return types.int64(types.int64), code


@intrinsic
def count(_typing: Any, _mask: Any) -> Any:
    """The number of set bits."""
    return types.int64(types.int64), lambda _context, builder, _signature, args: builder.ctpop(args[0])


@inner
def scramble(seed: int) -> int:
    """The next of a sequence of random numbers (Knuth's MMIX generator). Use its high bits."""
    return seed * 6364136223846793005 + 1442695040888963407


@inner
def any_bit(mask: int, seed: int) -> int:
    """The index of one set bit, each as likely as the others."""
    for _ in range(((seed >> 40) & 0xFFFFFF) * count(mask) >> 24):
        mask &= mask - 1
    return lowest(mask)
