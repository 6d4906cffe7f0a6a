"""Times each command on one file, on a network that scaling.py made, and on files of unusual shapes.

python benchmarks/commands.py NETWORK SCRATCH
"""

import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from astropy.io import fits
from scaling import measure

import burstwatch

# Channels, samples, seconds a sample, type, and the number of files.
SHAPES = {
    "400 x 1800": (400, 1800, 0.5, "u1", 192),
    "100 x 7200": (100, 7200, 0.125, "u1", 192),
    "5 minutes": (200, 1200, 0.25, "u1", 576),
    "floats": (200, 3600, 0.25, "f4", 192),
    "a whole day": (200, 345_600, 0.25, "u1", 1),
}


def write_shape(files: list[Path], folder: Path, shape: tuple[int, int, float, str, int]) -> None:
    """The files' data, resampled and repeated, as one receiver's unbroken run."""
    channels, samples, step, kind, count = shape
    source = burstwatch.read(files)
    values = np.nan_to_num(source.values)
    rows, offsets = np.linspace(0, len(source.values) - 1, channels), np.arange(samples) * step
    frequencies = np.interp(rows, np.arange(len(source.values)), source.frequencies)
    columns = [
        fits.Column(n, f"{len(v)}D", array=v[None]) for n, v in {"TIME": offsets, "FREQUENCY": frequencies}.items()
    ]
    folder.mkdir(parents=True)
    for number in range(count):
        seconds = round(number * samples * step)
        day, clock = str(np.datetime64("2025-01-01T00:00:00") + seconds).split("T")
        taken = ((seconds + offsets) / source.cadence).astype(int) % source.values.shape[1]
        image = fits.PrimaryHDU(values[rows.astype(int)][:, taken].astype(kind))
        image.header.update({"INSTRUME": "ODD", "DATE-OBS": day, "TIME-OBS": clock, "CDELT1": step})
        name = f"ODD_{day.replace('-', '')}_{clock.replace(':', '')}_01.fit"
        fits.HDUList([image, fits.BinTableHDU.from_columns(columns)]).writeto(folder / name)


def main(network: Path, scratch: Path) -> None:
    files = sorted(network.rglob("*.fit.gz"))
    for source, count in (files[0], 1), (network, len(files)):
        (out := scratch / str(count)).mkdir(parents=True)
        catalog = "--catalog", out / "c.db"
        measure("detect", count, "detect", source, "-o", out / "b.csv")
        measure("shock", count, "shock", source, "--json")
        measure("scan", count, "scan", source, *catalog)
        measure("export", count, "export", *catalog, "-o", out / "b.parquet")
        measure("export list", count, "export", *catalog, "-o", out / "list.txt")
        measure("compare", count, "compare", *catalog, out / "list.txt")
        measure("stations", count, "stations", *catalog)
    for chosen in files[:1], files[:480]:
        measure("plot", len(chosen), "plot", *chosen, "-o", scratch / "plots")

    with ProcessPoolExecutor(1) as apart:  # a command's peak memory would count that of this process
        for name, shape in SHAPES.items():
            apart.submit(write_shape, files[:8], scratch / name, shape).result()
            measure(name, shape[-1], "detect", scratch / name, "-o", scratch / "b.csv")

    burstwatch.detect(files[-1])
    for chosen in files[:1], files[:48]:
        began = time.perf_counter()
        spectrogram, read = burstwatch.read(chosen), time.perf_counter()
        burstwatch.detect(spectrogram)
        print(f"{len(chosen)} files in Python: read {read - began:.3f} s, detect {time.perf_counter() - read:.3f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
