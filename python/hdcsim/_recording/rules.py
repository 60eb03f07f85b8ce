"""Writes an operation of PyTorch's as a call of its rule, which is a function in aten.tensor."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch._ops import OpOverload

from .operations import name_of, schema_of
from .program import TYPES, RefusalError, Text, number, typed

# A rule need not take these: they change no value, or the result's type and shape show them.
# fmt: off
IMPLIED = {
    "device", "dtype", "end", "keepdim", "layout", "memory_format", "non_blocking", "padding_idx",
    "pin_memory", "scale_grad_by_freq", "self", "size", "sorted", "sparse", "stable", "stride",
}
# fmt: on
Read = Callable[[Tensor], Text]


@cache
def functions() -> dict[str, str]:
    """The text of each function in aten.tensor, with the comment above it."""
    text = Path(__file__).with_name("aten.tensor").read_text(encoding="utf-8")
    found = re.finditer(r"(?m)^(?:#.*\n)*def (\w+)\(.*\n(?: .*\n)*", text)
    return {match[1]: match[0] for match in found}


def definitions(program: str) -> str:
    """The functions that a program needs, so that a saved one does not depend on this package."""
    needed: set[str] = set()
    while called := set(re.findall(r"(\w+)\(", program)) & functions().keys() - needed:
        needed |= called
        program = "".join(functions()[name] for name in called)
    return "".join(text for name, text in functions().items() if name in needed)


@cache
def parameters_of(name: str) -> dict[str, str] | None:
    """Those of a rule, each with the text of its default, or none."""
    listed = re.search(r"(?m)^def \w+\((.*?)\):", functions().get(f"aten_{name}", ""))
    return listed and dict(re.findall(r"(\w+)=?([^,]*)", listed[1]))


def has_rule(op: OpOverload, arguments: dict[str, Any]) -> bool:
    """Whether a rule takes all that was given. No argument is ever ignored unawares."""
    taken = parameters_of(name_of(op))
    if taken is None:
        return name_of(op) in ("index", "index_put")
    return all(
        name in taken
        or name in IMPLIED
        or (not isinstance(value, Tensor) and value == schema_of(op)[name])
        for name, value in arguments.items()
    )


def joined(items: Iterable[Text]) -> Text:
    return tuple(part for item in items for part in (", ", *item))[1:]


def written(value: Any, read: Read) -> Text:
    if isinstance(value, Tensor):
        return read(value)
    if isinstance(value, list | tuple):
        return ("[", *joined(written(item, read) for item in value), "]")
    if isinstance(value, complex):
        raise RefusalError("a rule takes no complex number")
    return (number(value),)


def working_type(op: OpOverload, arguments: dict[str, Any], result: Tensor) -> torch.dtype | None:
    """The type to which PyTorch converts an operation's operands, if it does."""
    name = name_of(op)
    if name in ("eq", "ne", "lt", "le", "gt", "ge"):
        return torch.result_type(arguments["self"], arguments["other"])
    promotes = torch.Tag.pointwise in op.tags or name in ("cat", "sum", "prod", "cumsum", "mean")
    keeps = name.startswith("logical_") or name in ("signbit", "complex")
    return result.dtype if promotes and not keeps else None


def expression(op: OpOverload, arguments: dict[str, Any], result: Tensor, read: Read) -> Text:
    dtype = working_type(op, arguments, result)

    def converted(tensor: Tensor) -> Text:
        if dtype in (None, tensor.dtype) or tensor is arguments.get("condition"):
            return read(tensor)
        return ("as_type(", *read(tensor), f', "{TYPES[dtype or result.dtype]}")')

    given = arguments | {"size": list(result.shape), "dtype": TYPES[result.dtype]}
    parameters, words = parameters_of(name_of(op)) or {}, []
    if "nans" in parameters:
        given["nans"] = bool(arguments["self"].isnan().any())
    for name, default in parameters.items():
        text = written(given[name], converted) if name in given else (default,)
        if name == "nans" and not given[name] and arguments["self"].is_floating_point():
            text = ("not recorded",)  # other inputs may have some
        if text != (default,):
            words.append((f"{name}=", *text) if default else text)
    return typed((f"aten_{name_of(op)}(", *joined(words), ")"), result.dtype, tuple(result.shape))


def subscripts(arguments: dict[str, Any], read: Read) -> Text:
    """Of `index` and `index_put`, whose tensors of integers stand side by side."""
    pairs = zip(arguments["indices"], arguments["self"].shape, strict=False)
    return joined(
        (":",) if index is None else ("from_start(", *read(index), f", {size})")
        for index, size in pairs
    )
