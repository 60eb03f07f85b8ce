"""Has the machine work out what PyTorch has returned, by a rule or through other operations."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

import torch
from torch import Tensor
from torch._ops import OpOverload

from . import rules
from .decompositions import general_decomposition, own_decomposition, resolved
from .layout import Layout
from .memory import Memory, real_view
from .operations import Args, Kwargs, arguments_of, mapped, name_of, tensors_in
from .program import TYPES, Expected, RefusalError, Text, Variable, typed
from .rounding import bound_of, is_rounded, shadow_of, shaken
from .ties import ANY_OF_EQUALS, choice_of, is_choice

# Their rules give the indices, by which the values are then gathered.
GATHERING = ("sort", "topk")


class Translator:
    def __init__(
        self, memory: Memory, inside: Callable[[OpOverload], AbstractContextManager[None]]
    ) -> None:
        """Operations that run `inside` another are traced in their turn."""
        self._memory, self._inside = memory, inside
        self._noise = torch.Generator().manual_seed(0)
        # One mask often picks from several tensors in a row, and is searched only for the first.
        self.last_mask: tuple[object, Tensor] | None = None

    def compute(self, op: OpOverload, args: Args, kwargs: Kwargs, result: Any) -> None:
        name, mask = name_of(op), None
        if name == "nonzero":
            mask = self._memory.find(args[0]), Layout.of(args[0]), self._memory.region
            if self.last_mask and self.last_mask[0] == mask and mask[0]:
                return self.assign(result, self.last_mask[1])
        with self._inside(op):
            args, kwargs = mapped(resolved, [args, kwargs])
            for key in kwargs.keys() & {"atol", "rtol"}:  # numbers that PyTorch has put in tensors
                kwargs[key] = None if kwargs[key] is None else float(kwargs[key])
            own = own_decomposition(op, args, tensors_in([args, kwargs, result]))
            values = own(*args, **kwargs) if own else NotImplemented
        arguments = arguments_of(op, args, kwargs)
        if values is NotImplemented:
            if rules.has_rule(op, arguments):
                return self._by_rule(op, arguments, tensors_in(result))
            with self._inside(op):
                values = general_decomposition(op)(*args, **kwargs)
        if mask:
            self.last_mask = mask, values
        pairs = zip(result, values, strict=True) if isinstance(result, list) else [(result, values)]
        for place, value in pairs:
            if isinstance(place, Tensor) and value is None:
                self._memory.leave_out(place, op)
            elif isinstance(place, Tensor):
                self.assign(place, value)
        indexes = name in ANY_OF_EQUALS and isinstance(result, list)
        if indexes and not result[1].flatten().equal(values[1].flatten()):
            self._note_choice(name, arguments, result[1])
        return None

    def assign(self, place: Tensor, value: Tensor) -> None:
        """PyTorch has written `place`, and the machine has worked out `value` for it."""
        if place.is_sparse:
            self.assign(place._indices(), value._indices())
            self.assign(place._values(), value._values())
            return
        if place.is_conj() or place.is_neg():
            raise RefusalError("it writes through a conjugate view")
        if place.numel() == 0:
            return
        if place.dtype != value.dtype or value.is_conj() or value.is_neg():
            with self._inside(torch.ops.aten.copy_.default):
                value = resolved(value).to(place.dtype)
        text, shadow = self._memory.read(value), self._memory.shadow(value)
        if place.shape != value.shape:
            text = typed(text, real_view(place).dtype, tuple(real_view(place).shape))
            value = value.reshape(place.shape)
        if shadow is not None:
            # How `value` differs from `place` stays out, or it would excuse a wrong decomposition.
            shadow = place + (shadow.reshape(place.shape) - value).nan_to_num(0, 0, 0)
        elif is_rounded(place) and not place.equal(value):
            shadow = shaken(place, self._noise)
        self._memory.write(place, text, shadow)

    def _by_rule(self, op: OpOverload, arguments: Kwargs, results: list[Tensor]) -> None:
        name, read = name_of(op), self._memory.read
        result, *others = reversed(results) if name in GATHERING else results
        if real_view(result).dtype not in TYPES:
            raise RefusalError(f"the machine has no {result.dtype}")
        if name == "index":
            text = (*read(arguments["self"]), "[", *rules.subscripts(arguments, read), "]")
        elif name == "index_put":
            text = self._updated(arguments)
        else:
            text = rules.expression(op, arguments, real_view(result), read)
        if is_choice(name, result):
            self._memory.write(result, text, None)
            self._note_choice(name, arguments, result)
        else:
            shadow = shadow_of(op, arguments, result, self._memory.shadow, self._noise)
            self._memory.write(result, text, shadow)
        if name in GATHERING:
            with self._inside(op):
                values = arguments["self"].gather(arguments["dim"], result)
            self.assign(others.pop(), values)
        for other in others:
            self._memory.leave_out(other, op)

    def _updated(self, arguments: Kwargs) -> Text:
        """The result of `index_put`, which takes two statements."""
        whole, read = arguments["self"], self._memory.read
        variable = Variable(tuple(whole.shape), whole.dtype)
        self._memory.add(read(whole), variable)
        sign = "+=" if arguments["accumulate"] else "="
        place = ("[", *rules.subscripts(arguments, read), f"] {sign}")
        self._memory.add(read(arguments["values"]), variable, place)
        return typed((variable.whole,), whole.dtype, variable.shape)

    def _note_choice(self, name: str, arguments: Kwargs, result: Tensor) -> None:
        """Of the last statement, which has written `result`."""
        memory = self._memory
        operands = [
            (memory.read(tensor), Expected(tensor, bound_of(tensor, memory.shadow(tensor))))
            for tensor in tensors_in([arguments["self"], arguments.get("other")])
        ]
        memory.statements[-1].choice = choice_of(name, arguments, result, operands)
