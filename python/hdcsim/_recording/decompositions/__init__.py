"""Operations written with other operations.

Ours stand where PyTorch has no decomposition, or a costly one. Each has the name and the arguments
of its operation. It may return NotImplemented to leave a case to the rule, and None for a result
that nothing should need.
"""

from functools import partial
from typing import Any

from torch import Tensor
from torch._decomp import decomposition_table
from torch._ops import OpOverload

from ..operations import Args, name_of
from ..program import RefusalError
from . import arithmetic, indexing, windows  # noqa: F401, as they fill the table
from .complex_numbers import complex_decomposition, resolved
from .sparse import sparse_decomposition
from .table import DECOMPOSITIONS, Decomposition, aten

__all__ = ["general_decomposition", "own_decomposition", "resolved"]


def own_decomposition(op: OpOverload, args: Args, tensors: list[Tensor]) -> Decomposition | None:
    """The one that goes before any rule, given all of the operation's operands and results."""
    name = name_of(op)
    if any(tensor.is_sparse for tensor in tensors):
        return sparse_decomposition(name, args)
    if any(tensor.is_complex() for tensor in tensors) and name not in ("complex", "_fft_c2c"):
        return complex_decomposition(op) or DECOMPOSITIONS.get(name) or general_decomposition(op)
    return DECOMPOSITIONS.get(name)


def general_decomposition(op: OpOverload) -> Decomposition:
    """PyTorch's own, which may be in terms of its `prims`."""
    if op._opname.startswith("_foreach_"):
        return partial(each_in_turn, op._opname.removeprefix("_foreach_"))
    found = decomposition_table.get(op) or getattr(op, "impl_aten", None)
    if found is None:
        raise RefusalError(f"there is no rule for {op}")
    return found


def each_in_turn(name: str, *args: Any, **kwargs: Any) -> list[Tensor]:
    """An optimiser's operation on lists of tensors."""
    op = getattr(aten, name)
    lists = [arg if isinstance(arg, list) else [arg] * len(args[0]) for arg in args]
    if name.startswith("addc") and len(args) == 4:  # one tensor at a time, it is a keyword
        return [op(*each, value=value) for *each, value in zip(*lists, strict=True)]
    return [op(*each, **kwargs) for each in zip(*lists, strict=True)]
