"""Replays files into a running `watch`, and measures its delays and its memory.

python benchmarks/alerts.py delays DATA      each receiver's real Type II bursts, file by file
python benchmarks/alerts.py memory FOLDER    every file under FOLDER, such as one that scaling.py made
"""

import csv
import json
import re
import shutil
import sqlite3
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

from burstwatch.io.callisto import peek_file
from burstwatch.io.runs import find_runs

BUSY = "SELECT 1 FROM pending UNION SELECT 1 FROM fresh UNION SELECT 1 FROM outbox WHERE sent IS NULL"
received: list[float] = []


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        received.append(time.perf_counter())
        self.send_response(200)
        self.end_headers()

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def watching() -> Iterator[tuple[Path, int]]:
    """The folder and the process. Alerts go through Apprise, with their plot, which is the slowest way."""
    with TemporaryDirectory() as scratch, HTTPServer(("127.0.0.1", 0), Receiver) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        (folder := Path(scratch, "in")).mkdir()
        options = "--catalog", folder.with_name("c.db"), "--notify", f"json://127.0.0.1:{server.server_port}"
        command = sys.executable, "-m", "burstwatch.cli", "watch", folder, "--type", "II", *options
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
            next(line for line in process.stderr if "caught up" in line)
            try:
                yield folder, process.pid
            finally:
                process.terminate()


def settled(folder: Path, files: int) -> None:
    with closing(sqlite3.connect(folder.with_name("c.db"))) as catalog:
        while catalog.execute("SELECT count(*) FROM files").fetchone()[0] < files or catalog.execute(BUSY).fetchall():
            time.sleep(0.01)


def delays(data: Path) -> None:
    onsets = {}
    for box in csv.DictReader((data / "fits/boxes.csv").read_text().splitlines()):
        if (box["type"], box["sure"]) == ("II", "1"):
            onsets[box["file"]] = min(onsets.get(box["file"], 1e9), float(box["start_s"]))
    for split in "val", "train":
        runs = find_runs(map(peek_file, (data / "fits" / split).iterdir()))
        latencies, waits, late, never = [], [], [], 0
        for run in (run for run in runs if any(info.path.name in onsets for info, _ in run)):
            first = next(info for info, _ in run if info.path.name in onsets)
            onset = first.start + onsets[first.path.name]
            with watching() as (folder, _):
                for count, info in enumerate((info for info, _ in run if info.start > first.start - 1000), 1):
                    received.clear()
                    shutil.copy(info.path, folder)
                    whole = time.perf_counter()
                    settled(folder, count)
                    if received and info.start >= first.start:
                        latencies.append(received[0] - whole)
                        waits.append(info.end - onset + latencies[-1])
                        late += [round(first.end - onset)] * (info != first)
                        break
                else:
                    never += 1
        print(
            f"{split}: {len(waits)} alerts and {never} missed. A file late, after so many seconds in the first: {late}"
        )
        for name, values in ("file to alert", latencies), ("onset to alert", waits):
            print(f"  {name}: median {statistics.median(values):.2f} s, from {min(values):.2f} to {max(values):.2f}")


def memory(source: Path) -> None:
    files = sorted(source.rglob("*.fit.gz"), key=lambda path: path.name.split("_", 1)[1])
    with watching() as (folder, process):
        for count, path in enumerate(files, 1):
            (folder / path.name).symlink_to(path.resolve())
            if count % 100 == 0:
                settled(folder, count)
            if count % 1000 == 0:
                kilobytes = re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[1]
                print(f"{count} files, {len(received)} alerts, {int(kilobytes) / 1024:.0f} MB", flush=True)


if __name__ == "__main__":
    {"delays": delays, "memory": memory}[sys.argv[1]](Path(sys.argv[2]))
