"""Writes FITS files in CALLISTO's layout."""

import io
from datetime import timedelta
from pathlib import Path

import numpy as np
from astropy.io import fits
from isal import igzip

from burstwatch.core.clock import to_datetime
from burstwatch.core.spectrogram import Spectrogram
from burstwatch.io.atomic import atomic_path


def write_file(spectrogram: Spectrogram, path: Path, origin: str) -> None:
    """Values are written as they are, as digits. The file is gzipped if its name ends in `.gz`."""
    offsets = (spectrogram.times - spectrogram.times[0]) / np.timedelta64(1, "s")
    axes = {"TIME": offsets, "FREQUENCY": spectrogram.frequencies}
    table = fits.BinTableHDU.from_columns([fits.Column(n, f"{len(a)}D", array=a[None]) for n, a in axes.items()])
    image = fits.PrimaryHDU(spectrogram.values)
    image.header.update(_cards(spectrogram, origin))
    content = io.BytesIO()
    fits.HDUList([image, table]).writeto(content)
    with atomic_path(path) as scratch:
        scratch.write_bytes(igzip.compress(content.getvalue(), mtime=0) if path.suffix == ".gz" else content.getvalue())


def _cards(spectrogram: Spectrogram, origin: str) -> dict[str, str | float]:
    start, station = to_datetime(spectrogram.seconds[0]), spectrogram.receiver.station
    end = to_datetime(spectrogram.seconds[-1]) + timedelta(seconds=spectrogram.cadence)
    cards: dict[str, str | float] = {
        "DATE": f"{start:%Y-%m-%d}",
        "CONTENT": f"{start:%Y/%m/%d}  Radio flux density ({station})",
        "ORIGIN": origin,
        "TELESCOP": "Radio Spectrometer",
        "INSTRUME": station,
        "OBJECT": "Sun",
        "DATE-OBS": f"{start:%Y/%m/%d}",
        "TIME-OBS": f"{start:%H:%M:%S.%f}"[:-3],
        "DATE-END": f"{end:%Y/%m/%d}",
        "TIME-END": f"{end:%H:%M:%S}",
        "BUNIT": "digits",
        "DATAMIN": np.nanmin(spectrogram.values).item(),
        "DATAMAX": np.nanmax(spectrogram.values).item(),
        "CRVAL1": float(int(start.timestamp()) % 86400),
        "CRPIX1": 0,
        "CTYPE1": "Time [UT]",
        "CDELT1": spectrogram.cadence,
        "CRVAL2": float(len(spectrogram.frequencies)),  # as the instrument writes it: a count, not MHz
        "CRPIX2": 0,
        "CTYPE2": "Frequency [MHz]",
        "CDELT2": -1.0,
    }
    if location := spectrogram.receiver.location:
        cards |= {"OBS_LAT": abs(location.latitude), "OBS_LAC": "S" if location.latitude < 0 else "N"}
        cards |= {"OBS_LON": abs(location.longitude), "OBS_LOC": "W" if location.longitude < 0 else "E"}
    return cards
