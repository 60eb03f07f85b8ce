import copy
import subprocess
import sys

import numpy as np
import pytest
import torch
import torchhd

import hdcsim
from hdcsim._recording import rules
from hdcsim._recording.decompositions.table import DECOMPOSITIONS


def line():
    return sys._getframe(1).f_lineno


def test_regions_and_lines_add_up():
    x, w = torch.randn(64, 256), torch.randn(256, 256)
    with hdcsim.record() as program:
        with hdcsim.region("first"):
            y, heavy = (x @ w).relu(), line()
            with hdcsim.region('in "it"'):
                z = y[0] + 1
        with hdcsim.region("views"):
            z.view(16, 16)
        total = z.sum()
    result = program.run(arch="edge")
    assert result.passed
    assert result["first"].cycles > result['in "it"'].cycles > result["views"].cycles == 0
    assert result["first"].cycles + result["main"].cycles == result.cycles
    assert result["first"].joules + result["main"].joules == pytest.approx(result.joules)
    lines = result.by_line()
    assert (lines.file[0], lines.line[0]) == (__file__, heavy)
    assert lines.cycles.sum() == result.cycles
    assert lines.joules.sum() == pytest.approx(result.joules)
    assert result.value(total).item() == pytest.approx(total.item(), rel=1e-4)
    assert result.json["host"]["reference_seconds"] > 0
    with pytest.raises(hdcsim.Error, match="no part 'second'"):
        result["second"]


def test_a_fused_kernel_is_blamed_on_its_busiest_line():
    x = torch.randn(64, 256)
    with hdcsim.record() as program:
        y, heavy = x @ x.T, line()
        y = y + 1
    assert list(program.run().by_line().line) == [heavy]


def test_layers_have_their_names():
    model = torch.nn.Sequential(torch.nn.Linear(64, 512), torch.nn.Linear(512, 2))
    with torch.no_grad(), hdcsim.record() as program:
        model(torch.ones(32, 64))
    layers = program.run().by_layer()
    assert [name for name in layers.layer if name] == ["Sequential.0", "Sequential.1"]


def test_a_dropped_result_still_costs():
    x = torch.randn(128, 128)

    def cycles(times):
        with hdcsim.record() as program:
            for _ in range(times):
                x @ x
        return program.run().cycles

    assert 2 * cycles(1) < cycles(4)


def test_recording_changes_nothing_that_pytorch_does():
    def work():
        torch.manual_seed(3)
        layer = torch.nn.Linear(8, 8)
        return torch.nn.functional.dropout(layer(torch.randn(4, 8)).exp()), torch.rand(1)

    with hdcsim.record():
        inside = work()
    assert all(map(torch.equal, inside, work()))
    assert "__new__" not in vars(torch.Tensor)


def test_no_intermediate_of_pytorchs_is_saved(tmp_path):
    x = torch.randn(32, 32)
    with hdcsim.record() as program:
        y = copy.deepcopy((x @ x).tanh()).argmax(1)
    program.save("mine", outputs={"y": y})
    assert [np.load(file).tolist() for file in tmp_path.glob("mine/inputs/*")] == [x.tolist()]


@pytest.mark.parametrize("spoil", ["rule", "decomposition", "ordering"])
def test_the_check_finds_a_wrong_rule(spoil, monkeypatch):
    wrong = {
        "rule": {"aten_tanh": "def aten_tanh(self): return tanh(self) * 1.001\n"},
        "ordering": {
            "aten_argmax": "def aten_argmax(self, dim, nans): return argmax(-self, dim)\n"
        },
    }
    for name, text in wrong.get(spoil, {}).items():
        monkeypatch.setitem(rules.functions(), name, text)
    if spoil == "decomposition":
        monkeypatch.setitem(DECOMPOSITIONS, "cosh", lambda x: x.exp() / 2)
    x = torch.randn(50, 3).repeat(1, 2)  # so that every argmax has a tie
    with hdcsim.record() as program:
        x.tanh(), x.cosh(), x.sin().argmax(1)
    with pytest.warns(UserWarning, match="wrong result"):
        assert program.run().passed is False


def cancelling():
    """Rows whose sums are 0 but for rounding, so the order of the terms decides their signs."""
    x = torch.randn(200, 100)
    return torch.cat([x, -x[:, torch.randperm(100)]], 1)


def test_a_last_choice_is_the_machines_and_its_near_ties_are_counted():
    x = cancelling()
    with hdcsim.record() as program:
        signs = x.sum(1).sign()
    result = program.run()
    assert result.passed
    assert (result.value(signs) != signs).sum() == result.near_ties > 0


def test_a_program_goes_on_from_a_near_tie_as_pytorch_did():
    x = cancelling()
    with hdcsim.record() as program:
        picked = x[x.sum(1) > 0] * 2
    result = program.run()
    assert result.passed
    assert result.near_ties > 0
    assert result.value(picked).equal(picked)


def test_equal_elements_that_pytorch_orders_as_it_likes():
    x = torch.randint(4, [3, 900])
    with hdcsim.record() as program:
        kept = x.scatter(1, x.topk(500, sorted=False).indices, 9)
    result = program.run()
    assert result.near_ties > 0
    assert result.value(kept).equal(kept)


def without_python(root, *words):
    command = [root / "build/hdcsim", "run", "mine", *words]
    return subprocess.run(command, env={}, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("rows", [lambda t: t.clone(), lambda t: t, lambda t: t.T.contiguous().T])
def test_a_saved_recording_takes_other_inputs(rows, digits, root):
    samples, labels = digits
    table = torch.cat([samples, labels[:, None]], 1)
    model = torchhd.classifiers.Vanilla(64, 512, 10, min_level=0, max_level=16)
    x, other = rows(table[100:140, :64]), samples[500:540] + 0.25
    with hdcsim.record() as program:
        model.fit([(table[:100, :64], labels[:100])])
        y = model.predict(x)
        hot = torch.nn.functional.one_hot(y, 12)
    program.save("mine", inputs={"x": x}, outputs={"y": y, "t1": hot.T})
    assert "Check: passed" in without_python(root).stdout
    np.save("other.npy", other)
    done = without_python(root, "-p", "x=other.npy", "--dump", "y=y.npy", "--dump", "t1=hot.npy")
    assert "nothing was checked" in done.stdout
    assert np.load("y.npy").tolist() == model.predict(other).tolist() != y.tolist()
    assert np.load("hot.npy").argmax(0).tolist() == np.load("y.npy").tolist()


@pytest.mark.parametrize(
    "read",
    [
        bool,
        lambda t: t.item(),
        lambda t: t.tolist(),
        lambda t: t.numpy(),
        lambda t: torch.tensor([t]),
        lambda t: torch.Tensor([t]),
        lambda t: t.equal(t * 0 + 1),
    ],
)
def test_what_python_reads_is_guarded(read, root):
    x = torch.ones(4)
    with hdcsim.record() as program:
        read((x.sum() > 0).float())
        y = x * 2
    program.save("mine", inputs={"x": x}, outputs={"y": y})
    assert hdcsim.run("mine", parameters={"x": x * 3}).buffer("y").tolist() == [6] * 4
    with pytest.raises(hdcsim.Error, match=r"test_recording.py:\d+: .*a guard"):
        hdcsim.run("mine", parameters={"x": -x})


def test_printing_is_no_guard():
    x = torch.ones(4)
    with hdcsim.record() as program:
        y = x * 2
        assert f"{y} {y.sum():.1f}" == "tensor([2., 2., 2., 2.]) 8.0"
    program.save("mine", inputs={"x": x}, outputs={"y": y})
    assert hdcsim.run("mine", parameters={"x": -x}).buffer("y").tolist() == [-2] * 4


def test_an_array_that_numpy_changes_is_read_afresh():
    array = np.ones(3, np.float32)
    x = torch.from_numpy(array)
    with hdcsim.record() as program:
        y = x * 2
        array += 1
        z = x * y
    assert program.run().value(z).tolist() == [4] * 3


def written_by_numpy(x):
    y = x + 1
    y.numpy()[0] = 5
    return y * 2


@pytest.mark.parametrize(
    ("work", "cause"),
    [
        (lambda x: torch.linalg.eigvalsh(x), "no rule for aten._linalg_eigh"),
        (lambda x: x.lgamma(), "no rule for .*lgamma"),
        (lambda x: (x + 1).view(torch.int32) + 1, "reads the bits"),
        (lambda x: x.to(torch.float8_e5m2), "has no torch.float8"),
        (lambda x: x.apply_(abs), "computes in Python"),
        (lambda x: torch.linalg.inv_ex(x).info + 1, "does not work out"),
        (written_by_numpy, "NumPy has written"),
    ],
)
def test_what_cannot_be_compiled_is_refused_with_its_line(work, cause):
    with (
        pytest.raises(hdcsim.Error, match=rf"test_recording.py:\d+: cannot compile .*{cause}"),
        hdcsim.record() as program,
    ):
        work(torch.eye(3))
    with pytest.raises(hdcsim.Error, match="cut short"):
        program.run()


def test_what_the_compiler_refuses_has_the_users_line():
    with hdcsim.record() as program:
        _, at = torch.ones([2] * 11) + 1, line()
    with pytest.raises(hdcsim.Error, match=f"test_recording.py:{at}: .*fit"):
        program.run()


def test_misuse(tmp_path):
    x = torch.ones(3)
    with hdcsim.record() as program:
        y = x + 1
        with pytest.raises(hdcsim.Error, match="still open"):
            program.run()
        with pytest.raises(hdcsim.Error, match="another recording"), hdcsim.record():
            pass
    (tmp_path / "notes.txt").write_text("mine")
    for cause, attempt in {
        "the recording computes it": lambda: program.save("a", inputs={"y": y}),
        "does not read it": lambda: program.save("a", inputs={"x": x.clone()}),
        "cannot name a buffer": lambda: program.save("a", outputs={"../y": y}),
        "both an input and an output": lambda: program.save("a", {"x": x}, {"x": y}),
        "holds other files": lambda: program.save(tmp_path),
        "does not compute this": lambda: program.run().value(y + 1),
        "nowhere": lambda: program.run(arch="nowhere"),
    }.items():
        with pytest.raises(hdcsim.Error, match=cause):
            attempt()
    assert [file.name for file in tmp_path.iterdir()] == ["notes.txt"]
    with hdcsim.record() as empty:
        x.view(1, 3)
    with pytest.raises(hdcsim.Error, match="no operation"):
        empty.run()


def test_compare_and_sweep_take_recordings_and_functions():
    def recorded(dim):
        x = torch.randn(8, dim)
        with hdcsim.record() as program:
            x.exp().sum(1)
        program.metrics["accuracy"] = {64: 0.5, 512: 0.4, 2048: 0.9}[dim]
        return program

    with pytest.warns(UserWarning, match="differ in technology"):
        machines = hdcsim.compare(recorded(64), ["edge", "server"])
    assert list(machines.passed) == [True, True]
    assert machines.cycles[0] == recorded(64).run("edge").cycles
    grid = {"simd.width_bits": [128, 512], "dim": [64, 512, 2048]}
    table = hdcsim.sweep(
        recorded, grid, minimise="cycles", maximise="accuracy", column={"each": "cycles / dim"}
    )
    assert list(table.status) == ["ok"] * 6
    assert list(table.each) == list(table.cycles / table.dim)
    assert sorted(set(table[table.pareto].dim)) == [64, 2048]
