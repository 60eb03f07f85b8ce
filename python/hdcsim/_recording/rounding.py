"""How far the machine's floats may be from PyTorch's, which rounds in another order.

Beside each tensor that rounding can touch goes a shadow: the result of the same operations, with
a little noise on the operands and the result of each inexact one. Where terms cancel, or a matrix
is ill-conditioned, the shadow strays as far as any honest computation would.
"""

import math
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch._ops import OpOverload

from .operations import called, mapped, tensors_in

NOISE = 2  # on each element, in units of the last place of the arithmetic's type
FEW = 32  # with fewer elements the noise is greater, as it might cancel by luck
MARGIN = 16  # times the furthest that the shadow strays
FLOOR = 512  # units of the last place of the largest element, which a long sum can lose

# fmt: off
# These read no elements.
FILLS = {"full", "full_like", "ones", "ones_like", "scalar_tensor", "zeros", "zeros_like"}
# On the same operands these give the same bits on any IEEE 754 machine.
EXACT = {
    "_to_copy", "abs", "amax", "amin", "cat", "clamp", "clamp_max", "clamp_min", "clone", "complex",
    "constant_pad_nd", "div", "embedding", "fill", "flip", "index", "index_select", "maximum",
    "minimum", "mul", "neg", "reciprocal", "relu", "roll", "stack", "where",
}
# So do these, if nothing scales or accumulates.
EXACT_UNLESS = {"add": "alpha", "sub": "alpha", "rsub": "alpha", "index_put": "accumulate"}
# And these, on whole numbers that are small enough.
SUMS = {*EXACT_UNLESS, "addmm", "arange", "bmm", "cumsum", "dot", "mm", "mv", "pow", "prod", "sum"}
REDUCES = {"dot", "mean", "mv", "prod", "sum"}
# fmt: on


def is_rounded(tensor: Tensor) -> bool:
    return (tensor.is_floating_point() or tensor.is_complex()) and tensor.numel() > 0


def is_small_and_whole(value: object) -> bool:
    if not isinstance(value, Tensor):
        return not isinstance(value, float) or value.is_integer()
    if not is_rounded(value):
        return True
    if value.is_complex() or value.flatten()[:64].frac().any():
        return False
    # Two bits to spare, for partial sums that later terms cancel.
    most = 0.25 / torch.finfo(value.dtype).eps
    least, greatest = value.aminmax()
    return bool(-most <= least and greatest <= most and not value.frac().any())


def is_exact(name: str, arguments: dict[str, Any], result: Tensor) -> bool:
    """Whether an operation adds no error of its own. It may still pass on that of its operands."""
    if name in EXACT:
        # PyTorch's sixteen-bit arithmetic may round a scalar first, or invert it.
        return result.itemsize >= 4 or name not in ("mul", "div")
    if name in EXACT_UNLESS and arguments[EXACT_UNLESS[name]] == (name != "index_put"):
        return result.itemsize >= 4 or name == "index_put"
    return False


def stays_whole(name: str, arguments: dict[str, Any], result: Tensor) -> bool:
    if name == "pow" and isinstance(arguments["exponent"], Tensor):
        return False
    return name in SUMS and all(map(is_small_and_whole, [result, *arguments.values()]))


def terms_of(name: str, arguments: dict[str, Any], result: Tensor) -> int:
    """How many are summed for each element of the result."""
    if name in ("mm", "bmm", "addmm", "cumsum"):
        first = arguments.get("mat1", arguments["self"])
        return int(first.shape[arguments.get("dim", -1)]) if first.ndim else 1
    return (
        max((t.numel() for t in tensors_in(arguments)), default=1) // result.numel()
        if name in REDUCES
        else 1
    )


def last_place(dtype: torch.dtype) -> float:
    """Of the arithmetic, which is in 32 bits for narrower types."""
    return min(torch.finfo(dtype).eps, torch.finfo(torch.float32).eps)


def shaken(tensor: Tensor, generator: torch.Generator, terms: int = 1) -> Tensor:
    """With the noise of rounding each element so many times."""
    if not is_rounded(tensor):
        return tensor
    places = NOISE * max(FEW / tensor.numel(), 1) * math.sqrt(terms)
    most = max(places * last_place(tensor.dtype), torch.finfo(tensor.dtype).eps)
    noise = torch.empty(tensor.shape, dtype=tensor.dtype).uniform_(-most, most, generator=generator)
    return noise.mul_(tensor).add_(tensor)


def largest(tensor: Tensor) -> float:
    return float((tensor * 1).abs_().nan_to_num_(0, 0, 0).max()) if tensor.numel() > 0 else 0


def bound_of(values: Tensor, shadow: Tensor | None) -> float:
    """The error allowed in each of the values."""
    if shadow is None:
        return 0
    floor = FLOOR * last_place(values.dtype) + torch.finfo(values.dtype).eps
    return MARGIN * largest(shadow - values) + floor * largest(values)


def own_error(name: str, arguments: dict[str, Any], result: Tensor) -> Tensor | int:
    """Of PyTorch's inverse of a matrix. Noise does not show it, as it may all lean one way."""
    if name == "linalg_inv_ex":
        return arguments["A"].double().inverse() - result
    if name != "linalg_pinv":
        return 0
    rtol = arguments["rtol"] or max(result.shape[-2:]) * torch.finfo(result.dtype).eps
    return torch.linalg.pinv(arguments["self"].double(), rtol=rtol) - result


def shadow_of(
    op: OpOverload,
    arguments: dict[str, Any],
    result: Tensor,
    known: Callable[[Tensor], Tensor | None],
    generator: torch.Generator,
) -> Tensor | None:
    """That of a result, from those that are `known` of the operands. None if it is exact."""
    name = op._opname
    if not is_rounded(result) or name in FILLS:
        return None
    shadows = {id(t): shadow for t in tensors_in(arguments) if (shadow := known(t)) is not None}
    exact = is_exact(name, arguments, result)
    if not shadows and (exact or stays_whole(name, arguments, result)):
        return None

    def strayed(tensor: Tensor) -> Tensor:
        tensor = shadows.get(id(tensor), tensor)
        return tensor if exact else shaken(tensor, generator)

    shadow = tensors_in(called(op, mapped(strayed, arguments)))[0]
    if exact:
        return shadow
    shadow = shaken(
        shadow.where(shadow.isfinite(), result), generator, terms_of(name, arguments, result)
    )
    return shadow.add_(own_error(name, arguments, result), alpha=2 / MARGIN)
