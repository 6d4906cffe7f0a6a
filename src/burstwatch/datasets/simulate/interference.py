"""Interference and receiver faults. Each function changes `db`, (channels, samples), in place."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from burstwatch.datasets.simulate.texture import bell, log_uniform, patches, plateau, switching, wander


def impulses(rng: Generator, db: np.ndarray, cadence: float) -> None:
    """Lightning and sparks: broadband, up to a second long, with no drift. Scattered, or in a bunch."""
    count = round(log_uniform(rng, 1, 90))
    centre, spread = rng.uniform(0, db.shape[1]), log_uniform(rng, 15, 900) / cadence
    spectrum, strength, broken = _spectrum(rng, len(db)), log_uniform(rng, 0.6, 10), rng.random() < 0.6
    for column in (centre + spread * rng.uniform(-1, 1, count)).astype(int) % db.shape[1]:
        # The receiver visits its channels in turn, so a short spark hits only some of them.
        hit = (wander(rng, np.arange(len(db)), log_uniform(rng, 1, 40)) > 0) if broken else 1
        db[:, column : column + max(1, int(rng.random() / cadence))] += (
            spectrum * hit * strength * rng.lognormal(0, 0.5)
        )[:, None]


def sweeps(rng: Generator, db: np.ndarray, cadence: float) -> None:
    """Ionosondes and radars: thin straight tracks, mostly rising, that repeat."""
    top, bottom = _channels(rng, len(db), 0.1)
    rows = np.arange(top, bottom)
    track = np.linspace(0, log_uniform(rng, 4, 300) / cadence, len(rows))[:: -1 if rng.random() < 0.8 else 1]
    strength = log_uniform(rng, 1, 12) * np.exp(0.4 * rng.standard_normal(len(rows)))
    period = max(track.max() * rng.uniform(0.5, 3), log_uniform(rng, 20, 600) / cadence)
    for onset in np.arange(-rng.random() * period, db.shape[1], period):
        columns = (track + onset).astype(int)
        inside = (columns >= 0) & (columns < db.shape[1])
        db[rows[inside], columns[inside]] += strength[inside]


def comb(rng: Generator, db: np.ndarray, cadence: float) -> None:
    """Electric fences and switching supplies: identical broadband strokes on a timer."""
    times, period = _times(db, cadence), log_uniform(rng, 3, 150)
    strokes = (times + rng.uniform(0, period)) % period < max(cadence, rng.uniform(0.02, 0.12) * period)
    db[:, strokes & (_spell(rng, times, 100, 3000) > 0)] += log_uniform(rng, 0.5, 6) * _spectrum(rng, len(db))[:, None]


def gain_steps(rng: Generator, db: np.ndarray, cadence: float) -> None:
    """The antenna moves, or the gain switches: every channel jumps at once."""
    for column in rng.integers(0, db.shape[1], rng.integers(1, 3)):
        jump = rng.normal(0, 0.7) + wander(rng, np.arange(len(db)), log_uniform(rng, 3, 80))
        db[:, column:] += log_uniform(rng, 0.2, 3) * jump[:, None]
        if rng.random() < 0.4:  # the motor or relay makes noise of its own
            first, last = column + np.array([-1, 1]) * rng.uniform(0, 10, 2) / cadence
            db[:, max(int(first), 0) : int(last) + 1] += log_uniform(rng, 0.5, 6) * _spectrum(rng, len(db))[:, None]


def slewing(rng: Generator, db: np.ndarray, cadence: float) -> None:
    """The antenna turns through local sources: for a minute or two, patches brighten and darken with no drift."""
    times, rows = _times(db, cadence), np.arange(len(db))
    start, length = rng.uniform(0, times[-1]), log_uniform(rng, 12, 200)
    during = plateau(times, start, start + length, *[log_uniform(rng, 0.2, 5)] * 2)
    pattern = patches(rng, rows, log_uniform(rng, 1.5, 30), times, log_uniform(rng, 0.05, 0.8) * length)
    pattern += rng.normal(0.2, 0.8) + rng.uniform(0, 1) * wander(rng, times, log_uniform(rng, 3, 40))
    strength = log_uniform(rng, 0.7, 7)
    db += strength * pattern * np.outer(_spectrum(rng, len(db)), during)
    if rng.random() < 0.5:
        settled = np.clip((times - start) / length, 0, 1)
        db += np.outer(rng.uniform(0.1, 0.6) * strength * wander(rng, rows, log_uniform(rng, 2, 40)), settled)


def pulses(rng: Generator, db: np.ndarray, cadence: float) -> None:
    """Motors and thermostats: flat-topped pulses of some seconds, alone or in trains, always with the same spectrum."""
    times, key = _times(db, cadence), np.zeros(db.shape[1], np.float32)
    length, edge, repeats = log_uniform(rng, 1, 14), log_uniform(rng, 0.1, 0.7), rng.integers(1, 5)
    period = length * rng.uniform(1.5, 4)
    for start in rng.uniform(0, times[-1], rng.integers(1, 6)):
        for onset in start + period * np.arange(repeats):
            key += plateau(times, onset, onset + length * rng.uniform(0.8, 1.2), edge, edge)
    db += np.outer(log_uniform(rng, 0.5, 8) * _spectrum(rng, len(db)), key)


def arcing(rng: Generator, db: np.ndarray, cadence: float) -> None:
    """Power lines and loose contacts: one fixed spectrum that crackles, its strength changing from moment to moment."""
    times = _times(db, cadence)
    key = wander(rng, times, log_uniform(rng, 0.5, 3)) + rng.uniform(0, 0.8) * wander(
        rng, times, log_uniform(rng, 8, 90)
    )
    key = np.maximum(key - rng.uniform(-1, 1.2), 0) * _spell(rng, times, 200, 4000)
    speckle = 1 + rng.uniform(0, 0.8) * rng.standard_normal(db.shape, np.float32)
    db += np.outer(log_uniform(rng, 0.3, 3) * _spectrum(rng, len(db)), key) * speckle


def drift(rng: Generator, db: np.ndarray, cadence: float) -> None:
    """Temperature: a slow, featureless change of gain."""
    shape = rng.normal(0, 1) + rng.uniform(0, 1) * wander(rng, np.arange(len(db)), log_uniform(rng, 4, 100))
    db += np.outer(shape, log_uniform(rng, 0.08, 0.6) * wander(rng, _times(db, cadence), log_uniform(rng, 200, 1500)))


def carriers(rng: Generator, db: np.ndarray, cadence: float) -> None:
    """Broadcast, air band and pagers: narrow, and steady, fading or keyed."""
    times, (top, bottom) = _times(db, cadence), _channels(rng, len(db), 0.05)
    for row in rng.integers(top, bottom, round(log_uniform(rng, 1, 14))):
        scale = log_uniform(rng, 1.5, 200)
        signal = switching(rng, times, scale) if rng.random() < 0.7 else 1 + 0.3 * wander(rng, times, scale)
        db[row : row + round(log_uniform(rng, 0.8, 4))] += log_uniform(rng, 1, 20) * signal


def blocks(rng: Generator, db: np.ndarray, cadence: float) -> None:
    """Appliances and inverters: a band that switches on and off with sharp edges, once or again and again."""
    times = _times(db, cadence)
    key = _spell(rng, times, 3, 500) if rng.random() < 0.6 else switching(rng, times, log_uniform(rng, 4, 120))
    key = key * (1 + log_uniform(rng, 0.01, 0.3) * wander(rng, times, log_uniform(rng, 1, 30)))
    db += np.outer(log_uniform(rng, 0.5, 10) * _spectrum(rng, len(db)), key)


def overload(rng: Generator, db: np.ndarray, cadence: float) -> None:
    """A strong transmitter compresses the receiver, and the whole band dips while it is on."""
    times = _times(db, cadence)
    key = switching(rng, times, log_uniform(rng, 1.5, 60)) * (1 + 0.3 * wander(rng, times, 10))
    depth = 1 + 0.4 * wander(rng, np.arange(len(db)), log_uniform(rng, 2, 50))
    db -= np.outer(log_uniform(rng, 0.3, 5) * depth, key)
    db[rng.integers(len(db))] += 15 * key


def ripple(rng: Generator, db: np.ndarray, cadence: float) -> None:
    """Harmonics of a wandering oscillator: wavy fringes across the band."""
    times, rows = _times(db, cadence), np.arange(len(db), dtype=np.float32)[:, None]
    phase = log_uniform(rng, 1, 12) * wander(rng, times, log_uniform(rng, 25, 300)) + rng.normal(0, 0.04) * times
    waves = np.sin(rows * log_uniform(rng, 0.35, 2.5) + phase * (1.5 - rows / len(db)))
    db += waves * (log_uniform(rng, 0.2, 2) * _spectrum(rng, len(db)))[:, None]


def satellite(rng: Generator, db: np.ndarray, cadence: float) -> None:
    """A pass: a few fixed channels that swell and fade over minutes."""
    times = _times(db, cadence)
    swell = bell((times - rng.uniform(0, times[-1])) / log_uniform(rng, 15, 200))
    swell *= np.exp(0.4 * wander(rng, times, log_uniform(rng, 3, 40)))
    for row in rng.integers(0, len(db), rng.integers(1, 4)):
        db[row : row + rng.integers(1, 7)] += log_uniform(rng, 1, 12) * swell


def caustic(rng: Generator, db: np.ndarray, cadence: float) -> None:
    """Ionospheric lensing: a faint spindle with bright rims and a dark heart, some minutes long."""
    times, (top, bottom) = _times(db, cadence), _channels(rng, len(db), 0.3)
    height = np.linspace(0, 1, bottom - top, dtype=np.float32)[:, None]
    offset = times - rng.uniform(0, times[-1]) - rng.normal(0, 25) * height
    opening, rim = log_uniform(rng, 30, 130) * height**1.5, log_uniform(rng, 4, 12)
    shape = bell((np.abs(offset) - opening) / rim) - 0.5 * (np.abs(offset) < opening)
    db[top:bottom] += log_uniform(rng, 0.3, 1.5) * shape * np.sin(np.pi * height)


_SOURCES = impulses, pulses, arcing, comb, sweeps, carriers, satellite, blocks, ripple, caustic
_FAULTS = overload, gain_steps, slewing, drift
INTERFERENCE: dict[str, Callable[[Generator, np.ndarray, float], None]] = {
    kind.__name__.replace("_", "-"): kind for kind in (*_SOURCES, *_FAULTS)
}


def _times(db: np.ndarray, cadence: float) -> np.ndarray:
    return np.arange(db.shape[1], dtype=np.float32) * cadence


def _channels(rng: Generator, count: int, least_share: float) -> tuple[int, int]:
    size = max(1, int(count * log_uniform(rng, least_share, 1)))
    top = count - size if rng.random() < 0.3 else int(rng.integers(0, count - size + 1))
    return top, top + size


def _spectrum(rng: Generator, count: int) -> np.ndarray:
    """How strongly each channel picks up a local source."""
    rows = np.arange(count, dtype=np.float32)
    top, bottom = (0, count) if rng.random() < 0.35 else _channels(rng, count, 0.06)
    edge = log_uniform(rng, 0.3, 12)
    comb_like = rng.uniform(0.1, 0.8) * wander(rng, rows, log_uniform(rng, 1, 25))
    return plateau(rows, top, bottom, edge, edge) * np.exp(comb_like)


def _spell(rng: Generator, times: np.ndarray, shortest: float, longest: float) -> np.ndarray:
    """One for a single stretch of time, zero outside it."""
    return (np.abs(times - rng.uniform(0, times[-1])) < log_uniform(rng, shortest, longest) / 2).astype(np.float32)
