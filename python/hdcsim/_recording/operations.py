"""What PyTorch's schemas say about an operation, and walks over its arguments."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import torch
from torch import Tensor
from torch._C import DispatchKey
from torch._ops import OpOverload

aten = torch.ops.aten
Args = tuple[Any, ...]
Kwargs = dict[str, Any]


def name_of(op: OpOverload) -> str:
    return op._opname if op.namespace == "aten" else op.name()


@cache
def schema_of(op: OpOverload) -> dict[str, Any]:
    """Each argument, with its default."""
    return {argument.name: argument.default_value for argument in op._schema.arguments}


def arguments_of(op: OpOverload, args: Iterable[Any], kwargs: dict[str, Any]) -> dict[str, Any]:
    return schema_of(op) | dict(zip(schema_of(op), args, strict=False)) | kwargs


def called(op: OpOverload, arguments: Kwargs) -> Any:
    """By the overload that fits them, as a number may have taken the place of a tensor."""
    keywords = {a.name: arguments[a.name] for a in op._schema.arguments if a.kwarg_only}
    args = [value for name, value in arguments.items() if name not in keywords]
    return (op.overloadpacket if "rtol" in keywords else op)(*args, **keywords)


def tensors_in(value: Any) -> list[Tensor]:
    if isinstance(value, list | tuple):
        return [tensor for item in value for tensor in tensors_in(item)]
    if isinstance(value, dict):
        return tensors_in(list(value.values()))
    return [value] if isinstance(value, Tensor) else []


def mapped(change: Callable[[Tensor], Tensor], value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [mapped(change, item) for item in value]
    if isinstance(value, dict):
        return {key: mapped(change, item) for key, item in value.items()}
    return change(value) if isinstance(value, Tensor) else value


def plain(tensor: Tensor) -> Tensor:
    """The same elements with no gradient, and no subclass that gives methods other meanings."""
    return tensor if type(tensor) is Tensor and not tensor.requires_grad else aten.detach(tensor)


def dense_parts(value: Any) -> list[Tensor]:
    tensors = tensors_in(value)
    return [part for t in tensors for part in ([t._indices(), t._values()] if t.is_sparse else [t])]


@cache
def is_composite(op: OpOverload) -> bool:
    has = op.has_kernel_for_dispatch_key
    own = has(DispatchKey.CPU) or has(DispatchKey.CompositeExplicitAutograd)
    return not own and torch._C._dispatch_has_kernel_for_dispatch_key(
        op.name(), DispatchKey.CompositeImplicitAutograd
    )


@cache
def written_arguments(op: OpOverload) -> list[str]:
    return [a.name for a in op._schema.arguments if a.alias_info and a.alias_info.is_write]


def writes(op: OpOverload, args: Args) -> bool:
    # A batch norm that is training updates its running averages, though its schema does not say so.
    return bool(written_arguments(op)) or (op is aten.native_batch_norm.default and args[5])


@cache
def functional_form(op: OpOverload) -> Callable[..., Any] | None:
    """The operation that returns what this one writes in place, or to `out`."""

    if op is aten.copy_.default:  # PyTorch's would clone the whole storage of a view
        return lambda to, source, *others: source.to(to.dtype).expand(to.shape)

    def form(other: OpOverload) -> list[tuple[str, str]]:
        return [(a.name, str(a.type)) for a in other._schema.arguments if not a.is_out]

    packet = getattr(aten, op._opname.removesuffix("_"), None)
    overloads = [getattr(packet, name) for name in packet.overloads()] if packet else []
    matching = (
        o for o in overloads if o is not op and not written_arguments(o) and form(o) == form(op)
    )
    return None if op._opname.startswith("_foreach") else next(matching, None)
