"""Sees each operation, has PyTorch carry it out, and sorts out what it is: a view, a draw, a read
by Python, a write in place, or plain work for the translator."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from time import process_time
from typing import Any
from weakref import ref

import torch
from torch import Tensor
from torch._C import DispatchKey
from torch._ops import OpOverload
from torch.utils._python_dispatch import TorchDispatchMode

from .._process import Error
from . import operations as ops
from .decompositions import general_decomposition
from .layout import Layout
from .memory import Memory, flat, real_view
from .operations import Args, Kwargs, mapped, plain, tensors_in
from .origins import REGIONS, Origins
from .program import TYPES, Input, RefusalError, typed
from .translator import Translator

# fmt: off
DRAWS = {
    "_sample_dirichlet", "_standard_gamma", "bernoulli", "binomial", "cauchy", "exponential",
    "geometric", "log_normal", "multinomial", "normal", "poisson", "rand", "rand_like", "randint",
    "randint_like", "randn", "randn_like", "random", "randperm", "uniform",
}
# Their results are whatever the memory held, and so may as well be 0.
BLANKS = {"empty", "empty_like", "empty_permuted", "empty_strided", "new_empty",
          "new_empty_strided"}
# fmt: on


def note_fork(weak: "ref[Tracer]") -> None:
    if (tracer := weak()) and tracer.is_open and tracer.memory.statements:
        tracer.forked = True


class Tracer(TorchDispatchMode):
    def __init__(self, origins: Origins) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.memory = Memory()
        self.seconds = 0.0  # of CPU time, in the operations that the user asked PyTorch for
        self.regions: dict[str, None] = {}
        self._origins = origins
        self._translator = Translator(self.memory, self._inside)
        self._within: list[OpOverload] = []
        self._process = os.getpid()
        self.is_open = True
        self.forked = False  # when there were results, which another process could then read unseen
        os.register_at_fork(before=partial(note_fork, ref(self)))

    def is_here(self) -> bool:
        """False in a data loader's worker, whose tensors come from outside like any others."""
        return self.is_open and os.getpid() == self._process

    def finish(self) -> None:
        self._translator.last_mask = None
        self.memory.finish()

    @contextmanager
    def blaming_user(self, what: object) -> Iterator[None]:
        self.memory.origin = self._origins.here()
        self.memory.region = "/".join(REGIONS.get()) or "main"
        self.regions[self.memory.region] = None
        try:
            with torch._C.DisableTorchFunction():
                yield
        except RefusalError as cause:
            where = self.memory.origin
            raise Error(f"{where}: cannot compile {what}: {cause}\n  {where.text}") from None

    @contextmanager
    def _inside(self, op: OpOverload) -> Iterator[None]:
        """Traces the operations that stand for `op`."""
        if self._within.count(op) > 2:  # its decomposition leads back to it
            raise RefusalError(f"there is no rule for {op}")
        self._within.append(op)
        try:
            with self:
                yield
        finally:
            self._within.pop()

    def __torch_dispatch__(
        self, op: OpOverload, types: object, args: Args = (), kwargs: Kwargs | None = None
    ) -> Any:
        kwargs = kwargs or {}
        if not self.is_here():
            return op(*args, **kwargs)
        if ops.is_composite(op):  # PyTorch has taken these apart already, but in inference mode
            with self:
                return op._op_dk(DispatchKey.CompositeImplicitAutograd, *args, **kwargs)
        if self._within:
            return self._trace(op, args, kwargs)
        with self.blaming_user(op):
            return self._trace(op, args, kwargs)

    def _trace(self, op: OpOverload, args: Args, kwargs: Kwargs) -> Any:
        name, given = ops.name_of(op), tensors_in([args, kwargs])
        if any(tensor.is_meta for tensor in given):
            return op(*args, **kwargs)
        for tensor in given:
            if not tensor.is_cpu or tensor.layout not in (torch.strided, torch.sparse_coo):
                raise RefusalError(f"it takes a {tensor.layout} tensor on {tensor.device}")
            self.memory.see(tensor)
        if name == "lift_fresh" and args[0].numel() > 0 and args[0].untyped_storage().resizable():
            self.memory.take_in(args[0], is_literal=True)
            self._made([args[0]])
        if op.is_view or torch.Tag.inplace_view in op.tags or name == "set_":
            return op(*args, **kwargs)
        if name.removesuffix("_") in DRAWS:
            return self._draw(op, args, kwargs)
        if ops.writes(op, args):
            return self._in_place(op, args, kwargs)
        result = self._carry_out(op, args, kwargs)
        try:
            self._translate(op, args, kwargs, result)
        except (IndexError, RuntimeError, ValueError) as error:
            if isinstance(error, Error | RefusalError):
                raise
            raise RefusalError(f"its rule does not cover these operands ({error})") from error
        return result

    def _translate(self, op: OpOverload, args: Args, kwargs: Kwargs, result: Any) -> None:
        name, given = ops.name_of(op), tensors_in([args, kwargs])
        sources = {id(part.untyped_storage()) for part in ops.dense_parts(given)}
        made = [plain(t) for t in ops.dense_parts(result) if t.numel() > 0 and not t.is_meta]
        made = [tensor for tensor in made if id(tensor.untyped_storage()) not in sources]
        if name in BLANKS:
            for tensor in made:
                self._blank(real_view(tensor))
        elif name == "_local_scalar_dense":
            self.guard(args[0])
        elif made or torch.Tag.data_dependent_output in op.tags:
            self._translator.compute(op, *mapped(plain, [args, kwargs, result]))
            self._made(made)

    def _carry_out(self, op: OpOverload, args: Args, kwargs: Kwargs) -> Any:
        start = process_time()
        result = op(*args, **kwargs)
        self.seconds += 0 if self._within else process_time() - start
        return result

    def _made(self, results: list[Tensor]) -> None:
        if not self._within:
            self.memory.expect_use(results)

    def _blank(self, tensor: Tensor) -> None:
        if tensor.dtype in TYPES:
            whole = flat(tensor.untyped_storage(), tensor.dtype).zero_()
            whole = tensor if Layout.of(tensor).fills(len(whole)) else whole
            self.memory.write(whole, typed(("0",), tensor.dtype, tuple(whole.shape)), None)

    def guard(self, tensor: Tensor) -> None:
        """Python has read the values, and whatever it does next may depend on them."""
        for part in ops.dense_parts(plain(tensor)):
            part = real_view(part.conj() if part.is_conj() else part)
            self.memory.guard(torch._neg_view(part) if part.is_neg() else part)

    def _draw(self, op: OpOverload, args: Args, kwargs: Kwargs) -> Any:
        """Random numbers enter as inputs, which hold only for the distribution that they had."""
        for name, value in ops.arguments_of(op, args, kwargs).items():
            if name in ops.written_arguments(op):
                self.memory.before_write(plain(value))
            elif isinstance(value, Tensor) and not op._opname.endswith("_like"):
                self.guard(value)
        result = self._carry_out(op, args, kwargs)
        drawn = real_view(plain(result))
        if drawn.numel() == 0 or drawn.is_meta:
            return result
        if Layout.of(drawn).fills(drawn.untyped_storage().nbytes() // drawn.itemsize):
            self.memory.take_in(drawn)
        else:
            self.memory.write(drawn, (Input.holding(drawn).whole,), None)
        self._made([drawn])
        return result

    def _in_place(self, op: OpOverload, args: Args, kwargs: Kwargs) -> Any:
        """Works out the new values while the old ones are there, and then lets PyTorch write."""
        functional, names = ops.functional_form(op), ops.written_arguments(op)
        operands, options = mapped(plain, [args, kwargs])
        if functional is None:  # then its decomposition does the writing
            with self._inside(op):
                result = general_decomposition(op)(*operands, **options)
            if op._opname.endswith("_") or not op._schema.returns:
                return args[0] if op._schema.returns else None
            self._made(tensors_in(result))
            return result
        if op._opname == "copy_" and args[1].dtype == torch.uint8:
            dtype = self.memory.dtype_of(operands[1])
            if dtype != torch.uint8:  # deepcopy copies a storage as bytes
                operands = [flat(tensor.untyped_storage(), dtype) for tensor in operands[:2]]

        def places() -> list[Tensor]:  # asked for twice, as PyTorch may resize `out`
            return [plain(kwargs[name]) if name in kwargs else operands[0] for name in names]

        with self._inside(op):
            values = functional(*operands, **{k: v for k, v in options.items() if k not in names})
        for place in ops.dense_parts(places()):
            self.memory.before_write(place)
        result = self._carry_out(op, args, kwargs)
        for place, value in zip(places(), tensors_in(values), strict=True):
            self._translator.assign(place, value)
        self._made(ops.dense_parts(places()))
        return result
