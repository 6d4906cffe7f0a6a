import numpy as np
import pytest
from astropy.io import fits
from builders import run
from hypothesis import given, settings
from hypothesis import strategies as st

import burstwatch
from burstwatch.analysis.corona import DensityModel
from burstwatch.datasets.simulate.inject import BURSTS
from burstwatch.datasets.simulate.interference import INTERFERENCE
from burstwatch.datasets.simulate.observation import Observation
from burstwatch.datasets.simulate.receiver import add_power
from burstwatch.datasets.simulate.scenarios import START
from burstwatch.datasets.simulate.shock import Shock, render_shock
from burstwatch.datasets.storage import read_dataset
from burstwatch.detection.background import estimate_background

BANDS = st.tuples(st.floats(5, 2000), st.floats(1.1, 20)).map(lambda band: np.linspace(band[0] * band[1], band[0], 40))


@pytest.mark.parametrize("kind", BURSTS)
@settings(max_examples=30)
@given(st.integers(0, 10**6), BANDS)
def test_bursts_are_finite_power_in_any_band(kind, seed, frequencies):
    power = BURSTS[kind](np.random.default_rng(seed), frequencies, 1.0)
    assert power.dtype == np.float32
    assert len(power) == len(frequencies)
    assert np.isfinite(power).all()
    assert (power >= 0).all()


@pytest.mark.parametrize("kind", INTERFERENCE)
def test_interference_shows(kind):
    for seed in range(10):
        db = np.zeros((60, 900), np.float32)
        INTERFERENCE[kind](np.random.default_rng(seed), db, 1.0)
        assert 0 < np.abs(db).max() < 200


def test_lane_drifts_as_the_density_model_says():
    before, after = Shock(635, 50, 100).lane(np.array([-0.5, 0.5]))
    assert after - before == pytest.approx(-0.1, rel=0.01)


@pytest.mark.parametrize(("lanes", "multiple"), [({"harmonic": 0}, 1), ({"fundamental": 0}, 2)])
def test_emission_follows_the_lane(lanes, multiple):
    shock, frequencies = Shock(900, 80, 400, DensityModel(fold=2), split=1, **lanes), np.linspace(200, 20, 300)
    ridge = frequencies[render_shock(np.random.default_rng(0), shock, frequencies, 1.0).argmax(axis=0)]
    assert np.median(np.abs(ridge / (multiple * shock.lane(np.arange(400))) - 1)) < 0.04


def test_type_iii_arrives_later_at_low_frequencies():
    for seed in range(10):
        power = BURSTS["III"](np.random.default_rng(seed), np.linspace(80, 20, 100), 0.25)
        bright = power[power.max(axis=1) > 0.02 * power.max()]
        onsets = (bright > 0.01 * bright.max(axis=1, keepdims=True)).argmax(axis=1)
        assert np.polyfit(np.arange(len(onsets)), onsets, 1)[0] > 0


def test_powers_add_linearly_so_a_transmitter_hides_a_burst():
    db = np.full((24, 80), 50, np.float32)
    db[5] = 70
    rise = add_power(db, np.ones_like(db), estimate_background(db))
    assert rise[[0, 5], 0] == pytest.approx(10 * np.log10([2, 1.01]), abs=1e-3)


@pytest.mark.parametrize("kind", BURSTS)
def test_label_holds_the_burst(kind):
    rng = np.random.default_rng(2)
    observation = Observation.synthetic(rng, START, 2400, (30, 170), channels=100)
    before = observation.record().spectrogram
    label = observation.add_burst(kind, BURSTS[kind](rng, observation.frequencies, 0.25), 100, 15)
    after = observation.record().spectrogram
    rows, columns = np.nonzero(after.values.astype(int) - before.values > 8)
    in_time = (after.seconds[columns] >= label.start) & (after.seconds[columns] < label.end)
    assert (in_time & (after.frequencies[rows] >= label.low) & (after.frequencies[rows] <= label.high)).mean() > 0.97


def test_command_writes_valid_seeded_files_with_labels(tmp_path):
    for name in "ab":
        options = "--count", 2, "--burst", "ii,IIIs", "--interference", "Sweeps", "--band", 30, 170, "--seed", 4
        assert run("simulate", "-o", tmp_path / name, *options).returncode == 0
    labels = {entry.path: entry.labels for entry in read_dataset(tmp_path / "a", "train")}
    assert len(labels) == 4
    assert {box.type for boxes in labels.values() for box in boxes} == {"II", "IIIs"}
    for path in labels:
        assert path.read_bytes() == (tmp_path / "b" / "train" / path.name).read_bytes()
        with fits.open(path) as file:
            file.verify("exception")
            assert (file[0].data.shape, file[0].data.dtype) == ((200, 3600), np.uint8)
            assert file[1].data["FREQUENCY"][0][[0, -1]].tolist() == [170, 30]


def test_on_a_given_background(hour_files, tmp_path):
    options = "--background", hour_files[0], "--burst", "none", "--interference", "none", "--start", "2020-01-02T03:04"
    assert run("simulate", "-o", tmp_path, *options).returncode == 0
    copy = burstwatch.read(tmp_path / "train")
    assert (copy.values == burstwatch.read(hour_files[0]).values).all()
    assert copy.times[0] == np.datetime64("2020-01-02T03:04")
