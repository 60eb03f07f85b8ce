"""search.py FOLDER: how near a search of a tenth of a grid comes to the best of all of it."""

import math
import sys
from pathlib import Path

import hdcsim

PROBLEMS = {
    "language on an HDC chip, least energy": {
        "workload": "language",
        "arch": "hypercorex",
        "parameters": {"seeded_languages": 21, "seeded_letters": 14, "test_limit": 10},
        "vary": {
            "dim": [512, 768, 1024, 1536, 2048, 4096],
            "encoder.width_bits": [128, 256, 512, 1024],
            "am.dimension": [1024, 2048, 4096],
            "voltage": [0.7, 0.85, 1.0],
            "clock_ghz": [0.1, 0.3, 0.6],
        },
        "minimise": "estimate.query_joules",
        "require": ["accuracy >= 0.9", "area_mm2 <= 0.6"],
    },
    "gemm under 30 mm2, least time": {
        "workload": "gemm",
        "parameters": {"m": 256, "n": 256, "k": 256, "type": "bf16"},
        "vary": {
            "tile.rows": [4, 8, 16, 32],
            "tile.columns": [4, 8, 16, 32],
            "clusters": [1, 2, 4],
            "cluster.cores": [1, 2, 4],
            "dram.channels": [1, 2, 4, 8],
        },
        "settings": {"llc.bytes": 262144},
        "minimise": "seconds",
        "require": ["area_mm2 <= 30"],
    },
    "a suite on edge, least energy x time": {
        "workload": ["classify", "histogram"],
        "arch": "edge",
        "parameters": {"dim": 1024},
        "vary": {
            "simd.width_bits": [64, 128, 256, 512, 1024],
            "cluster.cores": [1, 2, 4, 8],
            "core.thread_slots": [1, 2, 4],
            "llc.bytes": [0, 65536, 262144],
            "l1.bytes": [0, 4096, 16384],
        },
        "column": {"product": "energy_j * seconds"},
        "minimise": "product",
        "require": ["area_mm2 <= 3"],
    },
}


def best_of(table, objective):
    return table.loc[table["feasible"], objective].min()


def main(folder):
    print("| Problem | Grid | Runs | Above the best, by seed | Random ones that come within 5% |")
    print("|---|--:|--:|---|--:|")
    for number, (name, problem) in enumerate(PROBLEMS.items()):
        given = problem | {"out": Path(folder, str(number))}
        objective = given["minimise"]
        grid = hdcsim.sweep(**given)
        best, size, budget = best_of(grid, objective), len(grid), len(grid) // 10
        near = (grid["feasible"] & (grid[objective] <= 1.05 * best)).sum()
        chance = 1 - math.comb(size - near, budget) / math.comb(size, budget)
        found = [hdcsim.search(**given, budget=budget, seed=seed) for seed in range(1, 6)]
        gaps = ", ".join(f"{best_of(table, objective) / best - 1:.1%}" for table in found)
        print(f"| {name} | {size} | {budget} | {gaps} | {chance:.0%} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
