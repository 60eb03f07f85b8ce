"""Sweeps, of a workload or of a function that makes recordings."""

import csv
import hashlib
import inspect
import itertools
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ._process import Error
from ._request import Recorded, Request, Subject, Values, listed

if TYPE_CHECKING:
    import pandas as pd

Maker = Callable[..., Recorded | Sequence[Recorded]]
Studied = Subject | Sequence[Subject] | Maker


class NothingLoadsError(Error):
    """No point of a sweep has both a machine and inputs."""


def sweep(workload: Studied, vary: Values, **options: Any) -> "pd.DataFrame":
    """A row for each point of a grid, with the columns of results.csv.

    A list is a suite, all of which runs at each point. A function makes a recording, or a list of
    them, from those of the varied values that are its arguments.
    """
    grid = grid_of(vary)
    if not callable(workload):
        return required(swept(workload, grid, options))
    own = arguments_among(workload, grid)
    tables = []
    for chosen in itertools.product(*(grid[key] for key in own)):
        made = Made(workload, dict(zip(own, chosen, strict=True)))
        part = {key: [made.values[key]] if key in own else grid[key] for key in grid}
        try:
            tables.append(swept(made.suite, part, made.options(options)))
        except Error as error:
            tables.append(refused([made.values], error))
    return joined(tables, options)


def grid_of(vary: Values) -> dict[str, Any]:
    """Each key's values, as a list or as the command line's text."""
    if not isinstance(vary, Mapping):
        raise Error(f"vary must be a dict of keys and their values, not {vary!r}")
    grid = {key: given if isinstance(given, str) else listed(given) for key, given in vary.items()}
    for key, values in grid.items():
        if not values:
            raise Error(f"there are no values of {key!r} to try")
    return grid


def arguments_among(function: Maker, grid: Values) -> list[str]:
    signature = inspect.signature(function)
    own = [key for key in grid if key in signature.parameters]
    if text := next((key for key in own if isinstance(grid[key], str)), None):
        raise Error(f"the function takes {text!r}, so give its values as a list")
    try:
        signature.bind(**dict.fromkeys(own))
    except TypeError as error:
        raise Error(f"the varied keys do not suit the function: {error}") from None
    return own


class Made:
    """What a function made of some values. Those become its parameters, and so columns."""

    def __init__(self, function: Maker, arguments: Values) -> None:
        made = function(**arguments)
        self.suite: list[Recorded] = listed(made if isinstance(made, list | tuple) else [made])
        self.values = {
            key: np.asarray(v).item() if np.isscalar(v) else str(v) for key, v in arguments.items()
        }
        for one in self.suite:
            if not isinstance(one, Recorded):
                raise Error(f"the function must return a recording, not {type(one).__name__}")
            one._declare(self.values)

    def options(self, given: Values) -> Values:
        """With a folder of its own inside `out`."""
        name = hashlib.sha256(repr(sorted(self.values.items())).encode()).hexdigest()[:16]
        return {**given, "out": given.get("out") and Path(given["out"]) / name}


def swept(
    workload: Subject | Sequence[Subject],
    points: Values | list[Values],
    options: Values,
    keep_results: bool = True,
) -> "pd.DataFrame":
    """The results.csv of a grid, or of a list of points."""
    import pandas as pd

    given = options.get("out")
    request = Request(workload, {**options, "out": None}, Path(given, "inputs") if given else None)
    out = Path(given or request.scratch.path / "sweep")
    if isinstance(points, list):
        listing = request.new_file("points.csv")
        with listing.open("w", newline="") as file:
            rows = ([request.text(value) for value in point.values()] for point in points)
            csv.writer(file, quoting=csv.QUOTE_ALL).writerows([list(points[0]), *rows])
        request.add("points", request.kept(listing))
    else:
        for key, values in points.items():
            texts = [request.text(value).replace(",", r"\,") for value in listed(values)]
            request.add("vary", {key: values if isinstance(values, str) else ",".join(texts)})
    results = out / "results.csv"
    status, message = request.call("sweep", f"--out={out}")
    # Each point has a status of its own. A sweep that is refused may leave an older one's results.
    if (status not in (0, 1, 3) and "every point failed;" not in message) or not results.exists():
        message = re.sub(r"^.*/points\.csv(:\d+)?: ", "", message)  # which the user never saw
        raise (NothingLoadsError if "every point failed to load" in message else Error)(message)
    table = pd.read_csv(results, keep_default_na=False, na_values=["", "nan", "-nan"])
    if not keep_results:
        results.unlink()
        (out / "report.html").unlink()
    return table.replace(r"^'(?=[=+\-@])", "", regex=True)  # which was for spreadsheets


def refused(points: list[Values], error: Error) -> "pd.DataFrame":
    import pandas as pd

    cells = {"status": "invalid", "reason": str(error), "feasible": False, "pareto": False}
    return pd.DataFrame([{**point, **cells} for point in points])


def required(table: "pd.DataFrame") -> "pd.DataFrame":
    if not table["status"].isin(["ok", "mismatch", "pruned"]).any():
        raise Error(f"no point ran: {table['reason'].iloc[0]}")
    return table


def joined(tables: list["pd.DataFrame"], options: Values) -> "pd.DataFrame":
    """Several sweeps as one, with the Pareto front of all together."""
    import pandas as pd

    table = required(pd.concat(tables, ignore_index=True))
    signs = objectives(table, options)
    costs = table[list(signs)].to_numpy(float) * list(signs.values())
    rivals = costs[table["pareto"]]
    table["pareto"] = [
        bool(candidate and not ((rivals <= own).all(1) & (rivals < own).any(1)).any())
        for candidate, own in zip(table["pareto"], costs, strict=True)
    ]
    if options.get("out"):
        texts = table.replace(r"^(?=[=+\-@])", "'", regex=True)
        texts.to_csv(Path(options["out"]) / "results.csv", index=False)
    return table


def objectives(table: "pd.DataFrame", options: Values) -> dict[str, int]:
    """The columns to minimise, with 1, and to maximise, with -1."""
    least, most = (listed(options.get(key) or []) for key in ("minimise", "maximise"))
    if not least and not most:
        least, most = ["seconds", "energy_j", "area_mm2"], ["accuracy"]
    return {
        key: -1 if key in most else 1
        for key in least + most
        if key in table and table[key].notna().any()
    }
