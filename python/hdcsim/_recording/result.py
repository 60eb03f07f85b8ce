"""The result of running a recording."""

import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING

import torch
from torch import Tensor

from .._process import Error
from .._request import Request
from .._result import Result
from .layout import Layout
from .memory import GUARD, real_view
from .origins import Origin
from .program import Input
from .tracer import Tracer
from .workload import Workload, label_of

if TYPE_CHECKING:
    import pandas as pd

WIDE_BOUND = 0.1


def own_view(tensor: Tensor, what: str) -> Tensor:
    if not isinstance(tensor, Tensor) or tensor.layout != torch.strided:
        raise Error(f"{what} must be a dense tensor, not {type(tensor).__name__}")
    own = tensor.detach().as_subclass(Tensor)
    if own.is_conj() or own.is_neg():
        raise Error(f"{what} is a conjugate view; call resolve_conj() on it while recording")
    return real_view(own)


class RecordedResult(Result):
    def __init__(
        self, request: Request, workload: Workload, tracer: Tracer, has_values: bool
    ) -> None:
        self._workload, self._tracer = workload, tracer
        super().__init__(request, {slot.buffer for slot in workload.results.values() if has_values})
        self.near_ties: int = self.metrics["near_ties"]
        if self.passed and self.metrics["widest_bound"] > WIDE_BOUND:
            warnings.warn(
                f"rounding can move a result by {self.metrics['widest_bound']:.0%} of its tensor's "
                "largest element, so the check says little about it and what follows from it",
                stacklevel=3,
            )
        host = self.json["host"]
        host["reference_seconds"] = host["all_reference_seconds"] = tracer.seconds
        host["speedup"] = tracer.seconds / self.seconds if self.seconds else None

    def value(self, tensor: Tensor) -> Tensor:
        """A tensor as the simulated machine left it at the end of the recording."""
        own = own_view(tensor, "this")
        contents = self._tracer.memory.find(own)
        if own.numel() == 0:
            return tensor.detach().clone()
        if contents is None or contents.lacking or contents.variable.dtype != own.dtype:
            raise Error("the recording does not compute this tensor")
        if contents.written_by is None:
            assert isinstance(contents.variable, Input)
            values = contents.variable.values
        else:
            slot = self._workload.results[contents.written_by]
            values = slot.taken_from(torch.from_numpy(self.buffer(slot.buffer))).flatten()
        found = Layout.of(own).view(values).clone(memory_format=torch.contiguous_format)
        return torch.view_as_complex(found) if tensor.is_complex() else found

    def _parts(self) -> list[str]:
        paths = [*super()._parts(), *(name for name in self._tracer.regions if name != "main")]
        steps = [path.split("/") for path in paths]
        return list(dict.fromkeys("/".join(s[: n + 1]) for s in steps for n in range(len(s))))

    def _is_within(self, launch: str, part: str) -> bool:
        """An inner region goes by its own name too, unless an outer one has that."""
        outer = any(f"{name}/".startswith(f"{part}/") for name in self._tracer.regions)
        return f"{launch}/".startswith(f"{part}/") if outer else f"/{part}/" in f"/{launch}/"

    def __contains__(self, name: str) -> bool:
        return any(self._is_within(part, name) for part in self._parts())

    def _by(self, columns: dict[str, Callable[[Origin], object]]) -> "pd.DataFrame":
        import pandas as pd

        if self.cycles is None:
            raise Error("a run with no machine has no cycles")
        origins = {
            label_of(origin): origin for origin in {s.origin for s in self._workload.statements}
        }
        table = pd.DataFrame(
            {name: of(origins[kernel["source"], kernel["text"]]) for name, of in columns.items()}
            | {key: kernel[key] for key in ("cycles", "joules")}
            for kernel in self.json["fit"]["kernels"]
        )
        return table.groupby(list(columns), sort=False, as_index=False).sum()

    def by_line(self) -> "pd.DataFrame":
        """The cost of each of your lines, the greatest first."""
        table = self._by(
            {
                "file": lambda o: o.file,
                "line": lambda o: o.line,
                "code": lambda o: o.text.removesuffix(GUARD),
            }
        )
        ordered = table.sort_values("cycles", ascending=False, kind="stable", ignore_index=True)
        return ordered[["file", "line", "cycles", "joules", "code"]]

    def by_layer(self) -> "pd.DataFrame":
        """The cost of each torch.nn.Module, less those that it calls, in the order of the run."""
        return self._by({"layer": lambda origin: origin.layer})
