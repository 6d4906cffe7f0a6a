import numpy as np
import pytest
from builders import noise
from hypothesis import given
from hypothesis import strategies as st

from burstwatch.detection.background import estimate_background
from burstwatch.detection.views.scout import ROWS, make_view


def view_of(db, frequencies):
    return make_view(db, frequencies, estimate_background(db))


@given(st.lists(st.floats(5, 2000), min_size=8, max_size=400))
def test_any_frequency_axis_gives_a_finite_image(frequencies):
    frequencies = np.sort(frequencies)[::-1]
    view = view_of(noise(len(frequencies), 100).astype(np.float32), frequencies)
    assert view.image.shape == (1, ROWS, 128)
    assert np.isfinite(view.image).all()
    assert view.channel_rows[[0, -1]] == pytest.approx([0, ROWS])


@pytest.mark.parametrize("channel", [10, 100, 185])
def test_a_signal_appears_at_the_row_of_its_frequency(channel):
    db, frequencies = noise(200, 200).astype(np.float32), np.linspace(870, 45, 200)
    db[channel - 1 : channel + 2, 50] += 60
    view = view_of(db, frequencies)
    row = view.image[0, :, 50].argmax()
    assert row + 0.5 == pytest.approx(view.channel_rows[channel], abs=1.6)
    assert 100 * np.exp(view.bands[0, row, 0]) == pytest.approx(frequencies[channel], rel=0.06)


def test_bandpass_gain_and_masked_channels_do_not_show():
    db, frequencies = noise(200, 200).astype(np.float32), np.linspace(90, 45, 200)
    db[50], db[60, 20:90] = np.nan, np.nan
    changed = 3 * db + np.linspace(0, 40, 200, dtype=np.float32)[:, None]
    np.testing.assert_allclose(view_of(changed, frequencies).image, view_of(db, frequencies).image, atol=1e-3)
    assert np.abs(view_of(db, frequencies).image).max() < 2
