"""Composes scout's training windows from real backgrounds, real bursts and simulation."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from burstwatch.core.boxes import FAMILY
from burstwatch.datasets.compose.canvas import Canvas, fits_canvas, picture_canvas, synthetic_canvas
from burstwatch.datasets.compose.library import Library, Pool
from burstwatch.datasets.compose.transplant import transplant
from burstwatch.datasets.labels import LABEL_TYPES
from burstwatch.datasets.simulate.inject import BURSTS, inject, scaled_to
from burstwatch.datasets.simulate.interference import INTERFERENCE
from burstwatch.datasets.simulate.receiver import antenna_response
from burstwatch.datasets.simulate.texture import log_uniform
from burstwatch.detection.background import Background
from burstwatch.detection.views.scout import COLUMN_MULTIPLE, ROWS, make_view

WIDTH = 768
MAX_LABELS = 24
# The share of windows made in each way. One that the library has no data for falls back on simulation.
RECIPES = {
    "real burst": 0.13,
    "picture": 0.09,
    "transplanted burst": 0.10,
    "transplanted picture": 0.15,
    "transplanted interference": 0.11,
    "interference from a picture": 0.11,
    "background": 0.07,
    "simulated": 0.24,
}
# A trained scout has more to learn from a station's data as it is.
TUNING_RECIPES = {"own background": 0.5, "own burst": 0.2, "simulated": 0.3}
# The chance that a simulated window holds each type, and its peak in dB. Long types come first, and lie beneath.
SIMULATED = {
    "I": (0.18, 1.5, 14),
    "IV": (0.14, 1.5, 18),
    "II": (0.42, 1.0, 24),
    "V": (0.06, 3.0, 30),
    "IIIs": (0.40, 0.9, 28),
    "III": (0.50, 0.8, 22),
}
INTERFERENCE_SHARE = {"impulses": 2.5, "blocks": 2, "slewing": 3, "gain-steps": 1.7, "pulses": 2, "caustic": 0.4}


class Sample(NamedTuple):
    """One window. `labels` is (MAX_LABELS, 6): x0, y0, x1, y1, index in LABEL_TYPES (-1 for none), sure."""

    image: np.ndarray
    bands: np.ndarray
    labels: np.ndarray
    trust: np.float32


def draw_sample(rng: Generator, library: Library, recipes: Mapping[str, float] = RECIPES) -> Sample:
    """The same generator state gives the same sample."""
    recipe = list(recipes)[rng.choice(len(recipes), p=list(recipes.values()))]
    width = WIDTH - int(rng.integers(COLUMN_MULTIPLE)) if rng.random() < 0.95 else int(rng.integers(150, WIDTH))
    canvas = _compose(rng, library, recipe, width)
    if canvas.frequencies is not None and not recipe.startswith("own"):
        kinds = np.array([INTERFERENCE_SHARE.get(name, 1) for name in INTERFERENCE])
        for index in rng.choice(len(kinds), rng.poisson(0.4 if recipe == "real burst" else 0.9), p=kinds / kinds.sum()):
            list(INTERFERENCE.values())[index](rng, canvas.db, 1.0)
    return _encode(rng, canvas)


def _compose(rng: Generator, library: Library, recipe: str, width: int) -> Canvas:
    own = {
        "own burst": library.fits_bursts or library.picture_bursts,
        "own background": library.fits_backgrounds or library.picture_backgrounds,
    }
    if pool := own.get(recipe):
        return _cut(rng, pool, width)
    if recipe == "real burst" and library.fits_bursts:
        canvas = _cut(rng, library.fits_bursts, width)
        if rng.random() < 0.25:
            _simulate(rng, canvas, canvas.background(), ["IIIs", "III"])
        return canvas
    if recipe == "picture" and library.picture_bursts:
        quiet = library.picture_backgrounds and rng.random() < 0.25
        return _cut(rng, library.picture_backgrounds if quiet else library.picture_bursts, width)

    real = library.fits_backgrounds and rng.random() < 0.96
    canvas = _cut(rng, library.fits_backgrounds, width) if real else synthetic_canvas(rng, width)
    if recipe == "background":
        return canvas
    background = canvas.background()
    donors = {
        "transplanted burst": library.fits_bursts,
        "transplanted picture": library.picture_donors,
        "transplanted interference": library.fits_backgrounds,
        "interference from a picture": library.picture_backgrounds,
    }.get(recipe)
    if donors:
        transplant(rng, _cut(rng, donors, canvas.db.shape[1]), canvas, background)
    if not donors or rng.random() < 0.3:
        _simulate(rng, canvas, background, ["IIIs", "III"] if donors and canvas.marks else list(SIMULATED))
    return canvas


def _cut(rng: Generator, pool: Pool, width: int) -> Canvas:
    pick = pool.draw(rng)
    return (picture_canvas if pick.scene.frequencies is None else fits_canvas)(rng, pick, width)


def _simulate(rng: Generator, canvas: Canvas, background: Background, kinds: list[str]) -> None:
    frequencies, width = canvas.frequencies, canvas.db.shape[1]
    assert frequencies is not None
    response = antenna_response(rng, frequencies)[:, None]
    for kind in kinds:
        chance, faintest, brightest = SIMULATED[kind]
        if rng.random() > chance or (kind in ("II", "III", "V") and frequencies.min() > 600):
            continue
        power = scaled_to(BURSTS[kind](rng, frequencies, 1.0) * response, log_uniform(rng, faintest, brightest))
        length = power.shape[1]
        onset = int(rng.uniform(-0.5 * length, width - 0.35 * length))
        # Two bursts of a family that touch would be labelled as one.
        rivals = (mark for mark in canvas.marks if FAMILY.get(mark.type) == FAMILY[kind])
        if not any(mark.left < onset + length + 25 and mark.right > onset - 35 for mark in rivals):
            canvas.marks += filter(None, [inject(kind, power, canvas.db, onset, background)])


def _encode(rng: Generator, canvas: Canvas) -> Sample:
    if rng.random() < 0.15:  # a noisier receiver
        canvas.db += log_uniform(rng, 0.05, 0.3) * rng.standard_normal(canvas.db.shape, np.float32)
    if rng.random() < 0.1:  # a pause between files
        pause, length = rng.integers(canvas.db.shape[1] - 11), rng.integers(1, 11)
        canvas.db[:, pause : pause + length] = canvas.db[:, pause + length, None]
    view = make_view(canvas.db, canvas.frequencies, canvas.background())
    image = np.zeros((1, ROWS, WIDTH), np.float32)
    image[..., : view.image.shape[2]] = view.image * np.float32(log_uniform(rng, 0.85, 1.2))
    labels = np.full((MAX_LABELS, 6), -1, np.float32)
    for label, mark in zip(labels, sorted(canvas.marks, key=lambda mark: not mark.sure), strict=False):
        top, bottom = view.to_rows(np.array([mark.top, mark.bottom]))
        label[:] = mark.left, top, mark.right, bottom, LABEL_TYPES.index(mark.type), mark.sure
    return Sample(image, view.bands * (rng.random() > 0.05), labels, np.float32(canvas.trust))
