from datetime import datetime, timedelta, timezone

import numpy as np
import pytest
from astropy import units
from astropy.time import Time
from builders import NOON, noise, spectrogram
from hypothesis import given
from hypothesis import strategies as st

from burstwatch import BurstwatchError, Spectrogram


@given(st.permutations(range(6)), st.permutations(range(8)))
def test_axes_in_any_order_give_the_same_spectrogram(rows, columns):
    clean = spectrogram()
    values, times, frequencies = clean.values[:6, :8], clean.times[:8], clean.frequencies[:6]
    shuffled = Spectrogram(values[rows][:, columns], times[columns], frequencies[rows])
    assert (shuffled.values == values).all()
    assert (shuffled.times == times).all()
    assert (shuffled.frequencies == frequencies).all()


@pytest.mark.parametrize(
    "times",
    [
        Time("2024-05-01T12:00:00") + [0, 1] * units.s,
        [datetime(2024, 5, 1, 12, 0, second) for second in (0, 1)],
        [datetime(2024, 5, 1, 14, 0, second, tzinfo=timezone(timedelta(hours=2))) for second in (0, 1)],
        ["2024-05-01T12:00:00", "2024-05-01T12:00:01"],
    ],
)
def test_takes_the_usual_time_and_frequency_types(times):
    made = Spectrogram(noise(2, 2), times, [0.09, 0.045] * units.GHz)
    assert made.seconds == pytest.approx([NOON, NOON + 1], abs=1e-5)
    assert made.frequencies == pytest.approx([90, 45])


def test_refuses_a_wrong_shape_and_plain_numbers_as_times():
    clean = spectrogram()
    with pytest.raises(BurstwatchError, match=r"\(channels, samples\)"):
        Spectrogram(clean.values.T, clean.times, clean.frequencies)
    with pytest.raises(BurstwatchError, match="UTC"):
        Spectrogram(clean.values, np.arange(240), clean.frequencies)


def test_masked_array_becomes_the_mask():
    clean = spectrogram()
    hidden = clean.values > 132
    assert (Spectrogram(np.ma.array(clean.values, mask=hidden), clean.times, clean.frequencies).mask == hidden).all()


@given(st.floats(-30, 9))
def test_join_bridges_overlaps_and_pauses(offset):
    first, second = spectrogram(), spectrogram(NOON + 60 + offset, seed=1)
    joined = Spectrogram.join([second, first])
    assert joined.gaps == []
    assert (np.diff(joined.seconds) > 0.12).all()
    assert (joined.values[:, :240] == first.values).all()
    assert joined.times[-1] == second.times[-1]


def test_join_keeps_a_gap_without_filling_it():
    joined = Spectrogram.join([spectrogram(), spectrogram(NOON + 86400 * 365)])
    assert joined.values.shape == (20, 480)
    assert joined.gaps == [(np.datetime64("2024-05-01T12:01"), np.datetime64("2025-05-01T12:00"))]


def test_channel_that_is_bad_in_one_part_is_masked_there_only():
    joined = Spectrogram.join([spectrogram(bad_channels=np.arange(20) == 3), spectrogram(NOON + 60)])
    assert joined.mask[3, :240].all()
    assert joined.mask.sum() == 240


def test_join_refuses_other_channels():
    other = spectrogram(NOON + 60)
    with pytest.raises(BurstwatchError, match="channels"):
        Spectrogram.join([spectrogram(), Spectrogram(other.values, other.times, other.frequencies * 2)])
