import numpy as np
import pytest

from burstwatch.core.boxes import Box
from burstwatch.core.spectrogram import Receiver
from burstwatch.detection.background import estimate_background
from burstwatch.detection.beams import typed_by_beams
from burstwatch.detection.strip import Strip


@pytest.mark.parametrize(
    ("moments", "given", "kind"),
    [
        ([110], "IIIs", "III"),
        ([105, 112, 119], "III", "IIIs"),
        ([105, 115], "III", "III"),
        ([105, 115], "IIIs", "IIIs"),
        ([105, 112, 119], "V", "V"),
    ],
)
def test_beams_are_counted(moments, given, kind):
    beams = sum(4 * np.exp(-(((np.arange(900) - moment) / 1.5) ** 2)) for moment in moments)
    db = (beams + np.random.default_rng(0).normal(0, 0.3, (50, 900))).astype(np.float32)
    strip = Strip(db, 0, np.linspace(90, 45, 50), Receiver(), ())
    assert typed_by_beams(strip, estimate_background(db), Box(given, 100, 125, 45, 90)).type == kind
