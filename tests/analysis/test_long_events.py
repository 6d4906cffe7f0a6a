import numpy as np
import pytest

from burstwatch.analysis.assembly import Thresholds, assemble_bursts
from burstwatch.analysis.continua import BANDS, STEP_S, Profile
from burstwatch.analysis.findings import Finding, Searched
from burstwatch.analysis.peak import Peak
from burstwatch.core.boxes import Box
from burstwatch.core.spectrogram import Receiver

MINUTES = 600
THRESHOLDS = Thresholds(firm=0.7, least=0.7, continua=True)


def rows_of(*pieces):
    """Each piece is a type, a first and a last minute, and its dB."""
    levels, findings = np.zeros((BANDS, MINUTES * 60 // STEP_S), np.float16), []
    for kind, first, last, db in pieces:
        levels[:, first * 60 // STEP_S : last * 60 // STEP_S] = db
        findings.append(Finding(Box(kind, first * 60, last * 60, 50, 150, 0.9), Peak(db, first * 60, 100)))
    profile, span = Profile(0, levels, tuple(np.linspace(170, 45, BANDS + 1))), (0, MINUTES * 60)
    bursts = assemble_bursts([Searched(Receiver(), *span, *span, (), findings, profile, 200, 0, 0)], THRESHOLDS)
    return sorted((burst.type, burst.box.start / 60, burst.box.end / 60) for burst in bursts)


@pytest.mark.parametrize(
    ("pieces", "rows"),
    [
        ([("IV", 200, 260, 8), ("I", 260, 280, 2), ("IV", 280, 340, 8)], [("IV", 200, 340)]),
        ([("I", 200, 260, 1), ("IV", 260, 272, 1), ("I", 272, 340, 1)], [("I", 200, 340)]),
        ([("IV", 200, 240, 12), ("I", 240, 270, 1), ("IV", 270, 282, 1)], [("I", 240, 282), ("IV", 200, 240)]),
        ([("I", 200, 300, 2), ("IV", 300, 320, 12)], [("I", 200, 300), ("IV", 300, 320)]),
        ([("I", 200, 240, 2), ("IV", 240, 400, 12)], [("I", 200, 240), ("IV", 240, 400)]),
        ([("I", 200, 214, 2)], []),
    ],
    ids=[
        "spikes in a continuum",
        "a smooth stretch of a storm",
        "a continuum that leaves a storm",
        "a bright continuum after a storm",
        "a storm before a longer continuum",
        "a few spikes",
    ],
)
def test_storms_and_continua_are_told_apart(pieces, rows):
    assert rows_of(*pieces) == rows
