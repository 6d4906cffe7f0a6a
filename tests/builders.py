"""Files and arrays for tests. FITS files are written by astropy, independently of the product's own writer."""

import gzip
import io
import json
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
from astropy.io import fits
from PIL import Image

from burstwatch import Burst, Location, Receiver, Spectrogram
from burstwatch.core.clock import to_datetime64
from burstwatch.datasets.simulate.files import write_files
from burstwatch.datasets.simulate.observation import Recorded

NOON = datetime(2024, 5, 1, 12, tzinfo=UTC).timestamp()


def noise(channels=20, samples=240, seed=0):
    return np.random.default_rng(seed).normal(130, 1.5, (channels, samples)).round().astype(np.uint8)


def spectrogram(start=NOON, samples=240, cadence=0.25, seed=0, **more):
    times = to_datetime64(start + cadence * np.arange(samples))
    return Spectrogram(noise(20, samples, seed), times, np.linspace(90, 45, 20), **more)


def fits_bytes(values=None, times=None, frequencies=None, table=True, **cards):
    values = noise() if values is None else values
    image = fits.PrimaryHDU(values)
    image.header.update({"INSTRUME": "TEST", "DATE-OBS": "2024/05/01", "TIME-OBS": "12:00:00.000", "CDELT1": 0.25})
    image.header.update({key.replace("__", "-"): value for key, value in cards.items()})
    axes = {
        "TIME": 0.25 * np.arange(values.shape[-1]) if times is None else times,
        "FREQUENCY": np.linspace(90, 45, len(values)) if frequencies is None else frequencies,
    }
    columns = [fits.Column(name, f"{len(axis)}D", array=[axis]) for name, axis in axes.items()]
    content = io.BytesIO()
    fits.HDUList([image, fits.BinTableHDU.from_columns(columns)] if table else [image]).writeto(content)
    return content.getvalue()


def write_fits(path, *args, **kwargs):
    content = fits_bytes(*args, **kwargs)
    path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)
    return path


def burst(**changes):
    start, peak, end = (datetime(2024, 5, 1, 12, 0, second, 100_000, UTC) for second in (10, 20, 40))
    return Burst("BIR", "01", "II", start, end, 50.0, 80.5, 0.9, ("a.fit", "b.fit"), peak, 60.0, 7.5, 41.2)._replace(
        **changes
    )


def command(*arguments):
    return [sys.executable, "-m", "burstwatch.cli", *map(str, arguments)]


def station_files(recorded, folder, station, place, late_s=0.0):
    """A simulated observation as another station recorded it, by a clock that is `late_s` ahead."""
    times = recorded.spectrogram.times + np.timedelta64(round(late_s * 1000), "ms")
    data = replace(recorded.spectrogram, receiver=Receiver(station, "01", Location(*place)), times=times)
    return [entry.path for entry in write_files(Recorded(data, []), folder)]


def dump(catalog):
    """Everything in a catalog, as SQL."""
    with closing(sqlite3.connect(catalog)) as connection:
        return list(connection.iterdump())


def wait_for(condition, seconds=30):
    """Its first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def run(*arguments, **options):
    """The real command, in its own process."""
    result = subprocess.run(command(*arguments), capture_output=True, text=True, timeout=300, **options)
    assert "Traceback" not in result.stderr, result.stderr
    return result


def write_pictures(folder, count=4, days=4):
    """A COCO set of small pictures, each with a bright bar (Type III) and a dimmer block (Type II)."""
    rng, images, annotations = np.random.default_rng(0), [], []
    folder.mkdir(exist_ok=True)
    for number in range(count):
        grey, name = (
            rng.integers(20, 40, (64, 96), np.uint8),
            f"S{number % 3}_202201{number % days + 1:02}_{number // days:02}0000_01.png",
        )
        bar, block = (8, 40) if number % 2 else (72, 6)
        for category, (x, y, width, height), level in (
            (2, (bar + number % 5, 10, 10, 40), 230),
            (1, (block, 16 + number % 7, 44, 24), 130),
        ):
            grey[y : y + height, x : x + width] = level
            annotations.append({"image_id": number, "category_id": category, "bbox": [x, y, width, height]})
        Image.fromarray(grey).save(folder / name)
        images.append({"id": number, "file_name": name, "width": 96, "height": 64})
    categories = [{"id": 1, "name": "type2"}, {"id": 2, "name": "Type III"}]
    (folder / "train.json").write_text(
        json.dumps({"images": images, "categories": categories, "annotations": annotations})
    )
    return folder / "train.json"
