import json
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import hdcsim


def test_run_gives_what_the_command_line_does(root):
    result = hdcsim.run(
        "classify", "edge", {"simd.width_bits": 512}, {"dim": np.int64(512)}, technology="7nm"
    )
    words = "run classify --arch edge --set simd.width_bits=512 -p dim=512 --technology 7nm"
    command = [root / "build/hdcsim", *words.split(), "--json", "-", "--dump", "predictions=p.npy"]
    report = json.loads(subprocess.check_output(command))
    assert result.json | {"host": 0} == report | {"host": 0}
    assert (result.cycles, result.joules, result.passed) == (
        report["cycles"],
        report["estimate"]["joules"],
        True,
    )
    assert result["test"].cycles == report["launches"][-1]["cycles"]
    assert result.buffer("predictions").tolist() == np.load("p.npy").tolist()
    assert f"{result.cycles:,}" in repr(result)


def test_a_path_parameter_takes_an_array():
    labels = np.arange(60) % 3
    samples = pd.DataFrame(np.eye(3)[labels].repeat(4, 1))
    data = {
        "train": samples,
        "train_labels": labels,
        "test": samples[:9],
        "test_labels": list(labels[:9]),
    }
    result = hdcsim.run("classify", parameters=data)
    assert result.metrics["accuracy"] == 1
    assert result.buffer("predictions").flatten().tolist() == list(labels[:9])


def test_a_run_with_no_machine_has_no_cost():
    result = hdcsim.run("histogram", mode="functional")
    assert (result.passed, result.cycles, result.joules) == (True, None, None)
    assert "passed" in result._repr_html_()


def test_users_text_stays_text(root):
    folder = Path("-<b>$(x) a,b")
    subprocess.run([root / "build/hdcsim", "new", f"./{folder}", "--tensor"], check=True)
    assert "<b>" not in hdcsim.run(folder)._repr_html_()
    assert hdcsim.run(str(folder)).passed
    table = hdcsim.sweep("polynomial", {"coefficients": ["-1,2", "3,0,1"]})
    assert list(table.coefficients) == ["-1,2", "3,0,1"]


def test_a_buffer_is_not_fetched_from_changed_files(root):
    subprocess.run([root / "build/hdcsim", "new", "mine", "--tensor"], check=True)
    result = hdcsim.run("mine")
    with open("mine/workload.toml", "a") as file:
        file.write("# changed\n")
    with pytest.raises(hdcsim.Error, match="have changed"):
        result.buffer(result.json["check"]["buffers"][0])


def test_compare_and_sweep():
    machines = hdcsim.compare("histogram", ["edge", "server"])
    assert list(machines.arch) == ["edge", "server"]
    assert machines.speedup[1] == pytest.approx(machines.seconds[0] / machines.seconds[1])
    table = hdcsim.sweep(
        "histogram", {"shared.banks": [8, 0], "seed": "1..2"}, arch="edge", out="kept"
    )
    assert list(table.status) == ["ok", "ok", "invalid", "invalid"]
    assert list(table.columns) == list(pd.read_csv("kept/results.csv").columns)
    assert table.cycles[0] == hdcsim.run("histogram", "edge", {"shared.banks": 8}).cycles


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: hdcsim.run("clasify"), "did you mean 'classify'"),
        (lambda: hdcsim.run("gemm", settings={"simd.width": 1}), "unknown parameter 'simd.width'"),
        (lambda: hdcsim.run("gemm", max_cycles=10), "10 cycles"),
        (lambda: hdcsim.run("gemm", colour="red"), "colour"),
        (lambda: hdcsim.run(3), "a name or a path"),
        (lambda: hdcsim.run("histogram").buffer("nothing"), "no buffer 'nothing'"),
        (lambda: hdcsim.sweep("gemm", {"seed": []}), "no values"),
        (lambda: hdcsim.sweep("gemm", {"shared.banks": [0]}), "shared.banks"),
        (lambda: hdcsim.sweep(lambda seed: 3, {"seed": [1]}), "must return a recording"),
    ],
)
def test_a_failure_says_why(attempt, cause):
    with pytest.raises(hdcsim.Error, match=cause):
        attempt()


def test_these_need_no_pytorch():
    code = "import sys; sys.modules['torch'] = None; import hdcsim; "
    code += "print(hdcsim.run('histogram'), hdcsim.compare('histogram', ['edge', 'server']))"
    assert "passed" in subprocess.check_output([sys.executable, "-c", code], text=True)


def test_a_sweep_shows_its_progress(monkeypatch, capsys):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    hdcsim.sweep("gemm", {"seed": range(6)}, parameters=dict.fromkeys("mnk", 256), jobs=1)
    shown = capsys.readouterr().err
    assert re.search(r"\[#+ +\] [1-5] of 6 points", shown)
    assert not shown.rsplit("\r", 2)[-2].strip()


def naming(folder):
    """The processes whose command lines name it."""
    found = subprocess.run(["pgrep", "-f", f"{folder}/hdcsim-"], capture_output=True, check=False)
    return found.stdout.split()


def wait_until(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("it never happened")


def test_an_interrupt_leaves_no_process_and_no_file(tmp_path):
    code = "import signal, hdcsim; signal.signal(2, signal.default_int_handler); "
    code += "hdcsim.sweep('gemm', {'seed': [1, 2]}, parameters=dict.fromkeys('mnk', 4096), jobs=2)"
    with subprocess.Popen([sys.executable, "-c", code], env={"TMPDIR": tmp_path}) as python:
        try:
            wait_until(lambda: len(naming(tmp_path)) == 3)
        finally:
            python.send_signal(signal.SIGINT)  # to Python alone, as a notebook may
    wait_until(lambda: not naming(tmp_path))
    assert not list(tmp_path.glob("hdcsim-*"))
