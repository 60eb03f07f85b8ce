"""least_energy.py FOLDER [TRAIN TEST]: the design under 1 mm2 that recognises languages with 90%
accuracy for the least energy. Without folders of text, it makes up 21 languages.
"""

import sys

import hdcsim

ALGORITHM = {"dim": [256, 384, 512, 768, 1024, 1536, 2048, 3072, 4096], "n": [2, 3, 4]}
MACHINE = {
    "encoder.width_bits": [128, 256, 512, 1024, 2048],
    "encoder.counter_bits": [3, 4, 6, 8],
    "am.dimension": [512, 1024, 2048, 4096],
    "voltage": [0.7, 0.8, 0.9, 1.0],
    "clock_ghz": [0.05, 0.1, 0.2, 0.4],
}


def main(folder: str, *texts: str) -> None:
    made_up = {"seeded_languages": 21, "seeded_letters": 12}
    table = hdcsim.search(
        "language",
        arch="hypercorex",
        parameters=dict(zip(("train", "test"), texts, strict=True)) if texts else made_up,
        vary=ALGORITHM | MACHINE,
        column={"nj_a_sentence": "estimate.query_joules * 1e9"},
        minimise=["nj_a_sentence"],
        require=["accuracy >= 0.9", "area_mm2 <= 1"],
        budget=100,
        out=folder,
    )
    shown = [*ALGORITHM, *MACHINE, "accuracy", "area_mm2", "nj_a_sentence"]
    print(f"{table['feasible'].sum()} of {len(table)} designs will do. The best:")
    print(table.loc[table["pareto"], shown].head(1).astype(object).T.to_string(header=False))


if __name__ == "__main__":
    if len(sys.argv) not in (2, 4):
        sys.exit(__doc__)
    main(*sys.argv[1:])
