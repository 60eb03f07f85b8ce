import numpy as np
import pandas as pd
import pytest
import torch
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
        ["histogram", "reduce"],
        grid,
        14,
        minimise=["histogram.seconds", "area_mm2"],
        require="clusters < 4",
        prune=True,
    )
    assert len(table.drop_duplicates(list(grid))) == 14
    assert set(table.status) == {"ok", "invalid", "pruned"}
    assert table.pareto.sum() > 1


def dot_product(dim):
    torch.manual_seed(0)
    a, b = torchhd.random(2, dim)
    with hdcsim.record() as program:
        torchhd.dot(a, b)
    return program


SMALL = {"clusters": [1, 2, 4], "shared.banks": [2, 8, 16, 32]}


@pytest.mark.parametrize(
    "given",
    [
        lambda: {"workload": "histogram", "parameters": {"input": np.arange(99, dtype="u1")}},
        lambda: {"workload": [dot_product(256), dot_product(512)]},
    ],
)
def test_arrays_and_recordings_lie_in_the_folder_so_that_it_resumes(tmp_path, given):
    for _ in range(2):
        hdcsim.search(**given(), vary=SMALL, budget=10, out="study")
    assert len(list(tmp_path.glob("study/points/*.json"))) == 10
    assert not (tmp_path / "study/earlier").exists()
    assert "/hdcsim-" not in (tmp_path / "study/report.html").read_text()


def test_a_search_that_is_cut_short_leaves_no_results(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    hdcsim.search("reduce", SMALL, budget=9, out="study")
    monkeypatch.setattr("hdcsim._search.Points.study", interrupt)
    with pytest.raises(KeyboardInterrupt):
        hdcsim.search("reduce", SMALL, budget=12, out="study")
    assert not (tmp_path / "study/results.csv").exists()


def test_columns_that_some_points_lack_or_that_are_no_numbers():
    table = hdcsim.search(
        "histogram",
        {"arch": ["edge", "default", "edge"], "clusters": "1..4", "clock_ghz": "3e-1,.1,0.2"},
        budget=30,
        parameters={"bytes": 999},
        column={"w": "0 / (clusters - 1) + seconds"},
        minimise="w",
        require="utilisation.simd < 2",
    )
    assert len(table) == 24
    assert table.w.isna().equals(table.clusters == 1)


def test_a_function_makes_each_recording_once():
    made = []

    def model(dim):
        made.append(dim)
        return dot_product(dim)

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
        ({"vary": ["seed"]}, "must be a dict"),
        ({"vary": {"seed": "1..99999999999"}}, "at most"),
        ({"workload": dot_product}, "missing a required argument: 'dim'"),
        ({"out": "/dev/null"}, "cannot write"),
        ({"vary": {"seeed": [1, 2]}}, "^unknown.*did you mean 'seed'"),
        ({"vary": {"seed": "4..1"}}, "does not rise"),
        ({"vary": {"shared.banks": [0]}}, "shared.banks"),
        ({"minimise": "secs"}, "'secs' is not a column"),
        ({"require": "area < 2"}, "--require area < 2"),
        ({"slurm": True}, "nodes can see"),
    ],
)
def test_a_mistake_is_refused(options, cause):
    with pytest.raises(hdcsim.Error, match=cause):
        hdcsim.search(**{"workload": "histogram", "vary": {"seed": range(20)}, **options})
