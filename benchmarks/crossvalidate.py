"""Trains scout twice, each time without half the days of `fits/train`, and detects on the half that it did not see.

    python benchmarks/crossvalidate.py DATA OUTPUT STEPS [SETTING=VALUE]...

Score OUTPUT/held-out-THRESHOLD.csv with the data set's `score.py --split train`.
"""

import sys
from pathlib import Path

import burstwatch
from burstwatch.datasets.splits import split_entries
from burstwatch.datasets.storage import read_dataset
from burstwatch.training.loop import train
from burstwatch.training.plan import Hardware, Plan

THRESHOLDS = 0.5, 0.6, 0.7, 0.8
# With this seed, the four days that hold most bursts fall two into each half.
SEED = 2


def main(data: Path, output: Path, steps: int, settings: dict[str, str]) -> None:
    halves = split_entries(read_dataset(data / "fits", "train"), {"a": 1, "b": 1}, "day", SEED)
    found = {threshold: [] for threshold in THRESHOLDS}
    for name, entries in halves.items():
        days = tuple(sorted({entry.day for entry in entries}))
        plan = Plan("scout", (str(data / "fits"), str(data / "pictures")), steps, settings=settings, excluded_days=days)
        model = train(plan, output / name, Hardware())
        for threshold, bursts in found.items():
            bursts += burstwatch.detect([entry.path for entry in entries], model=model, min_score=threshold, workers=1)
    for threshold, bursts in found.items():
        burstwatch.write_table(bursts, output / f"held-out-{threshold}.csv")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]), dict(pair.split("=") for pair in sys.argv[4:]))
