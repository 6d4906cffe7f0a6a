"""How scout does on stations that it has never seen, and what fine-tuning gains there.

    python benchmarks/new_stations.py DATA OUTPUT STEPS

Two models are trained, each without half the stations of `val`. Every file of `val` is then read by the model that
knows its station, into OUTPUT/seen.csv, and by the other, into OUTPUT/unseen.csv. Score both with `score.py`.
Last, for two stations with much interference, the model that never saw it and the shipped one are each tuned on its
training days, and judged on its days in `val`.
"""

import sys
from pathlib import Path

import burstwatch
from burstwatch.datasets.labels import Entry
from burstwatch.datasets.storage import listed_pictures, read_dataset, write_dataset
from burstwatch.training.finetune import finetune
from burstwatch.training.loop import train
from burstwatch.training.plan import Hardware, Plan
from burstwatch.training.recipes.base import Settings

# Parts of names, since a site's name changes over the years.
HALVES = {
    "a": ("BIR", "DARO", "MRT", "OOTY", "HUMAIN", "ARECIBO", "BEELINK"),
    "b": ("ALASKA", "ALMATY", "BLEN", "GREENLAND", "MRO", "PERTH"),
}
AWKWARD = ("MRO", "fits", "b"), ("HUMAIN", "pictures", "a")


def belongs(entry: Entry, half: str) -> bool:
    return any(name in entry.station.upper() for name in HALVES[half])


def train_without(half: str, data: Path, output: Path, steps: int) -> Path:
    class Blind(Plan):
        def entries(self, settings: Settings) -> tuple[list[Entry], list[Entry]]:
            return [entry for entry in super().entries(settings)[0] if not belongs(entry, half)], []

    plan = Blind("scout", (str(data / "fits"), str(data / "pictures")), steps)
    return train(plan, output / f"without-{half}", Hardware())


def station_set(source: Path, station: str, folder: Path) -> Path:
    if not folder.exists():
        splits = {}
        for split in "train", "val":
            entries = read_dataset(source, split) + [entry for entry, _ in listed_pictures(source, split, quiet=True)]
            splits[split] = [entry for entry in entries if entry.station == station]
        write_dataset(splits, folder, "coco" if entries[0].size else "fits")
    return folder


def main(data: Path, output: Path, steps: int) -> None:
    without = {half: train_without(half, data, output, steps) for half in HALVES}
    found = {"seen": [], "unseen": []}
    for half in HALVES:
        files = [entry.path for entry in read_dataset(data / "fits", "val") if belongs(entry, half)]
        for lacking, model in without.items():
            found["unseen" if lacking == half else "seen"] += burstwatch.detect(files, model=model, workers=1)
    for name, bursts in found.items():
        burstwatch.write_table(bursts, output / f"{name}.csv")

    for station, kind, half in AWKWARD:
        dataset = station_set(data / kind, station, output / station)
        for name, start in ("unseen", str(without[half])), ("shipped", "scout"):
            for score in 0.5, 0.7:
                tuned = finetune(
                    dataset, start, output / f"{station}-{name}", None, 0, score, Hardware(), lambda _: None
                )
                print(
                    f"{station}, {name}, {tuned.files} files, at {score}: {tuned.before}, then {tuned.after}",
                    flush=True,
                )


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
