"""What a run found."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._process import Error
from ._request import Request

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Cost:
    """Of a part of a run. With no machine, as in functional mode, each is None."""

    cycles: int | None
    seconds: float | None
    joules: float | None


class NoSuchPartError(Error, KeyError):
    __str__ = Error.__str__


class Result:
    """A run of a workload on a machine. `json` is the whole report of `hdcsim run --json`."""

    __module__ = "hdcsim"

    def __init__(self, request: Request, buffers: Collection[str] = ()) -> None:
        self._request = request
        self.json = self._run(buffers)
        estimate = self.json["estimate"] or {}
        self.cycles: int | None = self.json["cycles"]
        self.seconds: float | None = self.json["seconds"]
        self.joules: float | None = estimate.get("joules")
        self.square_mm: float | None = estimate.get("square_mm")
        self.passed: bool | None = self.json["check"]["passed"]
        self.metrics: dict[str, Any] = self.json["metrics"]

    def _run(self, buffers: Collection[str]) -> dict[str, Any]:
        folder = self._request.scratch.path
        return self._request.report("run", *(f"--dump={b}={folder}/{b}.dump.npy" for b in buffers))

    def buffer(self, name: str) -> NDArray[Any]:
        """A buffer as the run left it. The first call for each repeats the run, to fetch it."""
        if not name.isidentifier():
            raise Error(f"there is no buffer {name!r}")
        file = self._request.scratch.path / f"{name}.dump.npy"
        if not file.exists() and self._run([name])["hashes"] != self.json["hashes"]:
            file.unlink()
            raise Error("the workload's files have changed since this run; run it again")
        array: NDArray[Any] = np.load(file)
        return array

    def _parts(self) -> list[str]:
        return list(dict.fromkeys(launch["name"] for launch in self.json["launches"]))

    def _is_within(self, launch: str, part: str) -> bool:
        return launch == part

    def _cost(self, launches: Iterable[dict[str, Any]]) -> Cost:
        if self.cycles is None:
            return Cost(None, None, None)
        listed = list(launches)
        return Cost(*(sum(one[key] for one in listed) for key in ("cycles", "seconds", "joules")))

    def __getitem__(self, name: str) -> Cost:
        """The cost of a region, or of all the launches of one name."""
        if name not in self:
            raise NoSuchPartError(f"the run has no part {name!r}, only {self._parts()}")
        return self._cost(
            one for one in self.json["launches"] if self._is_within(one["name"], name)
        )

    def __contains__(self, name: str) -> bool:
        return name in self._parts()

    def _table(self) -> "pd.DataFrame":
        import pandas as pd

        costs = [(name, self[name]) for name in self._parts()]
        if len(costs) != 1:
            costs.append(("total", Cost(self.cycles, self.seconds, self.joules)))
        return pd.DataFrame(
            [(f"{c.cycles:,}", f"{c.seconds:.3g}", f"{c.joules:.3g}") for _, c in costs],
            [name for name, _ in costs],
            ["cycles", "seconds", "joules"],
        )

    def _lines(self) -> list[str]:
        verdict = {True: "passed", False: "FAILED", None: "not checked"}[self.passed]
        area = "" if self.square_mm is None else f" ({self.square_mm:.3g} mm2)"
        return [
            f"{self.json['workload']} on {self.json['architecture']['name']}{area}: {verdict}",
            *(f"{name}: {value}" for name, value in self.metrics.items()),
            *(f"Warning: {warning}" for warning in self.json["warnings"]),
        ]

    def __repr__(self) -> str:
        return "\n".join(
            self._lines() + ([] if self.cycles is None else [self._table().to_string()])
        )

    def _repr_html_(self) -> str:
        table = "" if self.cycles is None else self._table().to_html()
        return f"<p>{'<br>'.join(map(escape, self._lines()))}</p>{table}"
