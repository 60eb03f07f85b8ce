"""Functions, reductions and linear algebra. A rounding is a step, so that its ties are seen."""

import math
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from .table import DECOMPOSITIONS, Decomposition, along, decomposes

SHORT: dict[str, Decomposition] = {
    "copy": lambda to, source, non_blocking=False: source.to(to.dtype).expand(to.shape),
    "zero": torch.zeros_like,
    "equal": lambda a, b: a.shape == b.shape and bool((a == b).all()),
    "allclose": lambda *args: bool(torch.isclose(*args).all()),
    "_is_all_true": torch.all,
    "_is_any_true": torch.any,
    "_linalg_check_errors": lambda *args, **options: None,
    "exp2": lambda x: (x * math.log(2)).exp(),
    "log2": lambda x: x.log() / math.log(2),
    "log10": lambda x: x.log() / math.log(10),
    "sinh": lambda x: (x.expm1() - (-x).expm1()) / 2,
    "cosh": lambda x: (x.exp() + (-x).exp()) / 2,
    "atanh": lambda x: (x.log1p() - (-x).log1p()) / 2,
    "asin": lambda x: (x / ((1 - x) * (1 + x)).sqrt()).atan(),
    "acos": lambda x: 2 * ((1 - x) / (1 + x)).sqrt().atan(),
    "erfc": lambda x: 1 - x.erf(),
    "hypot": lambda a, b: (a * a + b * b).sqrt(),
    "angle": lambda x: (x < 0) * math.pi,
    "fmod": lambda a, b: whole_quotient(a, b, "trunc")[1],
    "__lshift__": torch.bitwise_left_shift,
    "__rshift__": torch.bitwise_right_shift,
}
DECOMPOSITIONS.update(SHORT)


def axes_of(x: Tensor, dim: int | Sequence[int] | None) -> list[int]:
    given = [dim] if isinstance(dim, int) else dim
    return sorted(axis % x.ndim for axis in given) if given and x.ndim else list(range(x.ndim))


def whole_quotient(a: Any, b: Any, rounding: str) -> tuple[Tensor, Tensor]:
    """And what remains. PyTorch's are exact, which for narrower floats they are in 64 bits."""
    dtype = torch.result_type(a, b)
    a, b = (torch.as_tensor(x, dtype=dtype) for x in (a, b))
    if dtype.is_floating_point:
        a, b = a.double(), b.double()
    quotient = getattr(a / b, rounding)() if a.is_floating_point() else div(a, b, rounding)
    return quotient.to(dtype), (a - b * quotient).to(dtype)


@decomposes
def div(a: Tensor, b: Any, rounding_mode: str | None = None) -> Any:
    if rounding_mode is None:
        return NotImplemented
    if torch.result_type(a, b).is_floating_point:
        return a // b if rounding_mode == "floor" else (a / b).trunc()
    quotient = a // b
    return (
        quotient if rounding_mode == "floor" else quotient + ((quotient < 0) & (quotient * b != a))
    )


@decomposes
def floor_divide(a: Tensor, b: Any) -> Any:
    floats = torch.result_type(a, b).is_floating_point
    return whole_quotient(a, b, "floor")[0] if floats else NotImplemented


@decomposes
def remainder(a: Any, b: Any) -> Any:
    floats = torch.result_type(a, b).is_floating_point
    return whole_quotient(a, b, "floor")[1] if floats else NotImplemented


@decomposes
def round_(x: Tensor, decimals: int = 0) -> Any:
    return (x * 10.0**decimals).round() / 10.0**decimals if decimals else NotImplemented


@decomposes
def atan2(y: Tensor, x: Tensor) -> Tensor:
    angle = torch.where(y == 0, 0, y.abs() / x.abs()).atan()
    angle = torch.where(x.signbit(), math.pi - angle, angle)
    return torch.where(y.signbit(), -angle, angle)


# Reductions


def extreme(x: Tensor, dim: int | None, keepdim: bool, name: str) -> Any:
    values = getattr(x, f"a{name}")([] if dim is None else dim, keepdim)
    numbers = x.byte() if x.dtype == torch.bool else x
    return values if dim is None else (values, getattr(numbers, f"arg{name}")(dim, keepdim))


@decomposes
def max_(x: Tensor, dim: int | None = None, keepdim: bool = False) -> Any:
    return extreme(x, dim, keepdim, "max")


@decomposes
def min_(x: Tensor, dim: int | None = None, keepdim: bool = False) -> Any:
    return extreme(x, dim, keepdim, "min")


@decomposes
def var_mean(x: Tensor, dim: Any = None, correction: Any = None, keepdim: bool = False) -> Any:
    axes = axes_of(x, dim)
    mean = x.mean(axes, keepdim=True)
    gaps = (x - mean).abs() if x.is_complex() else x - mean
    count = math.prod(x.shape[axis] for axis in axes) - (1 if correction is None else correction)
    variance = (gaps * gaps).sum(axes, keepdim) / max(count, 0)
    return variance, mean.reshape(variance.shape)


@decomposes
def var(*args: Any, **options: Any) -> Any:
    return var_mean(*args, **options)[0]


@decomposes
def cumprod(x: Tensor, dim: int, dtype: torch.dtype | None = None) -> Tensor:
    x = torch.atleast_1d(x.to(dtype or (x.dtype if x.is_floating_point() else torch.long)))
    length = x.shape[dim]
    for power in range((length - 1).bit_length()):
        x = x * torch.where(
            along(length, dim % x.ndim, x.ndim) >= 2**power, x.roll(2**power, dim), 1
        )
    return x


@decomposes
def mode(x: Tensor, dim: int = -1, keepdim: bool = False) -> tuple[Tensor, Tensor]:
    """The least of the most frequent values, and its last place."""
    lines = torch.atleast_1d(x).movedim(dim, -1)
    counts = (lines[..., None] == lines[..., None, :]).sum(-1)
    frequent = counts == counts.amax(-1, keepdim=True)
    value = lines.where(frequent, lines.amax(-1, keepdim=True)).amin(-1, keepdim=True)
    return value, ((lines == value) * torch.arange(lines.shape[-1])).amax(-1)


@decomposes
def median(x: Tensor, dim: int | None = None, keepdim: bool = False) -> Any:
    if dim is None:
        return median(x.flatten(), 0)[0]
    return kthvalue(x, (x.shape[dim] + 1) // 2, dim)


@decomposes
def kthvalue(x: Tensor, k: int, dim: int = -1, keepdim: bool = False) -> Any:
    return [part.select(dim, k - 1) for part in x.sort(dim=dim, stable=True)]


@decomposes
def searchsorted(
    edges: Tensor,
    x: Any,
    right: bool = False,
    side: str | None = None,
    sorter: Any = None,
    **types: Any,
) -> Tensor:
    x = x[..., None] if isinstance(x, Tensor) else x
    edges = edges if edges.ndim == 1 else edges[..., None, :]
    return (edges <= x if right or side == "right" else edges < x).sum(-1)


@decomposes
def bucketize(x: Any, edges: Tensor, **options: Any) -> Any:
    return searchsorted(edges, x, **options)


# Linear algebra


@decomposes
def _linalg_solve_ex(
    matrix: Tensor, x: Tensor, left: bool = True, check_errors: bool = False
) -> Any:
    if x.shape == matrix.shape[:-1]:
        return (matrix.inverse() @ x[..., None])[..., 0], None, None, None
    return matrix.inverse() @ x if left else x @ matrix.inverse(), None, None, None


@decomposes
def _cdist_forward(a: Tensor, b: Tensor, p: float, method: int | None) -> Any:
    return torch.linalg.vector_norm(a[..., :, None, :] - b[..., None, :, :], p, -1)
