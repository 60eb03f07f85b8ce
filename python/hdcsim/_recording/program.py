"""A recorded program, before its variables have names and its inputs have buffers."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import torch
from torch import Tensor

from .layout import Layout
from .origins import Origin

if TYPE_CHECKING:
    from .ties import Choice

# The tensor language's name for each type. Its buffers hold a bool in a u8.
TYPES = {
    torch.bool: "bool",
    torch.uint8: "u8",
    torch.int8: "i8",
    torch.int16: "i16",
    torch.int32: "i32",
    torch.int64: "i64",
    torch.float16: "f16",
    torch.bfloat16: "bf16",
    torch.float32: "f32",
    torch.float64: "f64",
}


class RefusalError(Exception):
    """Why an operation cannot be compiled. Whoever knows the user's line makes an Error of it."""


@dataclass(eq=False)
class Variable:
    """The values of one storage, until all of them are replaced."""

    shape: tuple[int, ...]
    dtype: torch.dtype

    @property
    def whole(self) -> "View":
        return View(self, Layout.row_major(self.shape))


@dataclass(eq=False)
class Input(Variable):
    """A tensor from outside the recording, a literal or a random draw."""

    values: Tensor  # the whole storage, flat
    first_seen: Layout | None = None  # if that holds all that is read, only it is loaded
    is_literal: bool = False

    @staticmethod
    def holding(values: Tensor) -> "Input":
        flat = values.contiguous().flatten().clone()
        return Input(tuple(values.shape), values.dtype, flat, is_literal=True)


class View(NamedTuple):
    variable: Variable
    layout: Layout


# An expression of the tensor language.
Text = tuple[str | View, ...]


class Expected(NamedTuple):
    values: Tensor  # PyTorch's
    bound: float  # on the error of each


@dataclass(eq=False)
class Statement:
    origin: Origin
    region: str
    value: Text
    target: Variable | None  # None for a guard, whose value must be true
    place: Text = ()  # if only some of the target changes: its subscripts, and = or +=
    expected: Expected | None = None  # if the target is then an output; flat
    choice: "Choice | None" = None
    settled: Text = ()  # the target with its near ties as PyTorch had them, if any differ

    def reads(self) -> list[View]:
        return [part for part in self.value + self.place + self.settled if isinstance(part, View)]


def typed(value: Text, dtype: torch.dtype, sizes: tuple[int, ...]) -> Text:
    return ("typed(", *value, f', "{TYPES[dtype]}", {list(sizes)})')


def number(value: float) -> str:
    # The language has no literal for the least integer.
    return f"({value + 1} - 1)" if isinstance(value, int) and value == -(2**63) else repr(value)
