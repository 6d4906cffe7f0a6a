"""Places a burst on a background, and labels the part of it that can be seen there."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from burstwatch.datasets.marks import MIN_SURE_SECONDS, Mark
from burstwatch.datasets.simulate.beams import type_iii, type_iii_group, type_v
from burstwatch.datasets.simulate.continua import type_i, type_iv
from burstwatch.datasets.simulate.receiver import NEPER_PER_DB, add_power
from burstwatch.datasets.simulate.shock import type_ii
from burstwatch.detection.background import Background

BURSTS: dict[str, Callable[[Generator, np.ndarray, float], np.ndarray]] = {
    "I": type_i,
    "II": type_ii,
    "III": type_iii,
    "IIIs": type_iii_group,
    "IV": type_iv,
    "V": type_v,
}
# A sure label needs this many channel-seconds clear of the noise, of 200 channels; a fifth of it makes an unsure one.
SURE_AREA = {"I": 1500, "II": 260, "III": 32, "IIIs": 70, "IV": 7000, "V": 250}
CLEAR_OF_NOISE = 2.5


def scaled_to(power: np.ndarray, peak_db: float) -> np.ndarray:
    """`power` such that its bright part stands `peak_db` over the floor."""
    ridge = np.sort(power.max(axis=1))
    bright = ridge[ridge >= 0.02 * ridge[-1]]
    return power * np.float32(np.expm1(peak_db * NEPER_PER_DB) / max(bright[int(0.8 * len(bright))], 1e-6))


def inject(
    kind: str, power: np.ndarray, db: np.ndarray, onset: int, background: Background, cadence: float = 1.0
) -> Mark | None:
    """Adds `power` to `db` from column `onset`, which may lie outside. Returns None if nothing shows."""
    left, right = max(onset, 0), min(onset + power.shape[1], db.shape[1])
    if right <= left:
        return None
    rise = add_power(db[:, left:right], power[:, left - onset : right - onset], background)
    mark = visible_part(kind, rise, background.noise, cadence)
    return mark and mark._replace(left=mark.left + left, right=mark.right + left)


def visible_part(kind: str, rise: np.ndarray, noise: np.ndarray, cadence: float = 1.0) -> Mark | None:
    """The box a person would draw round `rise`, the dB that a burst added to channels with this `noise` per sample."""
    noise = np.maximum(noise * cadence**0.5, 0.15)[:, None]
    pixel = cadence * 200 / len(rise)
    shows = rise > np.maximum(0.6 * CLEAR_OF_NOISE * noise, 0.06 * rise.max())  # not the faint skirt of a bright burst
    if np.count_nonzero(shows) * pixel < SURE_AREA[kind] / 5:
        return None
    (first, last), (top, bottom) = _extent(shows.sum(axis=0)), _extent(shows.sum(axis=1))
    clear = np.count_nonzero(rise > CLEAR_OF_NOISE * noise) * pixel >= SURE_AREA[kind]
    # A sliver of a long burst, cut by an edge of time or band, could be anything.
    whole = (last - first) * cadence >= MIN_SURE_SECONDS.get(kind, 0) and bottom - top >= len(rise) / 50
    return Mark(kind, first, top, last + 1, bottom, bool(clear and whole))


def _extent(counts: np.ndarray) -> list[int]:
    total = np.cumsum(counts)
    return np.searchsorted(total, [0.003 * total[-1], 0.997 * total[-1]]).tolist()
