"""The real data behind training, and how often each part of it is drawn."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from burstwatch.core.boxes import FAMILY
from burstwatch.datasets.compose.scene import Scene

TYPE_WEIGHT = {"I": 0.5, "II": 1.5, "III": 0.7, "IIIs": 1.3, "IV": 1.0, "V": 1.0}
# The pictures were chosen to hold many Type V. Moved onto FITS files at that rate, they make bright groups Type V.
DONOR_WEIGHT = TYPE_WEIGHT | {"V": 0.35}


class Pick(NamedTuple):
    """The columns of a scene that hold a burst of some type, or a background."""

    scene: Scene
    left: float
    right: float
    type: str = ""


class Pool:
    """Draws at random. Items of one group share their chances, so that one famous day cannot dominate."""

    def __init__(
        self, picks: Sequence[Pick], group: Callable[[Pick], Hashable], weights: Mapping[str, float] = TYPE_WEIGHT
    ) -> None:
        sizes = Counter(map(group, picks))
        self._picks = picks
        self._limits = np.cumsum([sizes[group(pick)] ** -0.6 * weights.get(pick.type, 1) for pick in picks])

    def __len__(self) -> int:
        return len(self._picks)

    def draw(self, rng: Generator) -> Pick:
        return self._picks[int(np.searchsorted(self._limits, rng.random() * self._limits[-1]))]


class Library:
    """Pools of bursts and of backgrounds, from FITS files and from pictures."""

    def __init__(self, scenes: Iterable[Scene]) -> None:
        scenes = list(scenes)
        fits = [scene for scene in scenes if scene.frequencies is not None and scene.values.shape[1] >= 240]
        pictures = [scene for scene in scenes if scene.frequencies is None]
        self.fits_bursts, self.picture_bursts = _bursts(fits), _bursts(pictures)
        self.picture_donors = _bursts(pictures, DONOR_WEIGHT)
        self.fits_backgrounds, self.picture_backgrounds = _backgrounds(fits), _backgrounds(pictures)


def _bursts(scenes: list[Scene], weights: Mapping[str, float] = TYPE_WEIGHT) -> Pool:
    picks = [Pick(s, m.left, m.right, m.type) for s in scenes for m in s.marks if m.sure and m.type in FAMILY]
    return Pool(picks, lambda pick: (pick.scene.day, FAMILY[pick.type]), weights)


def _backgrounds(scenes: list[Scene]) -> Pool:
    """Each quarter of an hour that is free of sure bursts, and mostly free of doubtful ones."""
    picks: list[Pick] = []
    for scene in scenes:
        length = 900 / scene.seconds_per_column
        for left in np.arange(max(1, round(scene.values.shape[1] / length))) * length:
            inside = [mark for mark in scene.marks if mark.left < left + length - 9 and mark.right > left + 9]
            if not any(mark.sure for mark in inside) and sum(m.right - m.left for m in inside) < length / 3:
                picks.append(Pick(scene, left, left + length))
    return Pool(picks, lambda pick: pick.scene.station)
