"""Sparse matrices, as their coordinates and values."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from ..program import RefusalError
from .table import Decomposition


def sparse_product(matrix: Tensor, x: Tensor) -> Tensor:
    rows, columns = matrix._indices()
    terms = matrix._values().view(-1, *[1] * (x.ndim - 1)) * x[columns]
    return x.new_zeros(len(matrix), *x.shape[1:]).index_add(0, rows, terms)


def with_values(matrix: Tensor, values: Tensor) -> Tensor:
    return torch.sparse_coo_tensor(matrix._indices(), values, matrix.shape, check_invariants=False)


def sparse_decomposition(name: str, args: Sequence[Any]) -> Decomposition:
    found: dict[str, Decomposition] = {
        "mv": sparse_product,
        "mm": sparse_product,
        "addmm": lambda y, m, x, beta=1, alpha=1: beta * y + alpha * sparse_product(m, x),
        "_to_dense": lambda m, *types: (
            m._values().new_zeros(m.shape).index_put(tuple(m._indices()), m._values(), True)
        ),
        "_to_copy": lambda m, dtype=None, **others: with_values(m, m._values().to(dtype)),
        "clone": lambda m, **others: with_values(m, m._values()),
        "mul": lambda m, factor: with_values(m, m._values() * factor),
        "div": lambda m, divisor: with_values(m, m._values() / divisor),
    }
    matrix, *others = args[1:] if name == "addmm" else args
    scales = name not in ("mul", "div") or torch.as_tensor(others[0]).ndim == 0
    if (
        name not in found
        or not matrix.is_sparse
        or not scales
        or any(getattr(other, "is_sparse", False) for other in others)
    ):
        raise RefusalError(
            "a sparse matrix can only be scaled, made dense, or multiply a dense one"
        )
    return found[name]
