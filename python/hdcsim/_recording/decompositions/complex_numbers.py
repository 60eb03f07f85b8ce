"""Operations on complex tensors, as operations on their real and imaginary parts."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch._ops import OpOverload

from .table import Decomposition, aten

# fmt: off
# These treat the two parts alike, in the arguments that VALUES names.
LINEAR = {
    "cat", "clone", "constant_pad_nd", "cumsum", "embedding", "fill", "flip", "full", "full_like",
    "gather", "index", "index_put", "index_select", "mean", "neg", "roll", "scalar_tensor", "stack",
    "sum", "where", "zeros", "zeros_like",
}
VALUES = {"fill_value", "other", "s", "self", "tensors", "value", "values", "weight"}
# fmt: on


def is_complex(value: Any) -> bool:
    return value.is_complex() if isinstance(value, Tensor) else isinstance(value, complex)


def parts(value: Any) -> tuple[Any, Any]:
    if isinstance(value, list):
        real, imaginary = zip(*map(parts, value), strict=True)
        return list(real), list(imaginary)
    if not isinstance(value, Tensor):
        return value.real, value.imag
    return (value.real, value.imag) if value.is_complex() else (value, torch.zeros_like(value))


def joined(real: Tensor, imaginary: Tensor) -> Tensor:
    dtype = torch.promote_types(torch.result_type(real, imaginary), torch.float32)
    return torch.complex(real.to(dtype), imaginary.to(dtype))


def resolved(tensor: Tensor) -> Tensor:
    """PyTorch marks a view as conjugated or negated, and leaves the work to what reads it."""
    if tensor.is_neg():
        return -resolved(torch._neg_view(tensor))
    return conjugate(tensor.conj()) if tensor.is_conj() else tensor


def conjugate(z: Tensor) -> Tensor:
    return joined(z.real, -z.imag)


def linear(op: OpOverload, *args: Any, **options: Any) -> Tensor:
    if options.get("dtype"):
        options["dtype"] = options["dtype"].to_real()
    names = (argument.name for argument in op._schema.arguments)
    both = [
        parts(arg) if name in VALUES else (arg, arg) for name, arg in zip(names, args, strict=False)
    ]
    return joined(*(op(*side, **options) for side in zip(*both, strict=True)))


def bilinear(op: Decomposition, z: Any, w: Any) -> Tensor:
    if not is_complex(w):
        return joined(*(op(part, w) for part in parts(z)))
    if not is_complex(z):
        return joined(*(op(z, part) for part in parts(w)))
    (a, b), (c, d) = parts(z), parts(w)
    return joined(op(a, c) - op(b, d), op(a, d) + op(b, c))


def add(z: Any, w: Any, alpha: complex = 1, sign: int = 1) -> Tensor:
    pairs = zip(parts(z), parts(w if alpha == 1 else w * alpha), strict=True)
    return joined(*(a + b if sign == 1 else a - b for a, b in pairs))


def divide(z: Any, w: Any) -> Tensor:
    if not is_complex(w):
        return bilinear(torch.div, z, w)
    c, d = parts(w)
    square = c * c + d * d
    (a, b), (c, d) = parts(z), (c / square, d / square)
    return joined(a * c + b * d, b * c - a * d)


def converted(x: Tensor, dtype: torch.dtype | None = None, **others: Any) -> Tensor:
    dtype = dtype or x.dtype
    if dtype.is_complex:
        return joined(*(part.to(dtype.to_real()) for part in parts(x)))
    return x != 0 if dtype == torch.bool else x.real.to(dtype)


def product(z: Tensor, dim: int | None = None, keepdim: bool = False, dtype: Any = None) -> Tensor:
    z = z.to(dtype or z.dtype)
    z = z.flatten() if dim is None or z.ndim == 0 else z.movedim(dim, 0)
    rest = None if len(z) else z.new_ones(z.shape[1:])
    while len(z) > 0:
        if len(z) % 2 == 1:
            rest = z[-1] if rest is None else rest * z[-1]
        half = len(z) // 2
        z = z[:half] * z[half : 2 * half]
    assert rest is not None
    return rest


def power(z: Any, exponent: Any) -> Tensor:
    if isinstance(exponent, int | float) and exponent in (1, 2, 3):
        return math.prod([z] * int(exponent - 1), start=z)
    base = z if isinstance(z, Tensor) else torch.full([], z)
    base = base.to(torch.promote_types(base.dtype, torch.complex64))
    return (base.log() * exponent).exp()


def unit(z: Tensor) -> Tensor:
    length = z.abs()
    return z / length.where(length > 0, 1)


def polar(length: Tensor, angle: Tensor) -> Tensor:
    return joined(length * angle.cos(), length * angle.sin())


def equals(z: Any, w: Any) -> Any:
    (a, b), (c, d) = parts(z), parts(w)
    return (a == c) & (b == d)


def from_real(x: Tensor, dim: Sequence[int], normalization: int, onesided: bool) -> Tensor:
    z: Tensor = aten._fft_c2c(joined(x, torch.zeros_like(x)), dim, normalization, True)
    return z.narrow(dim[-1], 0, x.shape[dim[-1]] // 2 + 1) if onesided else z


def to_real(z: Tensor, dim: Sequence[int], normalization: int, length: int) -> Tensor:
    """The terms that are left out mirror those given, so those count twice."""
    *others, last = dim
    z = z.movedim(last, -1)
    here = torch.arange(z.shape[-1])
    z = z * torch.where((here == 0) | (2 * here == length), 1, 2)
    z = torch.nn.functional.pad(z, [0, length - z.shape[-1]]).movedim(-1, last)
    return aten._fft_c2c(z, [*others, last], normalization, False).real


OTHERS: dict[str, Decomposition] = {
    "_conj_physical": conjugate,
    "_fft_c2r": to_real,
    "_fft_r2c": from_real,
    "_to_copy": converted,
    "abs": lambda z: torch.hypot(z.real, z.imag),
    "add": add,
    "addmm": lambda z, a, b, beta=1, alpha=1: beta * z + alpha * (a @ b),
    "angle": lambda z: torch.atan2(z.imag, z.real),
    "div": divide,
    "eq": equals,
    "exp": lambda z: polar(z.real.exp(), z.imag),
    "log": lambda z: joined(z.abs().log(), z.angle()),
    "mul": partial(bilinear, lambda a, b: a * b),
    "ne": lambda z, w: ~equals(z, w),
    "ones": lambda size, **options: torch.full(size, 1, **options),
    "ones_like": lambda z, **options: torch.full_like(z, 1, **options),
    "polar": polar,
    "pow": power,
    "prod": product,
    "reciprocal": lambda z: divide(1, z),
    "rsub": lambda z, w, alpha=1: add(w, z, alpha, -1),
    "sgn": unit,
    "sqrt": lambda z: polar(z.abs().sqrt(), z.angle() / 2),
    "sub": partial(add, sign=-1),
    "vdot": lambda z, w: torch.dot(conjugate(z), w),
}


def complex_decomposition(op: OpOverload) -> Decomposition | None:
    if op._opname in LINEAR:
        return partial(linear, op)
    return (
        partial(bilinear, op)
        if op._opname in ("mm", "bmm", "mv", "dot")
        else OTHERS.get(op._opname)
    )
