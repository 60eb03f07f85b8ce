"""Saved recordings on other inputs, and the ways in which a value can leave a recording."""

import pickle

import pytest
import torch
from torch.utils.data import DataLoader, TensorDataset

import hdcsim


def on_other(program, x, y, other):
    program.save("mine", inputs={"x": x}, outputs={"y": y})
    return torch.from_numpy(hdcsim.run("mine", parameters={"x": other}).buffer("y"))


def test_a_near_tie_of_training_holds_for_other_queries():
    torch.manual_seed(0)
    halves = torch.randn(200, 100)
    train, x = torch.cat([halves, -halves.flip(1)], 1), torch.ones(200)
    with hdcsim.record() as program:
        weights = train.sum(1).sign()
        y = weights * x
    assert program.run().near_ties > 0
    assert on_other(program, x, y, 3 * x).equal(3 * weights)


def test_pickling_is_a_guard():
    x = torch.ones(3)
    with hdcsim.record() as program:
        y = pickle.loads(pickle.dumps(x * 2)) + 1
    with pytest.raises(hdcsim.Error, match="a guard"):
        on_other(program, x, y, x * 10)


def test_each_figure_of_a_short_list_has_its_own_bound():
    torch.manual_seed(0)
    x = torch.randn(100, 1000)
    with hdcsim.record() as program:
        mean, _ = torch.stack([x.tanh().mean(), (x * x).sum()]).tolist()
        y = x[0, :2] - mean
    with pytest.raises(hdcsim.Error, match="a guard"):
        on_other(program, x, y, x.abs())


def test_a_worker_that_may_have_read_a_result_is_warned_of():
    x = torch.ones(4, 2)
    with hdcsim.record() as program:
        y = sum(batch for (batch,) in DataLoader(TensorDataset(x * 2), num_workers=1))
    with pytest.warns(UserWarning, match="another process"):
        program.save("mine", inputs={"x": x}, outputs={"y": y})


def test_other_inputs_may_have_nans():
    x = torch.tensor([[1.5, 2, 3], [3, 2, 1]])
    with hdcsim.record() as program:
        y = x.argmax(1)
    other = torch.tensor([[1, torch.nan, 3], [torch.nan, 2, 1]])
    assert on_other(program, x, y, other).tolist() == [1, 0]


@pytest.mark.parametrize("x", [torch.tensor(2.0), torch.tensor([1 + 2j]), torch.ones(2).bfloat16()])
def test_any_kind_of_input_can_be_given(x):
    with hdcsim.record() as program:
        y = x.abs().float() * 2
    assert on_other(program, x, y, 3 * x).allclose(3 * y)


def test_a_batch_takes_only_its_own_rows():
    data = torch.arange(32.0).view(16, 2)
    x = data[:8]
    with hdcsim.record() as program:
        y = x + torch.stack([data[12], data[9]]).sum(0)
    assert on_other(program, x, y, x + 1).equal(y + 1)


def test_a_check_that_says_little_is_warned_of():
    v = torch.linspace(0.1, 1, 100)
    with hdcsim.record() as program:
        for _ in range(30):
            v = (4 * v).sin() * 3
    with pytest.warns(UserWarning, match="says little"):
        program.run()


def test_an_outer_region_does_not_count_inner_ones_of_its_name():
    x = torch.ones(64)
    with hdcsim.record() as program:
        with hdcsim.region("train"), hdcsim.region("test"):
            y = x * 2
        with hdcsim.region("test"):
            y = y.exp()
    result = program.run()
    assert result["train"].cycles + result["test"].cycles == result.cycles


def test_whole_quotients_of_floats_are_exact():
    x = torch.arange(1, 101) / 10
    with hdcsim.record() as program:
        results = x // 0.1, x % 0.1, (x * 1e4).fmod(0.3), (x > 5).max(0)
    result = program.run()
    assert result.passed
    assert result.value(results[0]).equal(results[0])


def test_what_a_rule_does_not_cover_is_an_error():
    with pytest.raises(hdcsim.Error, match=r"test_saved.py:\d+: cannot compile"), hdcsim.record():
        torch.ones(0).median()


def test_a_metric_does_not_replace_a_figure_of_the_machine():
    with hdcsim.record() as program:
        torch.ones(4).exp()
    program.metrics["seconds"] = 1.5
    table = hdcsim.compare(program, ["edge", "default"])
    assert (table["seconds"] < 1).all()
    assert (table["metrics.seconds"] == 1.5).all()
