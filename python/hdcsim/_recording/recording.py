"""A recording, and the result of running one."""

import sys
import warnings
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from torch import Tensor

from .._process import Error
from .._request import Name, Request, Scratch
from .audit import settle_near_ties
from .layout import Layout
from .memory import Memory
from .modes import recording_into
from .origins import Origins
from .program import Expected, Input, Statement, Variable, View
from .result import RecordedResult, own_view
from .tracer import Tracer
from .workload import HEADING, Workload, check_name


class Recording:
    """What PyTorch computed inside a `with` statement.

    `metrics` takes figures of your own, such as an accuracy, for reports and sweeps to show.
    """

    def __init__(self) -> None:
        self.metrics: dict[str, float] = {}
        self._tracer: Tracer | None = None
        self._exits = ExitStack()
        self._fault: str | None = (
            "nothing has been recorded: use `with hdcsim.record() as program:`"
        )
        self._near_ties: int | None = None
        self._parameters: Mapping[str, object] = {}
        self._written: tuple[object, Workload, Scratch] | None = None

    def __enter__(self) -> Self:
        if self._tracer is not None:
            raise Error("a recording is made once; call hdcsim.record() for another")
        self._tracer = Tracer(Origins(sys._getframe(1)))
        self._exits.enter_context(recording_into(self._tracer))
        self._fault = "the recording is still open; use it after its `with` statement"
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> None:
        assert self._tracer is not None
        self._exits.close()
        if kind is None:
            self._tracer.finish()
        self._fault = f"the recording was cut short by {error!r}" if kind else None

    def __repr__(self) -> str:
        return (
            f"<hdcsim recording: {self._fault or f'{len(self._memory.statements):,} statements'}>"
        )

    @property
    def _memory(self) -> Memory:
        if self._fault or self._tracer is None:
            raise Error(self._fault)
        return self._tracer.memory

    def _built(self, statements: list[Statement], **names: Any) -> Workload:
        try:
            metrics = {str(name): float(value) for name, value in self.metrics.items()}
        except (TypeError, ValueError, RuntimeError) as error:
            raise Error(f"each of a recording's metrics must be one number: {error}") from None
        return Workload(
            statements,
            parameters=self._parameters,
            metrics={"near_ties": self._near_ties or 0, **metrics},
            **names,
        )

    def _settled(self) -> list[Statement]:
        statements = self._memory.statements
        if not any(statement.expected for statement in statements):
            raise Error("the recording has no operation of PyTorch's that computes anything")
        if self._near_ties is None:
            self._near_ties = settle_near_ties(statements)
        return statements

    def _declare(self, parameters: Mapping[str, object]) -> None:
        self._parameters = parameters

    def _workload(self) -> Path:
        state = repr((self._parameters, self.metrics))
        if self._written is None or self._written[0] != state:
            workload, scratch = self._built(self._settled()), Scratch()
            (scratch.path / "recording").mkdir()
            workload.write(scratch.path / "recording")
            self._written = state, workload, scratch
        return self._written[2].path / "recording"

    def run(
        self,
        arch: Name | None = None,
        settings: Mapping[str, Any] | None = None,
        parameters: Mapping[str, Any] | None = None,
        **options: Any,
    ) -> RecordedResult:
        """Simulates it, and checks it against PyTorch. Takes what `hdcsim.run` does."""
        request = Request(
            self, options | {"arch": arch, "settings": settings, "parameters": parameters}
        )
        self._workload()
        assert self._written
        assert self._tracer
        return RecordedResult(
            request, self._written[1], self._tracer, options.get("mode") != "timing"
        )

    def save(
        self,
        folder: Name,
        inputs: Mapping[str, Tensor] | None = None,
        outputs: Mapping[str, Tensor] | None = None,
    ) -> None:
        """Writes a workload that needs no Python: `-p` gives an input, `--dump` an output."""
        inputs, outputs = ({} if given is None else given for given in (inputs, outputs))
        if not (isinstance(inputs, Mapping) and isinstance(outputs, Mapping)):
            raise Error('inputs and outputs are tensors by name, as in inputs={"x": x}')
        if inputs and self._tracer and self._tracer.forked:
            warnings.warn(
                "another process, such as a data loader's worker, began during the recording; what "
                "it gave back is fixed, even if it came from a named input",
                stacklevel=2,
            )
        for name in [*inputs, *outputs]:
            check_name(name)
        if both := inputs.keys() & outputs.keys():
            raise Error(f"{min(both)!r} cannot name both an input and an output")
        statements = list(self._settled())
        named = {self._output(name, tensor, statements): name for name, tensor in outputs.items()}
        views = {name: self._input(name, tensor) for name, tensor in inputs.items()}
        workload = self._built(statements, inputs=views, outputs=named)
        path = Path(folder)
        try:
            path.mkdir(parents=True, exist_ok=True)
            marked = path / "workload.toml"
            ours = marked.is_file() and marked.read_bytes().startswith(HEADING.encode())
            if not ours and any(path.iterdir()):
                raise Error(
                    f"{path} holds other files than a saved recording; choose another folder"
                )
            workload.write(path)
        except OSError as error:
            raise Error(f"cannot save the recording: {error}") from None

    def _input(self, name: str, tensor: Tensor) -> View:
        own = own_view(tensor, f"the input {name!r}")
        variable = self._memory.inputs.get(own.untyped_storage())
        if variable is None or variable.dtype != own.dtype:
            cause = "computes" if self._memory.find(own) else "does not read"
            raise Error(f"{name!r} cannot be an input: the recording {cause} it")
        return View(variable, Layout.of(own))

    def _output(self, name: str, tensor: Tensor, statements: list[Statement]) -> Statement:
        """Adds the statement that fills a named buffer, where the tensor was last written."""
        own = own_view(tensor, f"the output {name!r}")
        contents, layout = self._memory.find(own), Layout.of(own)
        if contents is None or contents.lacking:
            raise Error(f"{name!r} cannot be an output: the recording does not compute it")
        source = contents.written_by or statements[-1]
        if isinstance(contents.variable, Input):
            values, bound = contents.variable.values, 0.0
        else:
            assert source.expected
            values, bound = source.expected
        view, copy = View(contents.variable, layout), Variable(layout.sizes, own.dtype)
        output = Statement(
            source.origin,
            source.region,
            (view,),
            copy,
            expected=Expected(layout.view(values), bound),
        )
        place = next(
            n
            for n, one in enumerate(statements)
            if one.target is source.target and one.value is source.value
        )
        statements.insert(place + 1, output)
        if contents.written_by and layout.fills(len(values)):  # and so it need not be stored twice
            statements[place] = replace(source, expected=None)
        return output
