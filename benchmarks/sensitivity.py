"""The faintest burst that scout finds: simulated bursts, added to the real quiet files of `val`.

python benchmarks/sensitivity.py DATA
"""

import sys
from pathlib import Path

import numpy as np

import burstwatch
from burstwatch.core.boxes import FAMILY, shared_time
from burstwatch.datasets.simulate.inject import BURSTS
from burstwatch.datasets.simulate.observation import Observation
from burstwatch.datasets.storage import read_dataset

PEAKS_DB = 0.5, 1, 2, 4, 8
KINDS = {"III": (), "IIIs": (), "II": (), "IV": (500,)}


def is_found(quiet: burstwatch.Spectrogram, kind: str, peak_db: float, seed: int) -> bool:
    """By a burst of its family at the time of its brightest part. One that leaves no trace counts as missed."""
    observation = Observation(rng := np.random.default_rng(seed), quiet)
    power = BURSTS[kind](rng, observation.frequencies, observation.cadence, *KINDS[kind])
    label = observation.add_burst(kind, power, 150, peak_db)
    bursts = burstwatch.detect(observation.record().spectrogram) if label else ()
    return any(FAMILY[burst.type] == FAMILY[kind] and shared_time(burst.box, label) > 0 for burst in bursts)


def main(data: Path) -> None:
    files = [burstwatch.read(entry.path) for entry in read_dataset(data / "fits", "val") if not entry.labels]
    files = [file for file in files if file.frequencies[-1] < 120]
    print(f"{len(files)} files; the share found at a peak of {PEAKS_DB} dB")
    for kind in KINDS:
        shares = (np.mean([is_found(file, kind, db, seed) for seed, file in enumerate(files)]) for db in PEAKS_DB)
        print(kind, *(f"{share:.0%}" for share in shares), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
