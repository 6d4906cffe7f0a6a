"""How scout does on stations that it has never seen, and what fine-tuning gains there.

    python benchmarks/new_stations.py DATA OUTPUT STEPS

Two models are trained, each without half the stations of `val`. Every file of `val` is then read by the model that
knows its station, into OUTPUT/seen.csv, and by the other, into OUTPUT/unseen.csv. Score both with `score.py`.
Last, the model that never saw MRO is tuned on that station's training days, and judged on its day in `val`.
"""

import sys
from pathlib import Path

import burstwatch
from burstwatch.datasets.labels import Entry
from burstwatch.datasets.storage import read_dataset, read_splits, write_dataset
from burstwatch.training.finetune import finetune
from burstwatch.training.loop import train
from burstwatch.training.plan import Hardware, Plan
from burstwatch.training.recipes.base import Settings

# Parts of names, since a site's name changes over the years.
HALVES = {
    "a": ("BIR", "DARO", "MRT", "OOTY", "HUMAIN", "ARECIBO", "BEELINK"),
    "b": ("ALASKA", "ALMATY", "BLEN", "GREENLAND", "MRO", "PERTH"),
}
AWKWARD = "MRO"


def belongs(entry: Entry, half: str) -> bool:
    return any(name in entry.station.upper() for name in HALVES[half])


def train_without(half: str, data: Path, output: Path, steps: int) -> Path:
    class Blind(Plan):
        def entries(self, settings: Settings) -> tuple[list[Entry], list[Entry]]:
            return [entry for entry in super().entries(settings)[0] if not belongs(entry, half)], []

    plan = Blind("scout", (str(data / "fits"), str(data / "pictures")), steps)
    return train(plan, output / f"without-{half}", Hardware())


def main(data: Path, output: Path, steps: int) -> None:
    without = {half: train_without(half, data, output, steps) for half in HALVES}
    found = {"seen": [], "unseen": []}
    for half in HALVES:
        files = [entry.path for entry in read_dataset(data / "fits", "val") if belongs(entry, half)]
        for lacking, model in without.items():
            found["unseen" if lacking == half else "seen"] += burstwatch.detect(files, model=model, workers=1)
    for name, bursts in found.items():
        burstwatch.write_table(bursts, output / f"{name}.csv")

    own = {name: [e for e in entries if e.station == AWKWARD] for name, entries in read_splits(data / "fits").items()}
    if not (dataset := output / AWKWARD).exists():
        write_dataset(own, dataset, "fits")
    for name, start in ("unseen", str(without["b"])), ("shipped", "scout"):
        for score in 0.3, 0.5, 0.7:
            tuned = finetune(dataset, start, output / f"tuned-{name}", None, 0, score, Hardware(), lambda _: None)
            print(f"{name}, at {score}: {tuned.before.false_alarms} false alarms, then {tuned.after.false_alarms}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
