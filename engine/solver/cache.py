"""Where compiled kernels are kept. Imports no Numba."""

from __future__ import annotations

import hashlib
import sys
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

_ENGINE = Path(__file__).parent.parent


@cache
def kernel_folder() -> Path:
    """A folder named after every kernel's source, since Numba does not notice a changed callee in another file."""
    digest = hashlib.sha256(f"{sys.version} {_ENGINE}".encode())
    for path in sorted([*_ENGINE.glob("solver/*.py"), *_ENGINE.glob("advisor/*.py")]):
        source = path.read_bytes()
        if b"\n@kernel" in source or b"\n@inner" in source or b"\n@intrinsic" in source:
            digest.update(source)
    return user_cache_path("cardsight", appauthor=False) / "kernels" / digest.hexdigest()[:16]
