"""Shock speeds against SWPC's on real files, and against the truth on simulated ones.

python benchmarks/shock_speeds.py DATA
"""

import sys
from pathlib import Path

import numpy as np

import burstwatch
from burstwatch.analysis.shock.fit import DEFAULT_CORONA
from burstwatch.datasets.simulate.observation import Observation
from burstwatch.datasets.simulate.scenarios import START
from burstwatch.datasets.simulate.shock import Shock, render_shock
from burstwatch.detection.loading import SCOUT
from burstwatch.detection.strip import to_strips
from burstwatch.io.swpc import read_swpc_report
from burstwatch.pipeline.batch import Batch
from burstwatch.pipeline.shock import by_event, measure_shock, representative

BANDS = (20, 90), (45, 170), (25, 170), (45, 440)
LANES = {"fundamental": (1, 0), "harmonic": (0, 1), None: (0.5, 1)}


def real(data: Path) -> None:
    with Batch([data / "fits"]) as batch:
        batch.detect((SCOUT,))
        events = by_event(batch.shocks(DEFAULT_CORONA, None))
    for listed in (
        b for path in sorted(data.glob("lists/swpc/*")) for b in read_swpc_report(path).bursts if b.speed_km_s
    ):
        for shocks in (e for e in events if any(s.burst.start < listed.end and s.burst.end > listed.start for s in e)):
            burst, fit, reason = representative(shocks)
            found = f"{fit.speed_km_s:.0f} ({fit.speed_low_km_s:.0f}-{fit.speed_high_km_s:.0f})" if fit else reason
            lane = fit and f"{fit.lane}, {'paired' if fit.lane_known_from == 'pair' else 'assumed'}"
            inside = "yes" if fit and fit.speed_low_km_s <= listed.speed_km_s <= fit.speed_high_km_s else "no"
            cells = f"{listed.start:%F %R}", len(shocks), burst.station, lane, found, f"{listed.speed_km_s:.0f}", inside
            print("|", " | ".join(map(str, cells)), "|")


def simulated(count: int = 40) -> None:
    for lane, powers in LANES.items():
        errors = []
        for seed in range(count):
            rng, (low, high) = np.random.default_rng(1000 + seed), BANDS[seed % len(BANDS)]
            top = min(high, 250) * rng.uniform(0.75, 1)
            start_mhz = top if lane == "fundamental" else max(top / 2, 1.4 * low * (lane is None))
            speed, split = rng.uniform(450, 1500), (1, 1.2)[seed // len(BANDS) % 2]
            shock = Shock(speed, start_mhz, rng.uniform(300, 700), DEFAULT_CORONA, split, *powers)
            observation = Observation.synthetic(rng, START, 1200, (low, high))
            power = render_shock(rng, shock, observation.frequencies, observation.cadence)
            observation.add_burst("II", power, 200, rng.uniform(6, 18))
            data = observation.record().spectrogram
            shocks = [measure_shock(b, to_strips(data), lane=lane) for b in burstwatch.detect(data) if b.type == "II"]
            fit = representative(shocks).fit if shocks else None
            errors.append(abs(fit.speed_km_s / speed - 1) if fit else np.inf)
        within, refused = sum(error <= 0.1 for error in errors), np.isinf(errors).sum()
        print(f"{lane or 'both'}: {within} of {count} within 10%, {refused} refused, median {np.median(errors):.1%}")


if __name__ == "__main__":
    real(Path(sys.argv[1]))
    simulated()
