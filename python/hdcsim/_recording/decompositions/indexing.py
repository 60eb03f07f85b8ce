"""Gathers, scatters, and shapes that depend on data."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from ..program import RefusalError
from .table import along, aten, decomposes

# Shapes that depend on data. Each reads a count, which makes a guard.


@decomposes
def nonzero(x: Tensor) -> Tensor:
    return torch.nonzero_static(x, size=int((x != 0).sum()), fill_value=0)


@decomposes
def masked_select(x: Tensor, mask: Tensor) -> Tensor:
    x, mask = torch.broadcast_tensors(torch.atleast_1d(x), mask)
    return x[mask]


@decomposes
def masked_scatter(x: Tensor, mask: Tensor, source: Tensor) -> Tensor:
    taken = (mask.expand_as(x).flatten().cumsum(0) - 1).clamp(min=0)
    return torch.where(mask, source.flatten()[taken].view(x.shape), x)


@decomposes
def bincount(x: Tensor, weights: Tensor | None = None, minlength: int = 0) -> Tensor:
    length = int((x.amax() + 1).clamp(min=minlength)) if x.numel() > 0 else minlength
    terms = torch.ones_like(x, dtype=torch.long) if weights is None else weights
    return terms.new_zeros(length).index_add(0, x.long(), terms)


@decomposes
def repeat_interleave(counts: Tensor, output_size: int | None = None) -> Tensor:
    total = int(counts.sum()) if output_size is None else output_size
    return torch.searchsorted(counts.cumsum(0), torch.arange(total), right=True)


@decomposes
def unique_dim(x: Tensor, dim: int, *wanted: bool) -> tuple[Tensor, Tensor, Tensor]:
    rows = x.movedim(dim, 0).reshape(x.shape[dim], -1)
    order = torch.arange(len(rows))
    for column in reversed(rows.unbind(1)):
        order = order[column[order].sort(stable=True).indices]
    rows = rows[order]
    is_first = (rows != rows.roll(1, 0)).any(1) | (torch.arange(len(rows)) == 0)
    first = order[is_first]
    inverse = torch.zeros_like(order).index_put((order,), is_first.cumsum(0) - 1)
    counts = torch.zeros_like(first).index_add(0, inverse, torch.ones_like(order))
    return x.index_select(dim, first), inverse, counts


@decomposes
def _unique2(x: Tensor, *wanted: bool) -> Any:
    return unique_dim(x.flatten(), 0)


# Gathers and scatters, which all become `index` and `index_put` with neighbouring integer indices.


def integer_indices(indices: Sequence[Tensor | None]) -> list[Tensor | None]:
    masks = torch.bool, torch.uint8
    parts = [i.nonzero().unbind(1) if i is not None and i.dtype in masks else [i] for i in indices]
    return [index for part in parts for index in part]


def side_by_side(x: Tensor, indices: Sequence[Tensor | None]) -> list[int] | None:
    """The order of axes that brings the indexed ones together, if they are apart."""
    taken = [axis for axis, index in enumerate(indices) if index is not None]
    if taken[-1] - taken[0] < len(taken):
        return None
    return taken + [axis for axis in range(x.ndim) if axis not in taken]


def has_mask(indices: Sequence[Tensor | None]) -> bool:
    return any(index is not None and index.dtype in (torch.bool, torch.uint8) for index in indices)


@decomposes
def index(x: Tensor, indices: Sequence[Tensor | None]) -> Any:
    if has_mask(indices):
        return aten.index(x, integer_indices(indices))
    if order := side_by_side(x, indices):
        return aten.index(x.permute(order), [index for index in indices if index is not None])
    return NotImplemented


@decomposes
def index_put(x: Tensor, indices: Sequence[Any], values: Tensor, accumulate: bool = False) -> Any:
    if has_mask(indices):
        *before, mask = indices
        if values.numel() == 1 and not accumulate and all(index is None for index in before):
            mask = mask.bool()[(..., *[None] * (x.ndim - len(before) - mask.ndim))]
            return torch.where(mask, values.reshape([]), x)
        return aten.index_put(x, integer_indices(indices), values, accumulate)
    if order := side_by_side(x, indices):
        given = [index for index in indices if index is not None]
        changed = aten.index_put(x.permute(order), given, values, accumulate)
        return changed.permute([order.index(axis) for axis in range(x.ndim)])
    if values.ndim > 0 and values.shape[0] == 1:  # it may have more axes than its place
        sizes = list(itertools.dropwhile(lambda size: size == 1, values.shape))
        return aten.index_put(x, indices, values.view(sizes), accumulate)
    return NotImplemented


@decomposes
def _index_put_impl(
    x: Tensor, indices: Any, values: Tensor, accumulate: bool = False, unsafe: bool = False
) -> Any:
    return aten.index_put(x, indices, values, accumulate)


def grid(index: Tensor, dim: int) -> tuple[Tensor, ...]:
    index = torch.atleast_1d(index)
    axes = enumerate(index.shape)
    return tuple(index if n == dim % index.ndim else along(size, n, index.ndim) for n, size in axes)


@decomposes
def gather(x: Tensor, dim: int, index: Tensor, sparse_grad: bool = False) -> Any:
    return torch.atleast_1d(x)[grid(index, dim)]


@decomposes
def scatter(x: Tensor, dim: int, index: Tensor, source: Any, reduce: str | None = None) -> Tensor:
    if reduce not in (None, "add"):
        raise RefusalError(f"there is no rule for a scatter with reduce={reduce!r}")
    if isinstance(source, Tensor):
        source = source[tuple(slice(size) for size in index.shape)]
    else:
        source = x.new_full([], source)
    return torch.atleast_1d(x).index_put(grid(index, dim), source, reduce == "add")


@decomposes
def scatter_add(x: Tensor, dim: int, index: Tensor, source: Tensor) -> Any:
    return scatter(x, dim, index, source, "add")


@decomposes
def stack(parts: Sequence[Tensor], dim: int = 0) -> Any:
    """Rows of one tensor, as a data loader batches them, take one gather and not a copy each."""
    first = parts[0]

    def is_like(other: Tensor) -> bool:
        alike = (other.dtype, other.stride()) == (first.dtype, first.stride())
        return alike and other.untyped_storage() is first.untyped_storage()

    if not all(map(is_like, parts)):
        return NotImplemented
    offsets = [int(part.storage_offset()) for part in parts]
    step = math.gcd(*(offset - offsets[0] for offset in offsets)) or 1
    start = min(offsets)
    rows = [(offset - start) // step for offset in offsets]
    table = first.as_strided([max(rows) + 1, *first.shape], [step, *first.stride()], start)
    if rows == list(range(len(rows))):
        return table.movedim(0, dim)
    return table.index_select(0, torch.tensor(rows)).movedim(0, dim)


@decomposes
def slice_scatter(
    x: Tensor, part: Tensor, dim: int = 0, start: Any = None, end: Any = None, step: int = 1
) -> Tensor:
    x = x.clone()
    aten.slice(x, dim, start, end, step).copy_(part)
    return x


@decomposes
def select_scatter(x: Tensor, part: Tensor, dim: int, index: int) -> Tensor:
    x = x.clone()
    x.select(dim, index).copy_(part)
    return x
