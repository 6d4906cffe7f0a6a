import numpy as np
import pytest

from burstwatch.analysis.corona import DensityModel
from burstwatch.analysis.findings import measure
from burstwatch.analysis.shock.fit import Untraceable, fit_lane
from burstwatch.analysis.shock.tracing import trace_shock
from burstwatch.core.boxes import Box
from burstwatch.datasets.simulate.observation import Observation
from burstwatch.datasets.simulate.scenarios import START
from burstwatch.datasets.simulate.shock import Shock, render_shock
from burstwatch.detection.background import estimate_background
from burstwatch.detection.strip import to_strips

NEWKIRK = DensityModel("newkirk", 2)


def observed(render, kind="II", band=(25, 170), seed=0):
    observation = Observation.synthetic(rng := np.random.default_rng(seed), START, 900, band)
    box = observation.add_burst(kind, render(rng, observation.frequencies, observation.cadence), 150, 12)
    (strip,) = to_strips(observation.record().spectrogram)
    return strip, estimate_background(strip.db), box


def of_shock(shock, **more):
    return observed(lambda rng, *axes: render_shock(rng, shock, *axes), **more)


@pytest.mark.parametrize("speed", [500, 850, 1300])
@pytest.mark.parametrize(("lane", "powers"), [("fundamental", (1, 0)), ("harmonic", (0, 1)), (None, (0.6, 1))])
def test_speed_within_ten_percent(speed, lane, powers):
    """Simulated lanes wander, as real ones do, so one in five may miss."""
    shock = Shock(speed, 80, 500, NEWKIRK, 1, *powers)
    fits = [trace_shock(*of_shock(shock, seed=speed + number), lane=lane) for number in range(20)]
    assert sum(fit.speed_km_s == pytest.approx(speed, rel=0.1) for fit in fits) >= 16
    assert np.median([fit.speed_km_s for fit in fits]) == pytest.approx(speed, rel=0.03)
    assert sum(fit.lane_known_from == ("user" if lane else "pair") for fit in fits) >= 16
    assert sum(fit.speed_low_km_s < speed < fit.speed_high_km_s <= 2.2 * fit.speed_low_km_s for fit in fits) >= 19


@pytest.mark.parametrize("name", ["saito", "leblanc"])
def test_other_coronas(name):
    corona = DensityModel(name)
    fit = trace_shock(*of_shock(Shock(600, 60, 400, corona, 1), band=(15, 130)), corona)
    assert fit.speed_km_s == pytest.approx(600, rel=0.1)


def test_split_band_gives_the_mach_number():
    fit = trace_shock(*of_shock(Shock(700, 70, 500, NEWKIRK, 1.25), seed=1))
    assert (fit.split, fit.alfven_mach) == (pytest.approx(1.25, abs=0.03), pytest.approx(1.45, abs=0.08))
    assert fit.speed_km_s == pytest.approx(700, rel=0.1)


@pytest.mark.parametrize(
    ("fold", "lane", "speed"), [(1, "fundamental", 635), (4, "fundamental", 1017), (1, "harmonic", 1017)]
)
def test_worked_examples(fold, lane, speed):
    fit = fit_lane([(0, 50.1), (2, 49.9)], lane, DensityModel("newkirk", fold))
    assert fit.speed_km_s == pytest.approx(speed, rel=0.005)


@pytest.mark.parametrize(
    ("points", "reason"),
    [([(0, 300), (60, 250)], "photosphere"), ([(0, 50), (60, 60)], "does not fall"), ([(5, 50), (5, 40)], "two times")],
)
def test_points_that_give_no_speed(points, reason):
    with pytest.raises(Untraceable, match=reason):
        fit_lane(points, "fundamental", DensityModel("leblanc"))


@pytest.mark.parametrize("what", ["steady band", "rising lane", "noise"])
def test_no_number_for_what_is_no_lane(what):
    def render(rng, frequencies, cadence):
        lane = render_shock(rng, Shock(700, 80, 400, NEWKIRK, 1, 0), frequencies, cadence)
        return lane[:, ::-1] if what == "rising lane" else np.repeat(lane[:, 400:401], 1600, axis=1)

    strip, background, box = observed(render)
    box = Box("II", strip.end - 300, strip.end, 40, 150) if what == "noise" else box
    with pytest.raises(Untraceable):
        trace_shock(strip, background, box)


def test_drift_of_a_lane():
    strip, background, box = of_shock(Shock(700, 80, 300, NEWKIRK, 1, 1, 0))
    slope = np.diff(Shock(700, 80, 300, NEWKIRK).lane(np.array([60, 200])))[0] / 140
    assert measure(strip, background, box).drift == pytest.approx(slope, rel=0.25)


@pytest.mark.parametrize("rate", [-4, -12, -30, 10, None])
def test_drift_of_a_beam(rate):
    def render(_, frequencies, cadence):
        arrival = 15 + (frequencies[:, None] - 65) / (rate or np.inf)
        return np.exp(-0.5 * np.minimum((np.arange(0, 30, cadence) - arrival) ** 2, 50)).astype(np.float32)

    assert measure(*observed(render, "III", (45, 90))).drift == (rate and pytest.approx(rate, rel=0.2))
