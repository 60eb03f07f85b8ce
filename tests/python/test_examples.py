import re
import subprocess
import sys

import matplotlib.cbook
import nbclient
import nbformat
import pytest


def output_of(*words):
    return subprocess.check_output([sys.executable, *words], text=True)


def test_the_readme_says_what_its_example_prints(root):
    code, printed = re.search(
        r"(?s)```python\n(.*?)```\s+```\n(.*?)```", (root / "README.md").read_text()
    ).groups()
    assert output_of("-c", code) == printed


@pytest.mark.heavy
def test_the_search_finds_a_design_within_its_limits(root):
    printed = output_of(root / "examples/least_energy.py", "study")
    found = dict(line.split() for line in printed.splitlines()[1:])
    assert float(found["accuracy"]) >= 0.9
    assert float(found["area_mm2"]) <= 1


def test_the_notebook_ends_in_a_plot(root):
    notebook = nbformat.read(root / "examples/accuracy-and-energy.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, timeout=600).execute()
    shown = [
        output.data
        for cell in notebook.cells
        for output in cell.get("outputs", [])
        if "data" in output
    ]
    assert "passed" in shown[0]["text/html"]
    assert shown[-2]["text/html"].count(">ok<") == 15
    assert "image/png" in shown[-1]


@pytest.mark.heavy
@pytest.mark.parametrize(
    ("network", "given", "layer"),
    [
        ("distilgpt2", "Hyperdimensional computing is a new way to", "transformer.h.5.mlp.c_fc"),
        ("resnet18", matplotlib.cbook.get_sample_data("grace_hopper.jpg", False), "layer4.1.conv2"),
    ],
)
def test_a_trained_network_chooses_as_pytorch_does(root, network, given, layer):
    printed = output_of(root / "examples/networks.py", network, given)
    assert re.search(r"PyTorch: (.+)\nmachine: \1\n", printed)
    assert ": passed" in printed
    assert re.search(rf"{layer} +[1-9]\d+ ", printed)
