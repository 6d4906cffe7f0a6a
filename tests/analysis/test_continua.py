from dataclasses import replace

import numpy as np
import pytest

import burstwatch
from burstwatch.datasets.simulate.inject import BURSTS
from burstwatch.datasets.simulate.observation import Observation
from burstwatch.datasets.simulate.scenarios import START

HOUR = 3600
MINUTES = np.arange(5 * HOUR * 4) / 240


def five_hours(seed):
    return Observation.synthetic(np.random.default_rng(seed), START.replace(hour=8), 5 * HOUR, (45, 170), 100)


def long_rows(spectrogram):
    return [burst for burst in burstwatch.detect(spectrogram) if burst.type in ("I", "IV")]


@pytest.mark.parametrize("kind", ["IV", "I"])
@pytest.mark.parametrize("seed", [0, 1, 2])
def test_three_hours_are_one_row(kind, seed):
    observation = five_hours(seed)
    power = BURSTS[kind](np.random.default_rng(seed), observation.frequencies, observation.cadence, 3 * HOUR)
    label = observation.add_burst(kind, power, HOUR, 10)
    (row,) = long_rows(observation.record().spectrogram)
    assert row.type == kind
    assert row.box[1:3] == pytest.approx(label[1:3], abs=HOUR / 2)


@pytest.mark.parametrize(
    ("db", "rows"),
    [
        (8 * np.sin(np.pi * np.clip((MINUTES - 60) / 180, 0, 1)) ** 2, 1),
        (8.0 * (abs(MINUTES - 150) < 90), 0),
        (8 * MINUTES / 300, 0),
    ],
    ids=["a smooth swell", "a gain switched on and off", "drift"],
)
def test_only_a_rise_that_comes_and_goes_gradually_is_a_continuum(db, rows):
    quiet = five_hours(0).record().spectrogram
    band = (quiet.frequencies > 70)[:, None]
    assert len(long_rows(replace(quiet, values=quiet.values + (band * db / quiet.db_per_unit).astype("f4")))) == rows


def test_real_continuum_is_one_row(real_data):
    (row,) = [b for b in burstwatch.detect(real_data.glob("fits/val/BLEN7M_20110216*")) if b.type == "IV"]
    assert f"{row.start:%H:%M}" < "14:34" < "14:56" < f"{row.end:%H:%M}"


@pytest.mark.parametrize("receiver", ["62", "63"])
def test_real_storm_is_one_row(real_data, receiver):
    bursts = burstwatch.detect(real_data.glob(f"fits/train/GREENLAND_20170906_1*_{receiver}*"))
    (row,) = [burst for burst in bursts if burst.type == "I" and f"{burst.start:%H:%M}" < "11:55"]
    assert f"{row.start:%H:%M}" < "11:15" < "11:50" < f"{row.end:%H:%M}" < "12:15"
