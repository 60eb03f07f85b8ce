"""Follows PyTorch's storages, so that views and writes in place are right whatever made them."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass, replace

import torch
from torch import Tensor, UntypedStorage
from torch.utils.weak import WeakIdKeyDictionary

from .layout import Layout
from .origins import Origin
from .program import (
    TYPES,
    Expected,
    Input,
    RefusalError,
    Statement,
    Text,
    Variable,
    View,
    number,
    typed,
)
from .rounding import bound_of

GUARD = "  # a guard: Python read this value, and the recording holds only while it is the same"
# So few, as in a list for a log, may differ greatly in size, and each gets a bound of its own.
FEW_FIGURES = 16


def real_view(tensor: Tensor) -> Tensor:
    """A complex number is held as two real ones."""
    return torch.view_as_real(tensor) if tensor.is_complex() else tensor


def flat(storage: UntypedStorage, dtype: torch.dtype) -> Tensor:
    return torch.empty(0, dtype=dtype).set_(storage)


def same_bits(a: Tensor, b: Tensor) -> bool:
    return a.view(torch.uint8).equal(b.view(torch.uint8))


def subscripts(view: Layout, variable: Variable) -> Text:
    """What stands after a variable's name to assign to a view of it."""
    place = f"places({list(view.sizes)}, {list(view.strides)}, {view.offset})"
    axes = zip(variable.shape, variable.whole.layout.strides, strict=True)
    return (f"[{', '.join(f'{place} // {max(step, 1)} % {size}' for size, step in axes)}] =",)


@dataclass(eq=False)
class Contents:
    variable: Variable
    written_by: Statement | None = None
    shadow: Tensor | None = None  # flat; None while the machine must have the very same bits
    lent: Tensor | None = None  # what it held when NumPy got it, which may write to it unseen
    unused: "Unused | None" = None
    lacking: str = ""  # why it must not be read


# The results of one operation, which are kept alive until any of them is read.
Unused = list[tuple[UntypedStorage, Contents]]


class Memory:
    def __init__(self) -> None:
        self.statements: list[Statement] = []
        self.origin = Origin("", 1, "", "")
        self.region = "main"
        self._contents = WeakIdKeyDictionary()
        self._first_seen = WeakIdKeyDictionary()
        self.inputs = WeakIdKeyDictionary()  # what each storage first held, if it was an input
        self._unused: dict[int, Unused] = {}
        self._last_read: tuple[int, Statement] | None = None

    def find(self, tensor: Tensor) -> Contents | None:
        contents: Contents | None = self._contents.get(tensor.untyped_storage())
        return contents

    def see(self, tensor: Tensor) -> None:
        """Notes how the user holds a storage, before an operation makes another view of it."""
        if tensor.layout == torch.strided and tensor.numel() > 0:
            storage = tensor.untyped_storage()
            if storage not in self._first_seen and storage not in self._contents:
                own = real_view(tensor.conj() if tensor.is_conj() else tensor)
                self._first_seen[storage] = own.dtype, Layout.of(own)

    def dtype_of(self, tensor: Tensor) -> torch.dtype:
        """The type as which its storage is known."""
        if contents := self.find(tensor):
            return contents.variable.dtype
        dtype: torch.dtype = self._first_seen.get(tensor.untyped_storage(), [tensor.dtype])[0]
        return dtype

    def take_in(self, tensor: Tensor, is_literal: bool = False) -> Contents:
        """Makes what its storage holds now an input."""
        self.see(tensor)
        storage = tensor.untyped_storage()
        seen = self._first_seen.get(storage, (None, Layout.of(real_view(tensor))))[1]
        values = flat(storage, real_view(tensor).dtype).clone()
        row = seen.sizes[-1] if seen.sizes and len(values) % seen.sizes[-1] == 0 else len(values)
        whole = seen.permuted(seen.order()).sizes if seen.fills(len(values)) else None
        shape = (len(values) // row, row) if whole is None else whole
        variable = Input(shape, values.dtype, values, seen, is_literal)
        self.inputs.setdefault(storage, variable)
        # A storage that cannot grow is another library's.
        contents = Contents(variable, lent=None if storage.resizable() else values)
        self._contents[storage] = contents
        return contents

    def contents(self, tensor: Tensor) -> Contents:
        """Of a real tensor that is about to be read."""
        if tensor.dtype not in TYPES:
            raise RefusalError(f"the machine has no {tensor.dtype}")
        contents = self.find(tensor) or self.take_in(tensor)
        if contents.lacking:
            raise RefusalError(contents.lacking)
        if contents.variable.dtype != tensor.dtype:
            raise RefusalError(f"it reads the bits of {contents.variable.dtype} as {tensor.dtype}")
        storage, layout = tensor.untyped_storage(), Layout.of(tensor)
        if layout.end > contents.variable.whole.layout.length:
            raise RefusalError("it reads a tensor that `resize_` has grown")
        if contents.lent is not None:
            before, now = (t.contiguous().flatten() for t in (layout.view(contents.lent), tensor))
            if not same_bits(before, now):
                if not isinstance(contents.variable, Input):
                    raise RefusalError("NumPy has written to a result; give NumPy a copy")
                contents = self.take_in(flat(storage, tensor.dtype))
        return contents

    def read(self, tensor: Tensor) -> Text:
        tensor = real_view(tensor)
        if tensor.numel() == 0:
            return typed(("0",), tensor.dtype, tuple(tensor.shape))
        contents = self.contents(tensor)
        self._release(contents)
        return (View(contents.variable, Layout.of(tensor)),)

    def guard(self, tensor: Tensor) -> None:
        """Makes the program fault unless the machine has these values too."""
        if tensor.numel() == 0:
            return
        if 1 < tensor.numel() <= FEW_FIGURES and self.shadow(tensor) is not None:
            for place in itertools.product(*map(range, tensor.shape)):
                self.guard(tensor[place])
            return
        contents, expected = self.contents(tensor), Input.holding(tensor)
        if contents.written_by:  # a draw or a literal is no more in use than it was
            self._release(contents)
        view, bound = (
            View(contents.variable, Layout.of(tensor)),
            bound_of(tensor, self.shadow(tensor)),
        )
        text: Text = (view, " == ", expected.whole)
        if tensor.is_floating_point():
            text = ("agrees(", view, ", ", expected.whole, f", {number(bound)})")
        statement = self.add(text, None)
        if contents.written_by:
            copy, at = Variable(view.layout.sizes, tensor.dtype), len(self.statements)
            self._last_read = (
                at,
                replace(
                    statement, value=(view,), target=copy, expected=Expected(expected.values, bound)
                ),
            )
        statement.origin = self.origin._replace(text=self.origin.text + GUARD)

    def leave_out(self, tensor: Tensor, op: object) -> None:
        """Keeps a result that only PyTorch has worked out from being taken for an input."""
        why = f"it reads a result of {op} that the machine does not work out"
        if tensor.numel() > 0:
            self._contents[tensor.untyped_storage()] = Contents(
                Variable((), tensor.dtype), lacking=why
            )

    def lend(self, tensor: Tensor) -> None:
        if contents := self.find(tensor):
            contents.lent = flat(tensor.untyped_storage(), contents.variable.dtype).clone()

    def add(self, value: Text, target: Variable | None, place: Text = ()) -> Statement:
        self.statements.append(Statement(self.origin, self.region, value, target, place))
        return self.statements[-1]

    def before_write(self, tensor: Tensor) -> None:
        """Saves what PyTorch is about to overwrite, if it is still needed."""
        tensor = real_view(tensor)
        if tensor.numel() == 0:
            return
        storage = tensor.untyped_storage()
        if not Layout.of(tensor).fills(storage.nbytes() // tensor.itemsize):
            self._release(self.contents(tensor))
        elif (contents := self.find(tensor)) and contents.unused is not None:
            self._output(storage, contents)
            contents.unused[:] = [pair for pair in contents.unused if pair[1] is not contents]
            contents.unused = None

    def write(self, tensor: Tensor, value: Text, shadow: Tensor | None) -> Statement:
        """Gives a tensor, which PyTorch has just written, a value of its own type and shape."""
        tensor = real_view(tensor)
        storage, layout = tensor.untyped_storage(), Layout.of(tensor)
        length = storage.nbytes() // tensor.itemsize
        if layout.fills(length):
            order = layout.order()
            if order != sorted(order):
                value = ("permute(", *value, f", {order})")
            contents = Contents(Variable(layout.permuted(order).sizes, tensor.dtype))
            contents.written_by = self.add(value, contents.variable)
        else:
            old = self.find(tensor) or self.take_in(tensor)
            contents = Contents(old.variable, shadow=old.shadow)
            if isinstance(old.variable, Input):
                contents.variable = Variable(old.variable.shape, tensor.dtype)
                self.add((old.variable.whole,), contents.variable)
            contents.written_by = self.add(
                value, contents.variable, subscripts(layout, old.variable)
            )
        if contents.shadow is None and shadow is not None:
            contents.shadow = flat(storage, tensor.dtype).clone()
        if contents.shadow is not None:
            layout.view(contents.shadow).copy_(tensor if shadow is None else real_view(shadow))
        self._contents[storage] = contents
        if not storage.resizable():
            self.lend(tensor)
        return contents.written_by

    def shadow(self, tensor: Tensor) -> Tensor | None:
        contents = self.find(tensor) if tensor.numel() > 0 else None
        if contents is None or contents.shadow is None:
            return None
        shadow = Layout.of(real_view(tensor)).view(contents.shadow)
        return torch.view_as_complex(shadow) if tensor.is_complex() else shadow

    def expect_use(self, results: Iterable[Tensor]) -> None:
        """If nothing reads any of an operation's results, they are outputs."""
        group: Unused = []
        for tensor in results:
            if (contents := self.find(tensor)) and not contents.lacking:
                self._release(contents)
                contents.unused = group
                group.append((tensor.untyped_storage(), contents))
        self._unused[id(group)] = group

    def _release(self, contents: Contents) -> None:
        for _, sibling in self._unused.pop(id(contents.unused), []):
            sibling.unused = None

    def _output(self, storage: UntypedStorage, contents: Contents) -> None:
        if contents.written_by is None:  # a draw or a literal, which costs at least its storing
            copy = Variable(contents.variable.shape, contents.variable.dtype)
            contents.written_by = self.add((contents.variable.whole,), copy)
        count = contents.variable.whole.layout.length
        values = flat(storage, contents.variable.dtype)[:count].clone()
        contents.written_by.expected = Expected(values, bound_of(values, contents.shadow))

    def show(self, tensor: Tensor) -> None:
        """Makes an output of a result that the user looks at."""
        contents = self.find(tensor) if tensor.layout == torch.strided else None
        if contents and contents.written_by:
            self._output(tensor.untyped_storage(), contents)

    def finish(self) -> None:
        """Makes outputs of the results that are alive, or that nothing has read."""
        for storage, contents in list(self._contents.items()):
            if contents.written_by is not None or contents.unused is not None:
                self._output(storage, contents)
            contents.shadow = contents.lent = contents.unused = None
        self._unused.clear()
        # With guards alone, a report would say that nothing was checked.
        if self._last_read and not any(statement.expected for statement in self.statements):
            self.statements.insert(*self._last_read)
