import os
from pathlib import Path

import numpy as np
import pytest
import torch

ROOT = Path(__file__).resolve().parents[2]


def pytest_collection_modifyitems(items):
    for item in items:
        if "heavy" in item.keywords and not os.environ.get("HDCSIM_FULL_TESTS"):
            item.add_marker(pytest.mark.skip(reason="heavy: ./dev test --full runs it"))


@pytest.fixture(autouse=True)
def _same_every_time(tmp_path, monkeypatch):
    torch.manual_seed(0)
    torch.set_num_threads(1)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def root():
    return ROOT


@pytest.fixture(scope="session")
def digits():
    """Features from 0 to 16, and labels: optdigits if it is there, or else ten noisy patterns."""
    file = ROOT.parent / "shared/data/optdigits/optdigits.tes"
    if file.exists():
        table = torch.from_numpy(np.loadtxt(file, delimiter=","))
        return table[:, :64].float(), table[:, 64].long()
    random = torch.Generator().manual_seed(0)
    labels = torch.randint(10, [1797], generator=random)
    patterns = torch.randint(17, [10, 64], generator=random)
    noise = torch.randint(-14, 15, [1797, 64], generator=random)
    return (patterns[labels] + noise).clamp(0, 16).float(), labels
