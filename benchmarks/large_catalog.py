"""Builds a catalog of simulated bursts, and times what users ask of it.

    python benchmarks/large_catalog.py FILE [--bursts N] [--real FOLDER]

Sixty stations round the globe record by day. Each sees a share of the Sun's bursts and triggers on things of its own;
three have clocks that are minutes off. The bursts are made up as rows, and merged by the product's own code. The
files in FOLDER are scanned into the same catalog, so that the review queue has pictures to show.
"""

import argparse
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import httpx
import numpy as np
from playwright.sync_api import sync_playwright

from burstwatch import Burst, Location
from burstwatch.analysis.sun import sun_elevation
from burstwatch.catalog.database import Catalog, to_cells
from burstwatch.catalog.health import chance_rate
from burstwatch.catalog.pending import Step, add_days
from burstwatch.catalog.settling import settle
from burstwatch.core.clock import DAY_S, to_datetime

COMMAND = sys.executable, "-m", "burstwatch.cli"
FIRST_DAY, STATIONS, SOLAR_PER_DAY = 20089, 60, 200  # from 2025-01-01
KINDS = {"III": (0.8, 15), "IIIs": (0.17, 90), "II": (0.02, 500), "IV": (0.01, 1500)}
LISTS = (
    "",
    "type=II",
    "type=I",
    "station=S07",
    "station=S07&type=IV",
    "from=2025-06&to=2025-06",
    "order=uncertain&min_score=0",
    "order=uncertain&min_score=0&station=S07&type=IV",
    "status=accepted",
)


def build(path: Path, wanted: int) -> None:
    rng = np.random.default_rng(0)
    places = [Location(rng.uniform(-40, 65), rng.uniform(-180, 180)) for _ in range(STATIONS)]
    share, local, late = (
        rng.uniform(0.05, 0.7, STATIONS),
        rng.exponential(2, STATIONS),
        [150, -200, 90] + [0] * STATIONS,
    )
    names, (chances, lengths) = list(KINDS), zip(*KINDS.values(), strict=True)
    made, day = 0, FIRST_DAY
    with Catalog(path, create=True, durable=False) as catalog:
        while made < wanted:
            slots = day * DAY_S + 1800 * np.arange(48)
            times = day * DAY_S + rng.uniform(600, DAY_S - 600, SOLAR_PER_DAY)
            kinds = rng.choice(len(names), SOLAR_PER_DAY, p=chances)
            windows, bursts = [], []
            for number, place in enumerate(places):
                name, up = f"S{number:02}", np.array([sun_elevation(place, slot + 900) > 0 for slot in slots])
                windows += [
                    (name, t, "01", t + 1800, "", 45, 90, *place, 200, 7, 3, "", "", b"") for t in slots[up].tolist()
                ]
                seen = rng.random(SOLAR_PER_DAY) < share[number]
                own = day * DAY_S + rng.uniform(0, DAY_S, rng.poisson(2 * local[number]))
                for start, kind in [*zip(times[seen], kinds[seen], strict=True), *((t, 0) for t in own)]:
                    if up[int(start % DAY_S // 1800)]:
                        marks = start + late[number] + lengths[kind] * np.array([0, 1, 0.4]) + rng.normal(0, 1.5, 3)
                        first, last, peak = map(to_datetime, marks.tolist())
                        files, score = (f"{name}_{first:%Y%m%d_%H%M}00_01.fit.gz",), round(rng.uniform(0.6, 1), 3)
                        bursts.append(
                            Burst(name, "01", names[kind], first, last, 45, 90, score, files, peak, 60, 6, 30)
                        )
            with catalog.writing():
                catalog.insert("windows", windows)
                catalog.insert("bursts", map(to_cells, bursts))
                add_days(catalog, Step.SURVEY, [day])
            made, day = made + len(bursts), day + 1
        began = time.process_time()
        settle(catalog)
        print(f"merging: {1e6 * (time.process_time() - began) / made:.0f} us a burst; {chance_rate(catalog)}")
        query = "SELECT station, round(avg(offset)), count(*) FROM records WHERE abs(offset) > 14 GROUP BY 1"
        print(f"wrong clocks in {day - FIRST_DAY} days, as (station, seconds, days): {catalog.rows(query)}")


def timed(name: str, work: Callable[[], object], rounds: int = 5) -> None:
    times = []
    for _ in range(rounds):
        began = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - began))
    print(f"{statistics.median(times):7.0f} ms  (at most {max(times):.0f})  {name}")


def time_queue(url: str) -> None:
    """From a verdict's key to the next event with all its pictures in sight."""
    shown = """id => document.querySelector('#viewer').dataset.id !== id && [...document.querySelectorAll('.panel')]
        .every((node, index) => (index && !node.panel.inSight) || 'loaded' in node.dataset)"""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(url)
        for name, last_day in ("simulated days", ""), ("real days", "2024-12-31"):
            page.locator("[name=to]").fill(last_day)
            page.get_by_label("Order").select_option("uncertain" if last_day else "oldest")
            page.locator("[name=from]").fill("" if last_day else "2025-06-01")
            page.locator("#title").click()
            page.wait_for_timeout(1000)

            def judge() -> None:
                before = page.locator("#viewer").get_attribute("data-id")
                page.keyboard.press("a")
                page.wait_for_function(shown, arg=before, polling=5)

            timed(f"next event in the queue, {name}", judge, 30)
            page.wait_for_timeout(10_000)  # until the verdicts are stored


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--bursts", type=int, default=1_000_000)
    parser.add_argument("--real", type=Path)
    arguments = parser.parse_args()
    catalog = "--catalog", arguments.file
    if not arguments.file.exists():
        build(arguments.file, arguments.bursts)
    if arguments.real:
        subprocess.run([*COMMAND, "scan", arguments.real, *catalog], check=True)
    with Catalog(arguments.file) as opened:
        print(*(f"{opened.value(f'SELECT count(*) FROM {table}')} {table}" for table in ("bursts", "events")))

    for suffix in ".csv", ".txt":
        month = "--events", "--from", "2025-03", "--to", "2025-03", "-o", arguments.file.with_suffix(suffix)
        timed(f"export a month as {suffix}", lambda month=month: subprocess.run([*COMMAND, "export", *catalog, *month]))
    with subprocess.Popen([*COMMAND, "serve", *catalog, "--port", "0"], stderr=subprocess.PIPE, text=True) as server:
        try:
            with httpx.Client(base_url=(url := server.stderr.readline().split()[-1]), timeout=60) as client:
                client.get("api/stations")
                for address in *(f"events?{query}" for query in LISTS), "stations", "health":
                    timed(address, lambda address=address: client.get(f"api/{address}").raise_for_status())
            if arguments.real:
                time_queue(url)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
