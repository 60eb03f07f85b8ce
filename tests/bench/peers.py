"""peers.py torchhd|scalesim REPEATS: the rows of `./dev bench` whose other side is Python."""

import configparser
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import hdcsim

ROOT = Path(__file__).resolve().parents[2]
LAYERS = ROOT / "workloads/shipped/network/example.csv"


def children_seconds(work):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    work()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def print_median(what, target, repeats, ours, theirs):
    pairs = [(children_seconds(ours), theirs()) for _ in range(repeats)]
    mine, other = sorted(pairs, key=lambda pair: pair[0] / pair[1])[repeats // 2]
    aim = f"{target}{', missed' * (mine > target * other)}" if target else ""
    print(f"| {what} | {mine / other:.2g} | {aim} | {mine:.3g} s; against {other:.3g} s |")


def against_pytorch(repeats, _folder):
    import torch
    import torchhd

    torch.set_num_threads(1)
    torch.manual_seed(0)
    samples, labels = torch.rand(256, 64), torch.randint(10, [256])
    model = torchhd.classifiers.Vanilla(64, 10_000, 10)
    model.fit([(samples, labels)])
    with hdcsim.record() as program:
        model.predict(samples)
    assert program.run().passed

    def natively():
        before = time.process_time()
        model.predict(samples)
        return time.process_time() - before

    what = "`Vanilla.predict`, 256 samples at D = 10,000, times PyTorch"
    print_median(what, 1, repeats, program.run, natively)


def against_scalesim(repeats, folder):
    banks = {"Bandwidth": 10, "Num": 10, "Port": 2}
    settings = configparser.ConfigParser()
    settings.read_dict(
        {
            "general": {"run_name": "peer"},
            "run_presets": {"InterfaceBandwidth": "CALC", "UseRamulatorTrace": False},
            "architecture_presets": {
                "ArrayHeight": 32,
                "ArrayWidth": 32,
                "Dataflow": "os",
                "ReadRequestBuffer": 32,
                "WriteRequestBuffer": 32,
            },
            "layout": {},
            "sparsity": {"SparsitySupport": False},
        }
    )
    for number, operand in enumerate(("Ifmap", "Filter", "Ofmap")):
        settings["architecture_presets"][f"{operand}SramSzkB"] = "512"
        settings["architecture_presets"][f"{operand}Offset"] = str(number * 10_000_000)
        settings["layout"][f"{operand}CustomLayout"] = "False"
        settings["layout"].update({f"{operand}SRAMBank{k}": str(v) for k, v in banks.items()})
    with (folder / "peer.cfg").open("w") as file:
        settings.write(file)
    (folder / "layout.csv").write_text("none\n")
    command = [sys.executable, "-m", "scalesim.scale", "-c", "peer.cfg", "-l", "layout.csv"]

    def theirs():
        where = {"PYTHONPATH": ROOT / "build/scalesim"}
        subprocess.run(
            [*command, "-t", LAYERS], cwd=folder, env=where, check=True, capture_output=True
        )

    def ours():
        assert hdcsim.run("network", "systolic-32x32", parameters={"topology": LAYERS}).passed

    what = "Five layers on a 32 x 32 array, with values, times SCALE-Sim"
    print_median(what, None, repeats, ours, lambda: children_seconds(theirs))


if __name__ == "__main__":
    part = {"torchhd": against_pytorch, "scalesim": against_scalesim}[sys.argv[1]]
    with tempfile.TemporaryDirectory() as scratch:
        part(int(sys.argv[2]), Path(scratch))
