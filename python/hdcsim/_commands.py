"""The commands. Any other keyword is the command line's option of that name."""

import inspect
import itertools
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ._process import Error
from ._request import Name, Recorded, Request, Subject
from ._result import Result

if TYPE_CHECKING:
    import pandas as pd

Values = Mapping[str, Any]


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


def sweep(
    workload: Subject | Callable[..., Recorded], vary: Values, **options: Any
) -> "pd.DataFrame":
    """A row for each point of a grid, with the columns of results.csv.

    A function makes a recording from those of the varied values that are its arguments.
    """
    import pandas as pd

    grid = {
        key: values if isinstance(values, str) else listed(values) for key, values in vary.items()
    }
    for key, values in grid.items():
        if not values:
            raise Error(f"there are no values of {key!r} to try")
    if not callable(workload):
        return swept(workload, grid, options)
    own = [key for key in grid if key in inspect.signature(workload).parameters]
    if text := next((key for key in own if isinstance(grid[key], str)), None):
        raise Error(f"the function takes {text!r}, so give its values as a list")
    tables = []
    for number, chosen in enumerate(itertools.product(*(listed(grid[key]) for key in own))):
        point = dict(zip(own, chosen, strict=True))
        recording = workload(**point)
        if not isinstance(recording, Recorded):
            raise Error(f"the function must return a recording, not {type(recording).__name__}")
        # As parameters of the workload they are columns, which expressions can name.
        point = {key: v if np.isscalar(v) else str(v) for key, v in point.items()}
        recording._declare(point)
        out = options.get("out") and Path(options["out"]) / str(number)
        rest = {key: [point[key]] if key in own else grid[key] for key in grid}
        try:
            tables.append(swept(recording, rest, options | {"out": out}))
        except Error as error:
            refused = {
                "status": "invalid",
                "reason": str(error),
                "feasible": False,
                "pareto": False,
            }
            tables.append(pd.DataFrame([point | refused]))
    table = pd.concat(tables, ignore_index=True)
    require_results(table)
    table["pareto"] = on_front(table, options)
    if options.get("out"):
        texts = table.replace(r"^(?=[=+\-@])", "'", regex=True)
        texts.to_csv(Path(options["out"]) / "results.csv", index=False)
    return table


def listed(values: Any) -> list[Any]:
    return list(values) if np.iterable(values) and not isinstance(values, str) else [values]


def require_results(table: "pd.DataFrame") -> None:
    if not table["status"].isin(["ok", "mismatch"]).any():
        raise Error(f"no point ran: {table['reason'].iloc[0].removeprefix('no point ran: ')}")


def swept(workload: Subject, grid: Values, options: Values) -> "pd.DataFrame":
    import pandas as pd

    request = Request(workload, {**options, "out": None})
    for key, values in grid.items():
        texts = [request.text(value).replace(",", r"\,") for value in listed(values)]
        request.add("vary", {key: values if isinstance(values, str) else ",".join(texts)})
    out = Path(options.get("out") or request.scratch.path / "sweep")
    results = out / "results.csv"
    status, message = request.call("sweep", f"--out={out}")
    # Each point has a status of its own. A sweep that is refused may leave an older one's results.
    if status not in (0, 1, 3) or not results.exists():
        raise Error(message)
    table = pd.read_csv(results, keep_default_na=False, na_values="")
    require_results(table)
    return table.replace(r"^'(?=[=+\-@])", "", regex=True)  # which was for spreadsheets


def on_front(table: "pd.DataFrame", options: Values) -> list[bool]:
    """Which rows of several sweeps are on the Pareto front of all of them together."""
    least, most = (listed(options.get(key) or []) for key in ("minimise", "maximise"))
    if not least and not most:
        least, most = ["seconds", "energy_j", "area_mm2"], ["accuracy"]
    signs = {
        key: -1 if key in most else 1
        for key in least + most
        if key in table and table[key].notna().any()
    }
    costs = table[list(signs)].to_numpy(float) * list(signs.values())
    rivals = costs[table["pareto"]]
    return [
        bool(candidate and not ((rivals <= own).all(1) & (rivals < own).any(1)).any())
        for candidate, own in zip(table["pareto"], costs, strict=True)
    ]
