from dataclasses import replace

import numpy as np
import pytest
from builders import NOON, noise, spectrogram
from hypothesis import given
from hypothesis import strategies as st

from burstwatch import BurstwatchError, Spectrogram
from burstwatch.core.clock import to_datetime64
from burstwatch.detection.strip import join_strips, to_strips
from burstwatch.detection.windows import GRID_S, REACH_AFTER_S, REACH_BEFORE_S, cut_windows


@given(st.sampled_from([0.01, 0.1, 0.125, 0.25, 0.3, 0.5, 1, 2]), st.floats(0, 1), st.sampled_from([0, 0.9]))
def test_a_column_is_the_mean_of_its_second(cadence, phase, jitter):
    steps = cadence * (1 + jitter * np.random.default_rng(0).uniform(-1, 1, 240))
    data = Spectrogram(noise(), to_datetime64(NOON + phase + np.cumsum(steps)), np.linspace(90, 45, 20), db_per_unit=2)
    (strip,) = to_strips(data)
    second = np.floor(data.seconds).astype(int) - strip.start
    for column in np.unique(second):
        np.testing.assert_allclose(strip.db[:, column], 2 * data.values[:, second == column].mean(axis=1), rtol=1e-6)
    assert np.isfinite(strip.db).all()


@pytest.mark.parametrize("phase", [0, 0.25, 0.5, 0.75])
def test_bytes_of_any_size_are_averaged_without_overflow(phase):
    values = np.random.default_rng(0).choice(np.array([0, 1, 128, 254, 255], np.uint8), (20, 240))
    times, frequencies = to_datetime64(NOON + phase + np.arange(240) / 4), np.linspace(90, 45, 20)
    (as_bytes,), (as_floats,) = (to_strips(Spectrogram(v, times, frequencies)) for v in (values, values.astype("f4")))
    np.testing.assert_array_equal(as_bytes.db, as_floats.db)


def test_a_missing_sample_does_not_blank_its_second():
    clean = spectrogram(db_per_unit=1)
    values = clean.values.astype(float)
    values[:, ::4], values[3, 8:12] = np.nan, np.nan
    expected = clean.values.reshape(20, 60, 4)[..., 1:].mean(axis=2)
    expected[3, 2] = np.nan
    np.testing.assert_allclose(to_strips(replace(clean, values=values))[0].db, expected, rtol=1e-6)


def test_a_cadence_too_slow_for_bursts_is_refused():
    with pytest.raises(BurstwatchError, match="86400 s apart"):
        to_strips(spectrogram(cadence=86400))


@given(st.integers(-50, 40))
def test_join_keeps_every_column_at_its_own_time(offset):
    first, second = to_strips(spectrogram()) + to_strips(spectrogram(NOON + 60 + offset, seed=1))
    joined = join_strips([second, first])
    assert len(joined) == (2 if offset > 10 else 1)
    assert (joined[0].db[:, :60] == first.db).all()
    assert joined[-1].end == second.end
    assert (joined[-1].db[:, -10:] == second.db[:, -10:]).all()


@given(st.integers(0, GRID_S), st.integers(1, 20_000), st.integers(0, 10))
def test_windows_tile_a_strip_and_depend_only_on_data_nearby(offset, length, cell):
    (strip,) = to_strips(spectrogram(NOON + offset, length, cadence=1))
    windows = cut_windows(strip)
    assert [w.core_start for w in windows] + [strip.end] == [strip.start] + [w.core_end for w in windows]
    assert max(w.strip.end - w.strip.start for w in windows) < 3800

    start = int(NOON) + cell * GRID_S
    nearby = strip.between(start - REACH_BEFORE_S, start + GRID_S + REACH_AFTER_S)

    def owned(windows):
        return [(w.strip.start, w.strip.end) for w in windows if start <= w.core_start < start + GRID_S]

    assert owned(cut_windows(nearby)) == owned(windows)
