"""What does an algorithm cost on the hardware that you would build? See docs/python.md."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import TYPE_CHECKING

from ._commands import compare, run
from ._process import Error
from ._result import Result
from ._search import search
from ._sweep import sweep

if TYPE_CHECKING:
    from ._recording.recording import Recording

__all__ = ["Error", "Result", "compare", "record", "region", "run", "search", "sweep"]


def _need_torch() -> None:
    if find_spec("torch") is None:
        raise Error("recording needs PyTorch: pip install torch")


def record() -> "Recording":
    """In a `with` statement, notes what PyTorch computes, so that any machine can compute it."""
    _need_torch()
    from ._recording.recording import Recording

    return Recording()


@contextmanager
def region(name: str) -> Iterator[None]:
    """Names a part of a recording, whose cost is then `result[name]`."""
    _need_torch()
    from ._recording.origins import REGIONS

    if not isinstance(name, str) or not name or not name.isprintable():
        raise Error(f"a region's name is one line of text, not {name!r}")
    outer = REGIONS.set((*REGIONS.get(), name))
    try:
        yield
    finally:
        REGIONS.reset(outer)
