"""Moves real bursts and real interference from one window onto another, in linear power."""

import numpy as np
from numpy.random import Generator

from burstwatch.core.resample import resample
from burstwatch.datasets.compose.canvas import Canvas
from burstwatch.datasets.marks import Mark, move_marks
from burstwatch.datasets.simulate.inject import SURE_AREA, visible_part
from burstwatch.datasets.simulate.receiver import NEPER_PER_DB, add_power, antenna_response
from burstwatch.datasets.simulate.texture import log_uniform, patches, plateau
from burstwatch.detection.background import Background, excess

# People draw Type III boxes on pictures wider than the burst.
PICTURE_III_WIDTH = 0.65


def transplant(rng: Generator, donor: Canvas, host: Canvas, background: Background) -> None:
    """Adds what stands above the donor's noise to the host, at another strength and in another part of the band."""
    assert host.frequencies is not None
    (channels, width), from_picture = host.db.shape, donor.frequencies is None
    signal = _signal(donor, only_marked=bool(donor.marks) and rng.random() < 0.7)[:, :width]
    signal *= np.float32(log_uniform(rng, 0.5, 1.8) if donor.marks else log_uniform(rng, 0.7, 3.5))
    power = np.expm1(np.minimum(signal, 45) * NEPER_PER_DB)

    top = channels * (0 if rng.random() < 0.35 else rng.uniform(-0.25, 0.55))
    bottom = channels * (1 if rng.random() < 0.5 else rng.uniform(max(0.7, top / channels + 0.4), 1.2))
    rows, scale = np.arange(channels, dtype=np.float32), (bottom - top) / len(power)
    gain = plateau(rows, top, bottom, 4, 4) * antenna_response(rng, host.frequencies) ** 0.5
    power = resample(power, (rows - top) / scale, axis=0) * gain[:, None]
    if from_picture:  # give back the fine structure that a small picture has lost
        grain = patches(rng, rows, log_uniform(rng, 2, 25), np.arange(power.shape[1]), log_uniform(rng, 1, 3))
        power *= np.exp(rng.uniform(0.1, 0.6) * grain)
    elif donor.marks:
        power *= np.float32(log_uniform(rng, 0.15, 1) if power.max() > 10 else 1)

    rise = add_power(host.db[:, : power.shape[1]], power, background)
    for mark in move_marks(donor.marks, (-top / scale, 0), (scale, 1), rise.shape):
        if from_picture and mark.type == "III":
            trim = (mark.right - mark.left) * (1 - PICTURE_III_WIDTH) / 2
            mark = mark._replace(left=mark.left + trim, right=mark.right - trim)
        host.marks.append(mark._replace(sure=mark.sure and _still_clear(mark, rise, background)))
    host.trust = min(host.trust, 1.0 if donor.trust == 1 else 0.5)


def _signal(donor: Canvas, only_marked: bool) -> np.ndarray:
    background = donor.background()
    signal = np.maximum(excess(donor.db, background) - 1.8 * background.noise[:, None], 0)
    if not only_marked:
        return signal
    rows, columns = (np.arange(size, dtype=np.float32) for size in signal.shape)
    mask = np.zeros_like(signal)
    for mark in donor.marks:
        across = plateau(columns, mark.left, mark.right, *[2 + 0.03 * (mark.right - mark.left)] * 2)
        np.maximum(mask, np.outer(plateau(rows, mark.top, mark.bottom, 3, 3), across), out=mask)
    return signal * mask


def _still_clear(mark: Mark, rise: np.ndarray, background: Background) -> bool:
    if mark.type not in SURE_AREA:
        return False
    inside = rise[:, int(mark.left) : int(mark.right) + 1].copy()
    inside[: int(mark.top)] = inside[int(mark.bottom) + 1 :] = 0
    seen = visible_part(mark.type, inside, background.noise)
    return bool(seen and seen.sure)
