"""A search of a grid. Optuna chooses each batch of points, and a sweep simulates it."""

import itertools
import math
import random
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from importlib.util import find_spec
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np

from ._process import Error
from ._request import Scratch, Values, listed
from ._sweep import (
    Made,
    NothingLoadsError,
    Studied,
    arguments_among,
    grid_of,
    joined,
    objectives,
    refused,
    required,
    swept,
)

if TYPE_CHECKING:
    import optuna
    import pandas as pd

Place = tuple[int, ...]  # for each key, the position of its value
# So many are chosen at random, before there is anything to learn from.
FIRST_POINTS = 8
MOST_VALUES = 100_000  # of one key, as in a sweep


def search(
    workload: Studied,
    vary: Values,
    budget: int = 60,
    seed: int = 1,
    batch: int | None = None,
    **options: Any,
) -> "pd.DataFrame":
    """As `sweep`, but of at most `budget` points, which are chosen `batch` at a time.

    With `out`, the same call goes on where it stopped, and so does one with a larger budget.
    """
    if missing := [name for name in ("optuna", "scipy", "torch") if find_spec(name) is None]:
        raise Error(f"a search needs {', '.join(missing)}: pip install 'hdcsim[search]'")
    batch = (FIRST_POINTS if options.get("slurm") else 2) if batch is None else batch
    for name, number, least in (("budget", budget, 1), ("batch", batch, 1), ("seed", seed, 0)):
        if not isinstance(number, Integral) or not least <= int(number) < 2**32:
            raise Error(f"{name} must be a whole number from {least}, not {number!r}")
    if options.get("slurm") and not options.get("out"):
        raise Error("with slurm, give a folder that the nodes can see as out")
    scratch = Scratch()
    space = Space(vary, seed)
    points = Points(workload, space, {**options, "out": options.get("out") or scratch.path})
    with quiet_optuna():
        while (left := min(budget, space.size) - len(points.rows)) > 0:
            taken = set(points.rows)
            if len(taken) < FIRST_POINTS or not any(points.ran()):
                places = [space.anywhere(taken) for _ in range(FIRST_POINTS)][:left]
            else:
                study = points.study(seed)
                places = [space.proposed(study, taken) for _ in range(min(batch, left))]
            points.simulate(places)
    return points.table()


@contextmanager
def quiet_optuna() -> Iterator[None]:
    import optuna

    level = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
            yield
    finally:
        optuna.logging.set_verbosity(level)


def expanded(text: str) -> Iterator[Any]:
    """The values that `--vary` takes this text for."""
    for item in re.split(r"(?<!\\),", text):
        if steps := re.fullmatch(r"\s*(-?\d+)\.\.(-?\d+)(?:([+x])(\d+))?\s*", item):
            first, last, step = int(steps[1]), int(steps[2]), int(steps[4] or 1)
            if last < first or (first < 1 or step < 2 if steps[3] == "x" else step < 1):
                raise Error(f"the range {item!r} does not rise to its end")
            powers = (first * step**n for n in range(64) if first * step**n <= last)
            yield from powers if steps[3] == "x" else range(first, last + 1, step)
        else:
            yield item.replace(r"\,", ",")


class Space:
    """The grid. Numbers are in order, so that the optimiser knows their neighbours."""

    def __init__(self, vary: Values, seed: int) -> None:
        from optuna.distributions import CategoricalDistribution, IntDistribution

        self.values: dict[str, list[Any]] = {}
        self.distributions: dict[str, optuna.distributions.BaseDistribution] = {}
        self.given = grid_of(vary)
        for key, given in self.given.items():
            values = list(
                itertools.islice(
                    expanded(given) if isinstance(given, str) else given, MOST_VALUES + 1
                )
            )
            if len(values) > MOST_VALUES:
                raise Error(f"{key}: a key has at most {MOST_VALUES} values")
            try:
                numbered = {Decimal(str(value)): value for value in values}
                ordered, values = True, [numbered[number] for number in sorted(numbered)]
            except ArithmeticError:
                unique = {v if isinstance(v, str) else n: v for n, v in enumerate(values)}
                ordered, values = False, list(unique.values())
            self.values[key] = values
            self.distributions[key] = (
                IntDistribution(0, len(values) - 1)
                if ordered
                else CategoricalDistribution(range(len(values)))
            )
        if not self.values:
            raise Error("say what to vary")
        self.counts = [len(values) for values in self.values.values()]
        self.size = math.prod(self.counts)
        self.random = random.Random(int(seed))

    def point(self, place: Place) -> dict[str, Any]:
        return {key: self.values[key][n] for key, n in zip(self.values, place, strict=True)}

    def positions(self, place: Place) -> dict[str, int]:
        return dict(zip(self.values, place, strict=True))

    def near(self, place: Place, taken: set[Place]) -> Place:
        """Takes the place, or the first that a random walk from there finds free."""
        while place in taken and len(taken) < self.size:
            at = self.random.randrange(len(place))
            moved = (place[at] + self.random.choice((-1, 1))) % self.counts[at]
            place = (*place[:at], moved, *place[at + 1 :])
        taken.add(place)
        return place

    def anywhere(self, taken: set[Place]) -> Place:
        return self.near(tuple(map(self.random.randrange, self.counts)), taken)

    def proposed(self, study: "optuna.Study", taken: set[Place]) -> Place:
        trial = study.ask(self.distributions)
        return self.near(tuple(trial.params[key] for key in self.values), taken)


def sides_of(constraint: object) -> tuple[str, str] | None:
    """What must be less, and what more, if it is one comparison."""
    plain = re.fullmatch(r'([^<>=!&|?"]+)([<>])=?([^<>=!&|?"]+)', str(constraint))
    if not plain or plain[1].count("(") != plain[1].count(")"):
        return None
    return (plain[1], plain[3]) if plain[2] == "<" else (plain[3], plain[1])


class Points:
    """Those that have been simulated."""

    def __init__(self, workload: Studied, space: Space, options: Values) -> None:
        self.workload, self.space, self.options = workload, space, options
        self.rows: dict[Place, dict[Any, Any]] = {}
        self.own = arguments_among(workload, space.given) if callable(workload) else []
        self.made: dict[Place, Made] = {}
        # By how much a constraint is met says more than whether it is.
        self.sides = [s for s in map(sides_of, listed(options.get("require") or [])) if s]

    def _sweeps(
        self, places: list[Place], options: Values, last: bool = False
    ) -> Iterator[tuple[list[Place], "pd.DataFrame"]]:
        """One for each recording that these places need. Only the last leave their results."""
        groups: dict[Place, list[Place]] = {}
        for place in places:
            positions = self.space.positions(place)
            groups.setdefault(tuple(positions[key] for key in self.own), []).append(place)
        for own, group in groups.items():
            points: list[Values] = [self.space.point(place) for place in group]
            suite, given = self.workload, options
            if callable(suite):
                if own not in self.made:
                    self.made[own] = Made(suite, {key: points[0][key] for key in self.own})
                made = self.made[own]
                suite, given = made.suite, made.options(options)
                points = [{**point, **made.values} for point in points]
            try:
                yield group, swept(suite, points, given, keep_results=last)
            except NothingLoadsError as error:
                yield group, refused(points, error)
            except Error as error:
                if "--column _" not in str(error):
                    raise
                # The mistake is in a constraint, which a sweep without its sides will name.
                swept(suite, points, {**given, "column": self.options.get("column")}, False)
                raise

    def simulate(self, places: list[Place]) -> None:
        given = self.options.get("column") or []
        columns = [f"{k}={v}" for k, v in given.items()] if hasattr(given, "items") else given
        sides = [
            f"_{name}{n}={side}"
            for n, pair in enumerate(self.sides)
            for name, side in zip(("less", "more"), pair, strict=True)
        ]
        options = {**self.options, "column": listed(columns) + sides}
        try:
            sweeps = list(self._sweeps(places, options))
        except Error:
            if not self.rows:
                raise
            # The question may name a column that only earlier points have.
            sweeps = list(self._sweeps([*self.rows, *places], options))
        found: dict[Place, dict[Any, Any]] = {}
        for group, table in sweeps:
            found.update(zip(group, table.to_dict("records"), strict=True))
        self.rows |= {place: found[place] for place in places}

    def ran(self) -> list[bool]:
        return [row["status"] == "ok" for row in self.rows.values()]

    def _excesses(self, table: "pd.DataFrame") -> "pd.DataFrame":
        """A column for each constraint, which is above 0 where it fails."""
        pairs = [(table[f"_less{n}"], table[f"_more{n}"]) for n in range(len(self.sides))]
        if "estimate.max_clock_ghz" in table and not table["estimate.clock_met"].all():
            limit = table["estimate.max_clock_ghz"]
            pairs.append((table["cycles"] / table["seconds"] / 1e9, limit))
        excesses = table[[]].copy()
        for n, (less, more) in enumerate(pairs):
            positive = not ((less <= 0).any() or (more <= 0).any())
            excesses[str(n)] = np.log(less / more) if positive else less - more
        unexplained = ~table["feasible"].astype(bool) & ~(excesses > 0).any(axis=1)
        if unexplained.any():
            excesses["other"] = np.where(unexplained, 1.0, -1.0)
        return excesses.fillna(excesses.max()).fillna(1.0)

    def study(self, seed: int) -> "optuna.Study":
        """All that is known, on scales that suit it now. A point that did not run is the worst."""
        import optuna
        import pandas as pd

        table = pd.DataFrame(list(self.rows.values()))
        costs = table[[]].copy()
        for key, sign in objectives(table, self.options).items():
            costs[key] = sign * (table[key] if (table[key] <= 0).any() else np.log(table[key]))
        if costs.columns.empty:
            raise Error("say what to minimise or maximise")
        costs = costs.replace([np.inf, -np.inf], np.nan)
        sampler = optuna.samplers.GPSampler(seed=(seed + len(table)) % 2**32, n_startup_trials=0)
        study = optuna.create_study(directions=["minimize"] * costs.shape[1], sampler=sampler)
        for place, cost, excess in zip(
            self.rows,
            costs.fillna(costs.max()).fillna(0).to_numpy().tolist(),
            self._excesses(table).to_dict("records"),
            strict=True,
        ):
            study.enqueue_trial(self.space.positions(place))
            trial = study.ask(self.space.distributions)
            for name, value in excess.items():
                trial.set_constraint(str(name), value)
            study.tell(trial, cost)
        return study

    def table(self) -> "pd.DataFrame":
        """A sweep of all, which only reads what is stored, writes the report."""
        tables = [table for _, table in self._sweeps(list(self.rows), self.options, last=True)]
        return joined(tables, self.options) if callable(self.workload) else required(tables[0])
