import pandas as pd
import pytest
import torchhd

import hdcsim

GRID = {
    "simd.width_bits": "64..1024x2",
    "cluster.cores": [1, 2, 4, 8],
    "dim": [256, 512, 1024],
    "llc.bytes": [0, 262144],
}
QUESTION = {
    "arch": "edge",
    "parameters": {"test_limit": 50},
    "minimise": "seconds",
    "require": ["area_mm2 <= 2.5", "dim >= 512 || accuracy > 2"],
    "out": "study",
}


def best(table):
    return table.loc[table.feasible, "seconds"].min()


def test_a_search_finds_the_best_of_its_grid_and_goes_on_where_it_stopped(tmp_path):
    def stored():
        return {file: file.stat().st_mtime_ns for file in tmp_path.glob("study/points/*.json")}

    first = hdcsim.search("classify", GRID, budget=12, **QUESTION)
    kept = stored()
    longer = hdcsim.search("classify", GRID, budget=24, **QUESTION)
    assert (len(first), len(kept), len(longer), len(stored())) == (12, 12, 24, 24)
    assert kept.items() <= stored().items()
    assert longer[list(GRID)][:12].equals(first[list(GRID)])
    assert longer.equals(pd.read_csv("study/results.csv"))
    assert "Pareto front" in (tmp_path / "study/report.html").read_text()
    assert best(longer) <= 1.05 * best(hdcsim.sweep("classify", GRID, **QUESTION))


def test_several_objectives_over_a_suite_with_points_that_cannot_run():
    grid = {"shared.banks": [0, 2, 8, 32], "clusters": [1, 2, 4], "core.policy": ["fair", "greedy"]}
    table = hdcsim.search(
        ["histogram", "reduce"], grid, 14, minimise=["histogram.seconds", "area_mm2"], prune=True
    )
    assert len(table.drop_duplicates(list(grid))) == 14
    assert set(table.status) == {"ok", "invalid"}
    assert table.pareto.sum() > 1


def test_a_function_makes_each_recording_once():
    made = []

    def model(dim):
        made.append(dim)
        a, b = torchhd.random(2, dim)
        with hdcsim.record() as program:
            torchhd.dot(a, b)
        return program

    grid = {"dim": [256, 4096, 65536], "simd.width_bits": [64, 256, 1024, 4096]}
    table = hdcsim.search(model, grid, budget=100, minimise="cycles", require="dim > 256")
    assert len(table) == 12
    assert sorted(made) == grid["dim"]
    assert set(table[table.pareto].dim) == {4096}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"budget": 0}, "budget must be"),
        ({"seed": 1.5}, "seed must be"),
        ({"vary": {}}, "what to vary"),
        ({"vary": {"seeed": [1, 2]}}, "did you mean 'seed'"),
        ({"vary": {"seed": "4..1"}}, "does not rise"),
        ({"vary": {"shared.banks": [0]}}, "shared.banks"),
        ({"minimise": "secs"}, "'secs' is not a column"),
        ({"require": "area < 2"}, "--require area < 2"),
        ({"slurm": True}, "nodes can see"),
    ],
)
def test_a_mistake_is_refused(options, cause):
    with pytest.raises(hdcsim.Error, match=cause):
        hdcsim.search("histogram", **{"vary": {"seed": range(20)}, **options})
