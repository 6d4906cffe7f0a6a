from dataclasses import replace

import numpy as np
import pytest
from builders import NOON, burst, spectrogram
from matplotlib import dates, pyplot

import burstwatch
from burstwatch import Receiver, Spectrogram


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")


def test_axes_title_and_boxes():
    data = spectrogram(receiver=Receiver("BIR", "01"))
    (axes,) = burstwatch.plot(data, [burst(), burst(station="OTHER"), burst(receiver="02")]).axes
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("Time [UTC]", "Frequency [MHz]")
    assert (axes.get_title("left"), axes.get_title("right")) == ("BIR  receiver 01", "2024-05-01")
    assert [text.get_text() for text in axes.texts] == ["II 0.90"]
    (box,) = axes.patches
    assert (dates.num2date(box.get_x()), box.get_y(), box.get_height()) == (burst().start, 50, 30.5)


@pytest.mark.parametrize("low", [45, 8])
def test_a_signal_is_drawn_at_its_time_and_frequency(low):
    data = replace(spectrogram(samples=800), frequencies=np.linspace(90, low, 20))
    data.values[12, 400:440] += 60
    figure = burstwatch.plot(data)
    figure.canvas.draw()
    pixels = np.asarray(figure.canvas.buffer_rgba())[::-1, :, :3].sum(axis=2)

    def brightness(seconds, channel):
        day = dates.date2num(data.times[4 * seconds])
        x, y = figure.axes[0].transData.transform((day, data.frequencies[channel])).astype(int)
        return pixels[y, x]

    assert brightness(105, 12) > 600
    assert max(brightness(105, 11), brightness(105, 13), brightness(97, 12), brightness(113, 12)) < 200


def test_gap_is_blank_and_station_name_is_not_markup(tmp_path):
    receiver = Receiver(r"$\frac$")
    figure = burstwatch.plot(Spectrogram.join([spectrogram(receiver=receiver), spectrogram(NOON + 120)]))
    figure.savefig(tmp_path / "gap.png")
    missing = figure.axes[0].images[0].get_array().mask.all(axis=0)
    assert np.flatnonzero(missing).tolist() == list(range(60, 120))
