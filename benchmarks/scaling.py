"""Times `detect` and `scan` on a network of any size, made of real files under other stations and times.

    python benchmarks/scaling.py FOLDER SCRATCH COUNT...

Each receiver records twelve hours a day. A whole run of one receiver's real files is repeated to fill them.
"""

import gzip
import os
import subprocess
import sys
import time
from datetime import datetime, timedelta
from pathlib import Path

from astropy.io import fits

from burstwatch.io.callisto import peek_file
from burstwatch.io.discover import find_files
from burstwatch.io.runs import find_runs

STATIONS, FILES_A_DAY = 20, 48


def templates(folder: Path) -> list[list[tuple[fits.Header, bytes]]]:
    """For each station, the header and the gzipped rest of a few files of 15 minutes that follow on."""
    runs = [run for run in find_runs(map(peek_file, find_files([folder])[0])) if len(run) >= 4]
    made = []
    for run in runs[:STATIONS]:
        made.append([])
        for info, _ in run[:8]:
            with fits.open(info.path, output_verify="ignore") as hdus:
                header, begins = hdus[0].header.copy(), hdus.fileinfo(0)["datLoc"]
            made[-1].append((header, gzip.compress(gzip.decompress(info.path.read_bytes())[begins:], 6)))
    return made


def write_network(stations: list[list[tuple[fits.Header, bytes]]], folder: Path, count: int) -> None:
    for number in range(count):
        day, station, slot = number // FILES_A_DAY // STATIONS, number // FILES_A_DAY % STATIONS, number % FILES_A_DAY
        start = datetime(2025, 1, 1, 6) + timedelta(days=day, minutes=15 * slot)
        header, rest = (own := stations[station % len(stations)])[slot % len(own)]
        path = folder / f"{start:%Y/%m/%d}" / f"S{station:02}_{start:%Y%m%d_%H%M%S}_01.fit.gz"
        header["INSTRUME"] = f"S{station:02}"
        for name, moment in ("OBS", start), ("END", start + timedelta(minutes=15)):
            header[f"DATE-{name}"], header[f"TIME-{name}"] = f"{moment:%Y/%m/%d}", f"{moment:%T}"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(header.tostring().encode(), 1) + rest)


def measure(name: str, count: int, *arguments: object) -> None:
    began = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "burstwatch.cli", *map(str, arguments)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - began
    assert status == 0
    print(
        f"{name:12}{count:7} files {seconds:7.1f} s {count / seconds:6.0f} files/s {usage.ru_maxrss / 1024:5.0f} MB",
        flush=True,
    )


def main(folder: Path, scratch: Path, counts: list[int]) -> None:
    stations = templates(folder)
    for count in counts:
        files, catalog = scratch / str(count), scratch / f"{count}.db"
        if not files.exists():
            write_network(stations, files, count)
            os.sync()
        catalog.unlink(missing_ok=True)
        if count == min(counts):
            measure("detect", count, "detect", files, "-o", scratch / "bursts.csv")
        measure("scan", count, "scan", files, "--catalog", catalog)
        measure("scan again", count, "scan", files, "--catalog", catalog)
        print(f"the catalog has {catalog.stat().st_size / count:.0f} bytes a file")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), list(map(int, sys.argv[3:])))
