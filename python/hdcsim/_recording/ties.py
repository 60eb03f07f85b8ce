"""Choices that rounding alone could turn: a sign, a comparison, or which element is greatest."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from .layout import Layout
from .program import Expected, Text

COMPARISONS = {"eq", "ne", "lt", "le", "gt", "ge"}
SIGNS = {"sign", "sgn", "signbit"}
ROUNDINGS = {"floor", "ceil", "round", "trunc", "_to_copy"}
# PyTorch does not say which of several equal elements these give the index of.
ANY_OF_EQUALS = {"kthvalue", "median", "mode"}
ORDERINGS = {"argmax", "argmin", "sort", "topk", *ANY_OF_EQUALS}


@dataclass(eq=False)
class Choice:
    """One that has near ties in PyTorch's run."""

    operands: list[tuple[Text, Expected]]  # on which the machine must agree, for them to be ties
    layout: Layout  # of the result in its variable
    result: Tensor  # PyTorch's
    near: Tensor | None = None  # of a choice for each element: those that may turn
    # Of an ordering: the axis, and whether PyTorch promises an order among those that it picks.
    axis: int | None = None
    ordered: bool = True

    def near_ties(self, chosen: Tensor) -> int | None:
        """How many of the machine's choices differ from PyTorch's. None if any is no near tie."""
        differs = chosen != self.result
        if self.near is not None:
            return None if (differs & ~self.near).any() else int(differs.sum())
        (_, (values, bound)), axis = self.operands[0], self.axis or 0
        values = values.flatten() if self.axis is None else values
        shape = [*values.shape[:axis], -1, *values.shape[axis + 1 :]]
        ours, theirs = chosen.reshape(shape), self.result.reshape(shape)
        picked = [values.gather(axis, places).double() for places in (ours, theirs)]
        if not self.ordered:
            picked = [some.sort(axis).values for some in picked]
            wanted = torch.zeros_like(values, dtype=torch.bool).scatter(axis, theirs, True)
            differs = ~wanted.gather(axis, ours)
        close = picked[0].isclose(picked[1], rtol=0, atol=2 * bound, equal_nan=True)
        return int(differs.sum()) if close.all() else None


def is_choice(name: str, result: Tensor) -> bool:
    if name == "_to_copy":
        return not (result.is_floating_point() or result.is_complex())
    return name in COMPARISONS or name in SIGNS or name in ROUNDINGS or name in ORDERINGS


def near_elements(
    name: str, arguments: dict[str, Any], result: Tensor, bound: float
) -> Tensor | None:
    x = arguments["self"]
    if name == "signbit":  # the machine has no -0
        return (x.abs() <= bound) & (result | (bound > 0)) if x.is_floating_point() else None
    if bound == 0:
        return None
    if name in COMPARISONS or name in SIGNS or result.dtype == torch.bool:
        return (x - arguments.get("other", 0)).abs() <= bound
    rounded = torch.trunc if name == "_to_copy" else getattr(torch, name)
    return rounded(x - bound) != rounded(x + bound)


def has_near_places(name: str, arguments: dict[str, Any], axis: int | None, bound: float) -> bool:
    if name in ANY_OF_EQUALS or not arguments.get("sorted", True):
        return True
    # Of equal elements, PyTorch says which comes first only for these.
    if bound == 0 and (name.startswith("arg") or arguments.get("stable")):
        return False
    x = arguments["self"].flatten() if axis is None else arguments["self"]
    length = x.shape[axis or 0]
    count = length if name == "sort" else min(arguments.get("k", 1) + 1, length)
    first = x.double().topk(count, axis or 0, name != "argmin" and arguments.get("largest", True))
    return not (first.values.diff(dim=axis or 0).abs() > 2 * bound).all()


def choice_of(
    name: str, arguments: dict[str, Any], result: Tensor, operands: list[tuple[Text, Expected]]
) -> Choice | None:
    """What there is to know of a choice, if the machine may rightly make it otherwise."""
    bound = sum(expected.bound for _, expected in operands)
    choice = Choice([], Layout.of(result), result)
    if name in ORDERINGS:
        rank, axis = arguments["self"].ndim, arguments.get("dim")
        choice.axis = None if axis is None or rank == 0 else axis % rank
        choice.ordered = arguments.get("sorted", True)
        if not has_near_places(name, arguments, choice.axis, bound):
            return None
    else:
        choice.near = near_elements(name, arguments, result, bound)
        if choice.near is None or not choice.near.any():
            return None
    choice.result = result.clone()
    choice.operands = [(text, Expected(e.values.clone(), e.bound)) for text, e in operands]
    return choice
