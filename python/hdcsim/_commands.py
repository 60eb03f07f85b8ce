"""`run` and `compare`. Any other keyword is the command line's option of that name."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ._request import Name, Recorded, Request, Subject, Values, listed
from ._result import Result

if TYPE_CHECKING:
    import pandas as pd


def run(
    workload: Subject,
    arch: Name | None = None,
    settings: Values | None = None,
    parameters: Values | None = None,
    **options: Any,
) -> Result:
    """Simulates a workload or a recording on a machine, and checks its result."""
    options |= {"arch": arch, "settings": settings, "parameters": parameters}
    if isinstance(workload, Recorded):
        return workload.run(**options)
    return Result(Request(workload, options))


def compare(workload: Subject, machines: Iterable[Name], **options: Any) -> "pd.DataFrame":
    """A row for each machine. The first is the baseline of `speedup` and `energy_ratio`."""
    import pandas as pd

    report = Request(workload, options | {"arch": listed(machines)}).report("compare")
    rows = []
    for machine, one in zip(report["machines"], report["runs"], strict=True):
        row = {
            "arch": machine["name"],
            "cycles": one["cycles"],
            "seconds": one["seconds"],
            "joules": one["estimate"]["joules"],
            "square_mm": one["estimate"]["square_mm"],
            "speedup": machine["speedup"],
            "energy_ratio": machine["energy_ratio"],
            "passed": one["check"]["passed"],
        }
        rows.append(row | {f"metrics.{k}" if k in row else k: v for k, v in one["metrics"].items()})
    return pd.DataFrame(rows)
