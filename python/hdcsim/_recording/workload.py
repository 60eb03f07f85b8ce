"""Writes a recorded program as a workload's folder."""

import json
import keyword
import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from .._process import Error
from .layout import Layout
from .origins import Origin
from .program import TYPES, Input, Statement, Text, Variable, View, number, typed
from .rounding import largest
from .rules import definitions, functions

HEADING = "# A recording of PyTorch code, written by hdcsim.\n"
PROGRAM = "program.tensor"
# More tensors of one kind than this share a buffer, as those of a loop's many turns do.
FEW = 8
RESERVED = {"inf", "nan", "pi", "at", "region", "format", "without", "packed", "launch", "machine"}


def check_name(name: str) -> None:
    plain = isinstance(name, str) and name.isascii() and name.isidentifier() and name[0] != "_"
    if not plain or keyword.iskeyword(name) or name in RESERVED or name in ("seed", "recorded"):
        raise Error(f"{name!r} cannot name a buffer: use letters, digits and '_', and no keyword")


def printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


def quoted(text: str) -> str:
    """For the tensor language and for TOML alike."""
    return json.dumps(printable(text), ensure_ascii=False)


def label_of(origin: Origin) -> tuple[str, str]:
    """The `source` and the `text` that the report gives for a kernel."""
    text = origin.text[:300] + (f"  # in {origin.layer}" if origin.layer else "")
    return printable(f"{Path(origin.file).name}:{origin.line}"), printable(text).strip()


def live(statements: Sequence[Statement], named: set[Variable]) -> list[Statement]:
    """Those that an output or a guard needs. An input that is not named cannot fail its guard."""
    needed: set[Variable] = set()
    kept = []
    for statement in reversed(statements):
        reads = {view.variable for view in statement.reads()}
        if statement.target is None:
            wanted = any(not isinstance(one, Input) or one in named for one in reads)
        else:
            wanted = statement.expected is not None or statement.target in needed
        if wanted:
            kept.append(statement)
            needed |= reads | ({statement.target} if statement.target else set())
    return kept[::-1]


@dataclass(eq=False)
class Slot:
    """A tensor in a buffer of its own, or in one row of a shared buffer."""

    values: Tensor
    bound: float | None = None  # of an output
    buffer: str = ""
    row: int | None = None

    def __str__(self) -> str:
        return self.buffer if self.row is None else f"{self.buffer}[{self.row}]"

    def taken_from(self, dumped: Tensor) -> Tensor:
        own = dumped if self.row is None else dumped[self.row]
        return own.reshape(self.values.shape).to(self.values.dtype)


@dataclass
class Workload:
    statements: list[Statement]
    inputs: Mapping[str, View] = field(default_factory=dict)
    outputs: Mapping[Statement, str] = field(default_factory=dict)
    parameters: Mapping[str, object] = field(default_factory=dict)
    metrics: Mapping[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.statements = live(self.statements, {view.variable for view in self.inputs.values()})
        self.results: dict[Statement, Slot] = {}
        self._taken = {*self.inputs, *self.outputs.values(), *self.parameters, *functions()}
        self._counts: dict[str, int] = defaultdict(int)
        self._changed = {one.target for one in self.statements if one.place or one.settled}
        self._names: dict[Variable, str] = {}
        self._sources: dict[View, tuple[Slot, Layout]] = {}
        self._buffers: dict[str, list[Slot]] = {}
        self._make_buffers()
        self._varying: set[Variable] = (
            set()
        )  # so far in the program, those that a named input reaches

    def _new_name(self, stem: str) -> str:
        self._counts[stem] += 1
        name = f"{stem}{self._counts[stem]}"
        return self._new_name(stem) if name in self._taken else name

    def _make_buffers(self) -> None:
        kinds: dict[tuple[str, Hashable], list[Slot]] = defaultdict(list)
        views: dict[Input, dict[Layout, Origin]] = defaultdict(dict)
        for name, (variable, layout) in self.inputs.items():
            assert isinstance(variable, Input)
            self._buffers[name] = [Slot(layout.view(variable.values), buffer=name)]
            views[variable] = {}
        for statement in self.statements:
            for variable, layout in statement.reads():
                if isinstance(variable, Input):
                    views[variable].setdefault(layout, statement.origin)
            if statement.expected and statement.target:
                values, bound = statement.expected
                slot = self.results[statement] = Slot(values.reshape(statement.target.shape), bound)
                if statement in self.outputs:
                    slot.buffer = self.outputs[statement]
                    self._buffers[slot.buffer] = [slot]
                else:
                    kinds["output", (statement.origin, values.dtype, slot.values.shape)].append(
                        slot
                    )
        for variable, read in views.items():
            if slot_of_rest := self._find_sources(variable, list(read)):
                values = slot_of_rest.values
                kinds["input", (next(iter(read.values())), values.dtype, values.shape)].append(
                    slot_of_rest
                )
        for (stem, _), slots in kinds.items():
            for shared in [slots] if len(slots) > FEW else [[slot] for slot in slots]:
                name = self._new_name(stem)
                self._buffers[name] = shared
                for row, slot in enumerate(shared):
                    slot.buffer, slot.row = name, row if len(shared) > 1 else None

    def _find_sources(self, variable: Input, layouts: list[Layout]) -> Slot | None:
        """Finds each view of an input in a named buffer, or else in the slot that it returns."""
        named = {
            name: view.layout for name, view in self.inputs.items() if view.variable is variable
        }
        rest = []
        for layout in layouts:
            touched = [
                name for name, base in named.items() if layout.within(base) or layout.overlaps(base)
            ]
            found = layout.within(named[touched[0]]) if len(touched) == 1 else None
            if found:
                self._sources[View(variable, layout)] = self._buffers[touched[0]][0], found
            elif touched:
                raise Error(
                    f"the input {touched[0]!r} shares its memory with another tensor that the "
                    "recording uses; record with a clone of it"
                )
            else:
                rest.append(layout)
        if not rest or (variable.is_literal and len(variable.values) == 1):
            return None
        base = variable.first_seen
        if not (base and base.is_contiguous() and all(layout.within(base) for layout in rest)):
            base = variable.whole.layout
        slot = Slot(base.view(variable.values))
        for layout in rest:
            self._sources[View(variable, layout)] = (
                slot,
                layout._replace(offset=layout.offset - base.offset),
            )
        return slot

    def _view(self, view: View) -> str:
        variable, layout = view
        if view in self._sources:
            slot, layout = self._sources[view]
            name, shape = str(slot), tuple(slot.values.shape)
        elif isinstance(variable, Input):
            return self._text(
                typed((number(variable.values.item()),), variable.dtype, layout.sizes)
            )
        else:
            name, shape = self._names[variable], variable.shape
        if layout == Layout.row_major(shape):
            return name
        if layout.is_contiguous() and layout.length == math.prod(shape):
            return f"reshape({name}, {list(layout.sizes)})"
        return f"strided({name}, {list(layout.sizes)}, {list(layout.strides)}, {layout.offset})"

    def _text(self, text: Text) -> str:
        return "".join(part if isinstance(part, str) else self._view(part) for part in text)

    def _varies(self, view: View) -> bool:
        named = view in self._sources and self._sources[view][0].buffer in self.inputs
        return named or view.variable in self._varying

    def _lines_of(self, statement: Statement) -> Iterator[str]:
        value, target = self._text(statement.value), statement.target
        if target is None:
            yield f"assert {value}"
            return
        source = statement.value[0]
        if (
            value.isidentifier()
            and isinstance(source, View)
            and self._changed.isdisjoint([source.variable, target])
        ):
            name = self._names[target] = value
        else:
            name = self._names[target] = self._names.get(target) or self._new_name("t")
            yield f"{name}{self._text(statement.place) or ' ='} {value}"
        if any(map(self._varies, statement.reads())):
            self._varying.add(target)
        if statement.settled:
            when = "if recorded: " if target in self._varying else ""
            yield f"{when}{name} = {self._text(statement.settled)}  # at a near tie, as PyTorch did"
        if statement in self.results:
            yield f"{self.results[statement]} = {name}"

    def _program(self) -> str:
        lines = []
        region, origin = None, None
        for statement in self.statements:
            if statement.region != region:
                region = statement.region
                lines.append(f"region {quoted(region)}:")
            if statement.origin != origin:
                origin = statement.origin
                file, text = Path(origin.file).name, label_of(origin)[1]
                lines.append(f"    at {quoted(file)}, {origin.line}, {quoted(text)}")
            lines += [f"    {line}" for line in self._lines_of(statement)]
        body = "\n".join(lines)
        return f"{HEADING}format 1\n\n{definitions(body)}\n{body}\n"

    def widest_bound(self) -> float:
        """Of any output, as a share of its largest element."""
        bounded = [slot for slot in self.results.values() if slot.bound]
        return max(
            (slot.bound / (largest(slot.values) or 1) for slot in bounded if slot.bound),
            default=0.0,
        )

    def _entry(self, folder: Path, name: str, slots: list[Slot]) -> str:
        """Writes a buffer's file, and returns its line of the workload file."""
        values = slots[0].values if len(slots) == 1 else torch.stack([s.values for s in slots])
        kind = TYPES[values.dtype].replace("bool", "u8")
        bounds = [slot.bound for slot in slots if slot.bound is not None]
        file = f"{'expected' if bounds else 'inputs'}/{name}.npy"
        (folder / file).parent.mkdir(exist_ok=True)
        np.save(folder / file, (values.float() if kind == "bf16" else values).contiguous().numpy())
        entry = f'{name} = {{ type = "{kind}", shape = {list(values.shape)}, '
        if not bounds:
            return entry + f'file = "{name if name in self.inputs else file}" }}'
        check = "bound" if max(bounds) > 0 else "exact"
        check = f"recorded ? '{check}' : 'none'" if self.inputs else check
        bound = f", absolute = {min(max(bounds), 1e308)!r}" if max(bounds) > 0 else ""
        return entry + f'expect = "{file}", check = "{check}"{bound} }}'

    def write(self, folder: Path) -> None:
        (folder / PROGRAM).write_text(self._program(), encoding="utf-8")
        given = " || ".join(f"{name}.given" for name in self.inputs) or "0"
        lines = [f'{HEADING}format = 1\nprogram = "{PROGRAM}"\nmax_cycles = 0\n\n[parameters]']
        lines += [f'{name} = {{ path = "inputs/{name}.npy" }}' for name in self.inputs]
        lines += [f"{name} = {toml_value(value)}" for name, value in self.parameters.items()]
        lines += [
            "\n[constants]",
            f'recorded = "!({given})"  # the inputs are those that PyTorch had',
        ]
        lines += ["\n[buffers]", *(self._entry(folder, *pair) for pair in self._buffers.items())]
        metrics = {"widest_bound": float(f"{self.widest_bound():.2g}"), **self.metrics}
        metrics = {name: value for name, value in metrics.items() if math.isfinite(value)}
        lines += ["\n[metrics]"]
        lines += [
            f"{quoted(name)} = \"recorded ? {value!r} : 'unknown'\""
            for name, value in metrics.items()
        ]
        (folder / "workload.toml").write_text("\n".join(lines) + "\n", encoding="utf-8")


def toml_value(value: object) -> str:
    value = value.item() if isinstance(value, np.generic) else value
    return quoted(value) if isinstance(value, str) else repr(value).lower()
