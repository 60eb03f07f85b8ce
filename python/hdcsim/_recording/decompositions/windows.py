"""Convolutions and pooling, as products and reductions over windows."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from .table import aten, decomposes


class Window(NamedTuple):
    """Along the last axes of a tensor. One number stands for every axis."""

    size: Sequence[int]
    stride: Sequence[int] = ()  # its size, by default
    padding: Sequence[int] = (0,)
    dilation: Sequence[int] = (1,)
    ceil: bool = False  # whether the last window may reach past the padding

    def over(self, x: Tensor, fill: float = 0) -> Tensor:
        """Those axes become the places in a window, and then the windows."""
        rank = len(self.size)
        given = self.stride or self.size, self.padding, self.dilation
        stride, padding, dilation = (for_each_axis(numbers, rank) for numbers in given)
        counts: list[int] = []
        pads: list[int] = []
        for length, size, step, before, gap in zip(
            x.shape[-rank:], self.size, stride, padding, dilation, strict=True
        ):
            reach = gap * (size - 1) + 1
            count = (length + 2 * before - reach + self.ceil * (step - 1)) // step + 1
            counts.append(count - (self.ceil and (count - 1) * step >= length + before))
            pads = [before, max((counts[-1] - 1) * step + reach - length - before, 0), *pads]
        x = (functional.pad(x, pads, value=fill) if any(pads) else x).contiguous()
        own = x.stride()[-rank:]
        steps = [
            by * step for each in (dilation, stride) for by, step in zip(each, own, strict=True)
        ]
        return x.as_strided([*x.shape[:-rank], *self.size, *counts], [*x.stride()[:-rank], *steps])

    def places(self, shape: Sequence[int]) -> Tensor:
        """Where each element of each window is from. Padding is from just past the end."""
        plane = shape[-len(self.size) :]
        return self.over(torch.arange(math.prod(plane)).view(plane), math.prod(plane))

    def summed_back(self, terms: Tensor, shape: Sequence[int]) -> Tensor:
        """The reverse of `over`: each element gets the terms of all the windows that it is in."""
        places = self.places(shape).flatten()
        terms = terms.reshape(-1, len(places)).T
        sums = terms.new_zeros(math.prod(shape[-len(self.size) :]) + 1, terms.shape[1])
        return sums.index_add(0, places, terms)[:-1].T.reshape(shape)


def for_each_axis(given: Sequence[int], rank: int) -> list[int]:
    return list(given) * (rank // len(given))


def grouped(x: Tensor, groups: int, rank: int) -> Tensor:
    """As a matrix for each sample and group, with a column for each window."""
    return x.reshape(len(x), groups, -1, math.prod(x.shape[-rank:]))


@decomposes
def convolution(x: Tensor, weight: Tensor, bias: Tensor | None, *settings: Any) -> Tensor:
    stride, padding, dilation, transposed, _, groups = settings
    rank, window = weight.ndim - 2, Window(weight.shape[2:], stride, padding, dilation)
    filters = weight.reshape(groups, len(weight) // groups, -1)
    if transposed:
        shape = aten.convolution(x.to("meta"), weight.to("meta"), None, *settings).shape
        y = window.summed_back(filters.mT @ grouped(x, groups, rank), shape)
    else:
        columns = window.over(x)
        y = (filters @ grouped(columns, groups, rank)).reshape(len(x), -1, *columns.shape[-rank:])
    return y if bias is None else y + bias.view(-1, *[1] * rank)


@decomposes
def convolution_backward(gradient: Tensor, x: Tensor, weight: Tensor, *settings: Any) -> Any:
    _, stride, padding, dilation, transposed, _, groups, wanted = settings
    rank, window = weight.ndim - 2, Window(weight.shape[2:], stride, padding, dilation)
    small, large = (x, gradient) if transposed else (gradient, x)
    terms, columns = grouped(small, groups, rank), grouped(window.over(large), groups, rank)
    filters = weight.reshape(groups, len(weight) // groups, -1)
    of_x = None
    if wanted[0]:
        of_x = filters @ columns if transposed else window.summed_back(filters.mT @ terms, x.shape)
    return of_x, (terms @ columns.mT).sum(0), gradient.sum([0, *range(2, rank + 2)])


@decomposes
def max_pool2d_with_indices(x: Tensor, size: Sequence[int], *settings: Any) -> Any:
    window = Window(for_each_axis(size, 2), *settings)
    values = window.over(x, -math.inf if x.is_floating_point() else torch.iinfo(x.dtype).min)
    best = values.flatten(-4, -3).argmax(-3, keepdim=True)
    places = window.places(x.shape).flatten(0, 1).expand(*x.shape[:-2], -1, -1, -1)
    return values.amax(-3).amax(-3), places.gather(-3, best)


@decomposes
def max_pool2d_with_indices_backward(gradient: Tensor, x: Tensor, *rest: Any) -> Tensor:
    return (
        torch.zeros_like(x).flatten(-2).scatter_add(-1, rest[-1].flatten(-2), gradient.flatten(-2))
    )


def average(
    x: Tensor,
    size: Sequence[int],
    stride: Sequence[int] = (),
    padding: Sequence[int] = (0,),
    ceil: bool = False,
    counts_padding: bool = True,
    divisor: int | None = None,
) -> tuple[Window, Any]:
    """The window of an average, and by what each sum is divided."""
    window = Window(for_each_axis(size, 2), stride, padding, ceil=ceil)
    if divisor or not (ceil or (any(padding) and not counts_padding)):
        return window, divisor or math.prod(window.size)
    ones = x.new_ones(x.shape[-2:])
    counts = window.over(ones).sum([0, 1])
    if not counts_padding:
        return window, counts
    rows, columns = for_each_axis(padding, 2)
    padded = functional.pad(ones, [columns, columns, rows, rows], value=1)
    more = window._replace(padding=[0]).over(padded).sum([0, 1])
    return window, more[: len(counts), : counts.shape[1]]


@decomposes
def avg_pool2d(x: Tensor, *settings: Any) -> Tensor:
    window, counts = average(x, *settings)
    return window.over(x).sum(-3).sum(-3) / counts


@decomposes
def avg_pool2d_backward(gradient: Tensor, x: Tensor, *settings: Any) -> Tensor:
    window, counts = average(x, *settings)
    terms = (gradient / counts)[..., None, None, :, :].expand(*x.shape[:-2], *window.size, -1, -1)
    return window.summed_back(terms, x.shape)


def averaging(x: Tensor, axis: int, count: int) -> Tensor:
    """The matrix that takes an axis to the means of so many stretches of it."""
    length = x.shape[axis]
    here, stretch = torch.arange(length), torch.arange(count)[:, None]
    inside = (stretch * length // count <= here) & (here * count < (stretch + 1) * length)
    return inside.to(x.dtype) / inside.sum(1, keepdim=True)


@decomposes
def _adaptive_avg_pool2d_backward(gradient: Tensor, x: Tensor) -> Tensor:
    rows, columns = (averaging(x, axis, gradient.shape[axis]) for axis in (-2, -1))
    return rows.T @ gradient @ columns


@decomposes
def upsample_nearest2d_backward(gradient: Tensor, larger: Any, shape: Any, *scales: Any) -> Tensor:
    count = shape[-2] * shape[-1]
    places = torch.arange(count).float().view(1, 1, *shape[-2:])
    places = aten.upsample_nearest2d(places, larger, *scales).flatten().long()
    return gradient.new_zeros(*shape[:-2], count).index_add(-1, places, gradient.flatten(-2))
