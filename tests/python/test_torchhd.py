import inspect

import pytest
import torch
import torchhd
from torch.utils.data import DataLoader, TensorDataset

import hdcsim

pytestmark = pytest.mark.filterwarnings("ignore:The norm of a")


def fit_and_predict(name, digits, dim, count, **options):
    samples, labels = digits
    kind = getattr(torchhd.classifiers, name)
    taken = inspect.signature(kind).parameters
    model = kind(64, dim, 10, **{key: value for key, value in options.items() if key in taken})
    train = TensorDataset(samples[:count] / 8 - 1, labels[:count])
    test = samples[-count:] / 8 - 1
    with hdcsim.record() as program:
        model.fit(DataLoader(train, batch_size=32, shuffle=True))
        guesses = model.predict(test)
    result = program.run()
    assert result.passed
    assert (result.value(guesses) != guesses).sum() <= result.near_ties
    assert (result.value(guesses) == guesses).float().mean() > 0.9
    assert (guesses == labels[-count:]).float().mean() > 0.2


@pytest.mark.parametrize("name", torchhd.classifiers.__all__[1:])
def test_each_classifier_trains_and_predicts(name, digits):
    fit_and_predict(name, digits, 256, 200, epochs=2, regen_freq=2)


@pytest.mark.heavy
@pytest.mark.parametrize("name", torchhd.classifiers.__all__[1:])
def test_each_classifier_for_many_epochs(name, digits):
    fit_and_predict(name, digits, 1024, 890, epochs=20)


@pytest.mark.parametrize("vsa", ["BSC", "MAP", "HRR", "FHRR", "BSBC", "VTB", "MCR", "CGR"])
def test_each_vsa_type_answers_a_query(vsa):
    blocks = {"block_size": 16} if vsa in ("BSBC", "MCR", "CGR") else {}
    with hdcsim.record() as program:
        keys, values = torchhd.random(3, 400, vsa, **blocks), torchhd.level(9, 400, vsa, **blocks)
        table = torchhd.hash_table(keys, values[::4])
        found = torchhd.bind(table, torchhd.inverse(keys[1]))
        scores = torchhd.cosine_similarity(torchhd.permute(found, shifts=0), values)
    result = program.run()
    assert result.passed
    torch.testing.assert_close(
        result.value(scores), scores.as_subclass(torch.Tensor), atol=1e-4, rtol=0
    )


def test_structures_embeddings_and_memories():
    x = torch.rand(5, 4)
    with hdcsim.record() as program:
        symbols = torchhd.random(6, 256)
        sequence = torchhd.structures.BundleSequence.from_tensor(symbols)
        sequence.popleft(symbols[0])
        memory = torchhd.memory.SparseDistributed(200, 256, 256, p=0.1)
        memory.write(symbols, symbols.flip(0))
        results = [
            sequence[2],
            memory.read(symbols[1]),
            torchhd.memory.modern_hopfield(symbols[0], symbols),
            torchhd.ngrams(symbols),
            torchhd.MAPTensor([1, -1]) * 2,
            torchhd.embeddings.Circular(8, 64)(x),
            torchhd.embeddings.Density(4, 64)(x),
            torchhd.embeddings.FractionalPower(4, 64)(x),
        ]
    result = program.run()
    assert result.passed
    for tensor in results:
        torch.testing.assert_close(
            result.value(tensor), tensor.detach().as_subclass(torch.Tensor), atol=1e-4, rtol=0
        )


def test_predicting_costs_what_packed_and_fused_assembly_does(digits):
    samples, labels = digits
    model = torchhd.classifiers.Vanilla(64, 4096, 10, min_level=0, max_level=16)
    model.fit(zip(samples.split(100), labels.split(100), strict=True))
    with hdcsim.record() as program:
        guesses = model.predict(samples[:64])
    result = program.run(arch="default")
    assert result.value(guesses).equal(guesses)
    assert result.cycles <= 1.25 * 81_081


def test_an_encoder_never_stores_its_intermediates():
    position, value = torchhd.embeddings.Random(784, 10_000), torchhd.embeddings.Level(1000, 10_000)
    image = torch.rand(1, 784)
    with hdcsim.record() as program:
        code = torchhd.hard_quantize(torchhd.multiset(torchhd.bind(position.weight, value(image))))
    result = program.run()
    assert result.value(code).equal(code)
    assert not [k for k in result.json["fit"]["kernels"] if "784, 10000" in k["result"]]
    assert result.json["counters"]["dram.read_bytes"] < 4e6
