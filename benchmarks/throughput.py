"""Files per second, from FITS on disk to a table, for burstwatch and two peers side by side.

    python benchmarks/throughput.py FOLDER [--rounds N]

Each contestant uses one process per core. Imports are left out on both sides. The peers' processes and models are
also ready before their clock starts, while burstwatch is timed through its public call, which starts its workers.
"""

import argparse
import csv
import multiprocessing
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from peers import PEERS, export_peers, run_peer

import burstwatch
from burstwatch.io.discover import find_files
from burstwatch.pipeline.workers import Workers, available_cores

CALLS = 8


def time_burstwatch(files: list[Path], scratch: Path) -> float:
    """The mean of several calls, which together last about as long as one of a peer."""
    start = time.perf_counter()
    for _ in range(CALLS):
        burstwatch.write_table(burstwatch.detect(files), scratch / "bursts.csv")
    return (time.perf_counter() - start) / CALLS


def time_peer(name: str, files: list[Path], scratch: Path) -> float:
    run = partial(run_peer, scratch / f"{name}.onnx")
    with Workers(available_cores()) as workers:
        list(workers.map(run, files[: 8 * workers.count]))
        start = time.perf_counter()
        with (scratch / "peer.csv").open("w", newline="") as table:
            csv.writer(table).writerows(workers.map(run, files, batch=4))
        return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    files, problems = find_files([arguments.folder])
    if problems:
        parser.error(str(problems[0]))

    contestants = {"burstwatch": time_burstwatch} | {name: partial(time_peer, name) for name in PEERS}
    rates: dict[str, list[float]] = {name: [] for name in contestants}
    with TemporaryDirectory() as folder:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as apart:  # keeps PyTorch out of the race
            apart.submit(export_peers, Path(folder)).result()
        time_burstwatch(files, Path(folder))  # fills the disk cache for all
        for _ in range(arguments.rounds):
            for name, timed in contestants.items():
                rates[name].append(len(files) / timed(files, Path(folder)))

    print(f"{len(files)} files, {available_cores()} cores; median and range of {arguments.rounds} rounds")
    medians = {name: statistics.median(rate) for name, rate in rates.items()}
    for name, rate in rates.items():
        print(f"{name:12}{medians[name]:7.1f} files/s  ({min(rate):.1f} to {max(rate):.1f})")
    print(f"burstwatch is {medians['burstwatch'] / max(medians[name] for name in PEERS):.1f} times the faster peer")


if __name__ == "__main__":
    main()
