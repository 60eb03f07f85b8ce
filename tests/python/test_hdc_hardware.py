"""Unchanged torchhd code on machines with HDC units."""

import pytest
import torch
import torchhd

import hdcsim


@pytest.mark.parametrize("vsa", ["MAP", "BSC"])
def test_a_record_encoding_runs_on_the_encoder(vsa):
    torch.manual_seed(0)
    keys = torchhd.embeddings.Random(21, 512, vsa)
    levels = torchhd.embeddings.Level(16, 512, vsa)
    samples = torch.rand(12, 21)
    with hdcsim.record() as program:
        torchhd.hash_table(keys.weight, levels(samples))
    result = program.run(arch="datta-2019")
    assert result.passed
    assert result.json["counters"]["encoder.steps"] == 12 * 21 * 512


def test_n_grams_are_encoded_and_searched_in_place():
    torch.manual_seed(0)
    letters, classes = torchhd.embeddings.Random(27, 1000), torchhd.random(8, 1000)
    texts = torch.randint(27, [10, 41])
    with hdcsim.record() as program:
        y = torchhd.dot(torchhd.ngrams(letters(texts), 3).normalize(), classes).argmax(1)
    result = program.run(arch="rahimi-2016")
    assert result.value(y).equal(y)
    assert result.json["counters"]["encoder.steps"] == 10 * 41 * 1000
    assert result.json["counters"]["am.distances"] == 10 * 8


@pytest.mark.parametrize("vsa", ["MAP", "BSC"])
@pytest.mark.parametrize("similarity", [torchhd.dot, torchhd.hamming_similarity])
def test_a_search_of_binary_classes_runs_on_the_associative_memory(vsa, similarity):
    torch.manual_seed(0)
    queries, classes = torchhd.random(10, 1000, vsa), torchhd.random(8, 1000, vsa)
    with hdcsim.record() as program:
        y = similarity(queries, classes).argmax(1)
    result = program.run(arch="rahimi-2016")
    assert result.value(y).equal(y)
    assert result.json["counters"]["am.distances"] == 10 * 8
    if similarity is torchhd.hamming_similarity:
        assert result["load"].cycles > 0


def test_noise_changes_the_values_and_not_the_check():
    torch.manual_seed(0)
    weights, pixels = torchhd.random(64, 500), torch.randint(16, [10, 64]).float()
    with hdcsim.record() as program:
        y = pixels @ weights
    program.metrics["accuracy"] = 0.9
    noisy = program.run(arch="pcm-crossbar")
    assert noisy.passed
    assert "exact_accuracy" not in noisy.metrics
    assert any("no metric is worked out" in warning for warning in noisy.json["warnings"])
    assert noisy.metrics["inexact_elements"] == (noisy.value(y) != y).sum() > 0
    exact = program.run(arch="pcm-crossbar", settings={"am.noise": 0, "am.adc_bits": 13})
    assert exact.value(y).equal(y)
