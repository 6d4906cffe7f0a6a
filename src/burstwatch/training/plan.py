"""What defines a training run, and the data that it stands for."""

import zlib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from burstwatch.datasets.labels import Entry
from burstwatch.datasets.splits import hold_out
from burstwatch.datasets.storage import listed_pictures, read_dataset
from burstwatch.datasets.teaching import taught
from burstwatch.detection.loading import load_detector, model_paths
from burstwatch.training.recipes.base import Settings


@dataclass(frozen=True)
class Plan:
    """A run ends after `steps`, or sooner if `minutes` are spent. With neither, it has the recipe's full length.

    Attributes:
        settings: changes to the recipe's settings.
        excluded_days: never looked at, so that they can tune an ensemble.
    """

    model: str
    datasets: tuple[str, ...] = ()
    steps: int | None = None
    minutes: float | None = None
    seed: int = 0
    settings: dict[str, Any] = field(default_factory=dict)
    excluded_days: tuple[str, ...] = ()

    def shuffled(self, number: int) -> "Plan":
        """The same run from other starting weights, with other days held out."""
        seed = 1000 * self.seed + number
        return replace(self, seed=seed, settings=self.settings | {"holdout_seed": seed})

    def labelled(self) -> list[Entry]:
        entries = (entry for dataset in self.datasets for entry in read_dataset(Path(dataset), "train"))
        return [entry for entry in entries if entry.day not in self.excluded_days]

    def fingerprint(self) -> int:
        """Changes with the files' names and their labels."""
        return zlib.crc32(ascii(sorted((entry.path.name, entry.labels) for entry in self.labelled())).encode())

    def entries(self, settings: Settings) -> tuple[list[Entry], list[Entry]]:
        """Those to train on, and those held out. Every label is checked here, before any training."""
        paths, labelled = [Path(dataset) for dataset in self.datasets], self.labelled()
        kept, held = hold_out(labelled, settings.holdout, settings.holdout_seed) if labelled else ([], [])
        barred, known = {*self.excluded_days, *(entry.day for entry in held)}, {entry.path for entry in labelled}

        def further(quiet: bool) -> list[tuple[Entry, str]]:
            listed = (pair for path in paths for pair in listed_pictures(path, "train", quiet))
            return [(entry, name) for entry, name in listed if entry.day not in barred and entry.path not in known]

        if settings.teacher:
            kept += taught(load_detector(model_paths([settings.teacher])), further(quiet=False))
        return [entry for entry, _ in (further(quiet=True) if settings.quiet else ())] + kept, held


@dataclass(frozen=True)
class Hardware:
    """`devices` are GPUs, or processes on the CPU. `workers` compose samples for each device."""

    device: str = "auto"
    devices: int = 1
    workers: int = 1
