"""Our own decompositions, by the names of their operations."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

aten = torch.ops.aten
Decomposition = Callable[..., Any]
DECOMPOSITIONS: dict[str, Decomposition] = {}


def decomposes(function: Decomposition) -> Decomposition:
    DECOMPOSITIONS[function.__name__.removesuffix("_")] = function
    return function


def along(length: int, axis: int, rank: int) -> Tensor:
    """The places along one axis, to be broadcast along the others."""
    return torch.arange(length).view([length if n == axis else 1 for n in range(rank)])
