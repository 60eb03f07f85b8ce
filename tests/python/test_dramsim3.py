"""Replays of the traces on which DRAMsim3 was measured for the project."""

import csv
import json
import statistics
import subprocess
import sys
from pathlib import Path

import pytest

SILICON = Path(__file__).parents[3] / "shared" / "silicon"
MACHINES = {
    "DDR4_8Gb_x8_2400": "--arch=dram-ddr4",
    "DDR4_8Gb_x8_2400_1rank": "--arch=dram-ddr4 --set=dram.ranks=1",
    "HBM2_8Gb_x128": "--arch=dram-hbm2",
    "HBM2_8Gb_x128_1channel": "--arch=dram-hbm2 --set=dram.channels=1",
}


@pytest.mark.skipif(not SILICON.is_dir(), reason="there is no ../shared")
def test_finish_times_and_latencies_are_near_those_of_dramsim3(tmp_path):
    subprocess.run([sys.executable, SILICON / "dram_traces.py", tmp_path], check=True)
    finishes, latencies = [], []
    for row in csv.DictReader((SILICON / "dramsim3.csv").read_text().splitlines()):
        trace = tmp_path / f"{row['trace']}.txt"
        command = ["-m", "hdcsim", "replay", trace, "--json=-", *MACHINES[row["config"]].split()]
        mine = json.loads(subprocess.check_output([sys.executable, *command]))["metrics"]
        finishes.append(abs(mine["finish_ns"] / float(row["finish_ns"]) - 1))
        if row["trace"].endswith(("_slow", "_medium")):
            key = "mean_read_latency_ns"
            latencies.append(abs(mine[key] / float(row[key]) - 1))
    assert len(finishes) == 52
    assert statistics.mean(finishes) < 0.05
    assert max(finishes) < 0.15
    assert max(latencies) < 0.10
