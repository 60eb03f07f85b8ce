"""Where a view's elements are in a storage. Every view of PyTorch's is no more than this."""

import math
from functools import cache
from typing import NamedTuple

import torch
from torch import Tensor


class Layout(NamedTuple):
    sizes: tuple[int, ...]
    strides: tuple[int, ...]  # 0 along an axis with one element, so that equal views are equal
    offset: int = 0

    @staticmethod
    def of(tensor: Tensor) -> "Layout":
        steps = zip(tensor.shape, tensor.stride(), strict=True)
        strides = tuple(stride if size > 1 else 0 for size, stride in steps)
        return Layout(tuple(tensor.shape), strides, int(tensor.storage_offset()))

    @staticmethod
    @cache
    def row_major(sizes: tuple[int, ...]) -> "Layout":
        strides = (math.prod(sizes[n + 1 :]) if size > 1 else 0 for n, size in enumerate(sizes))
        return Layout(sizes, tuple(strides))

    @property
    def length(self) -> int:
        return math.prod(self.sizes)

    @property
    def end(self) -> int:
        """The position after its last element."""
        return (
            self.offset
            + 1
            + sum((n - 1) * s for n, s in zip(self.sizes, self.strides, strict=True))
        )

    def is_contiguous(self) -> bool:
        return self.strides == Layout.row_major(self.sizes).strides

    def order(self) -> list[int]:
        """Its axes as they lie in the storage, the outermost first."""
        spread = [axis for axis, size in enumerate(self.sizes) if size > 1]
        outermost = iter(sorted(spread, key=lambda axis: -self.strides[axis]))
        return [next(outermost) if size > 1 else axis for axis, size in enumerate(self.sizes)]

    def permuted(self, order: list[int]) -> "Layout":
        sizes, strides = (tuple(part[axis] for axis in order) for part in self[:2])
        return Layout(sizes, strides, self.offset)

    def fills(self, length: int) -> bool:
        """Whether it has each element of a storage of that length once."""
        return self.length == length and self.permuted(self.order()).is_contiguous()

    def view(self, values: Tensor) -> Tensor:
        """Of a tensor whose row-major elements stand for the storage."""
        values = values.contiguous()
        return values.as_strided(self.sizes, self.strides, values.storage_offset() + self.offset)

    def within(self, base: "Layout") -> "Layout | None":
        """The same elements as a view of a row-major copy of `base`, if there is such a view."""
        if base.is_contiguous():
            inside = base.offset <= self.offset and self.end <= base.end
            return self._replace(offset=self.offset - base.offset) if inside else None
        places = self._places_in(base)
        corner = places[(0,) * places.ndim].item()
        steps = (
            places.select(n, min(size - 1, 1)).flatten()[0] for n, size in enumerate(self.sizes)
        )
        found = Layout(self.sizes, tuple(int(step - corner) for step in steps), int(corner))
        fits = min((found.offset, *found.strides)) >= 0 and found.end <= base.length
        return found if fits and found.view(torch.arange(base.length)).equal(places) else None

    def overlaps(self, other: "Layout") -> bool:
        apart = self.end <= other.offset or other.end <= self.offset
        return not apart and bool((self._places_in(other) >= 0).any())

    def _places_in(self, base: "Layout") -> Tensor:
        """For each element, its row-major position in `base`, or -1."""
        length = max(self.end, base.end)
        places = torch.full([length], -1)
        places[base.view(torch.arange(length)).flatten()] = torch.arange(base.length)
        return self.view(places)
