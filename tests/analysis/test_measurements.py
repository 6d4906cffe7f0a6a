import numpy as np
import pytest
from astropy import units
from astropy.coordinates import AltAz, EarthLocation, get_sun
from astropy.time import Time
from astropy.utils import iers
from builders import NOON, spectrogram
from hypothesis import given, settings
from hypothesis import strategies as st

from burstwatch import Location
from burstwatch.analysis.corona import DensityModel
from burstwatch.analysis.peak import _median_of_five, measure_peak
from burstwatch.analysis.sun import sun_elevation
from burstwatch.core.boxes import Box
from burstwatch.detection.background import estimate_background
from burstwatch.detection.strip import to_strips


@settings(max_examples=25)
@given(st.floats(-89, 89), st.floats(-180, 180), st.floats(1.05e9, 1.7e9))
def test_sun_elevation_agrees_with_astropy(latitude, longitude, seconds):
    time, site = Time(seconds, format="unix"), EarthLocation(lat=latitude * units.deg, lon=longitude * units.deg)
    with iers.conf.set_temp("auto_download", False):
        expected = get_sun(time).transform_to(AltAz(obstime=time, location=site)).alt.deg
    assert sun_elevation(Location(latitude, longitude), seconds) == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize(
    ("model", "radius"),
    [
        (DensityModel(), 1.506),
        (DensityModel(fold=4), 1.906),
        (DensityModel("saito"), 1.323),
        (DensityModel("leblanc"), 1.186),
    ],
)
def test_height_of_50_mhz(model, radius):
    assert model.radius(50) == pytest.approx(radius, abs=1e-3)
    assert np.isnan(model.radius(600))


@given(st.integers(0, 1000), st.integers(5, 12))
def test_median_network(seed, rows):
    values = np.random.default_rng(seed).integers(0, 9, (rows, 30))
    assert (_median_of_five(values) == np.median(np.lib.stride_tricks.sliding_window_view(values, 5, 0), -1)).all()


def test_peak_is_the_burst_not_a_brighter_transmitter():
    (strip,) = to_strips(spectrogram(samples=800))
    strip.db[6:13, 70] += 12
    strip.db[15:17, 60:65] += 30
    peak = measure_peak(strip, estimate_background(strip.db), Box("III", NOON + 55, NOON + 80, 45, 90))
    assert peak.seconds == NOON + 70.5
    assert peak.db == pytest.approx(12, abs=0.7)
    assert strip.frequencies[12] <= peak.frequency <= strip.frequencies[6]
