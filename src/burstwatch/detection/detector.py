"""What every detector can do, whether it is one model or many."""

from abc import ABC, abstractmethod

import numpy as np

from burstwatch.core.boxes import Box, Detections
from burstwatch.core.errors import BurstwatchError
from burstwatch.detection.background import Background
from burstwatch.detection.strip import Strip

# With less than this there is no background to speak of, or no band to drift through.
MIN_SECONDS = 30
MIN_CHANNELS = 8


def is_searchable(window: Strip, background: Background) -> bool:
    return window.end - window.start >= MIN_SECONDS and background.usable.sum() >= MIN_CHANNELS


class Detector(ABC):
    """`types` are the burst types it can give, and `min_score` is its default threshold."""

    types: tuple[str, ...]
    min_score: float
    trained_days: frozenset[str]

    @abstractmethod
    def find(self, window: Strip, background: Background, min_score: float) -> list[Box]:
        """The bursts in a searchable window. They may come in overlapping pieces."""

    @abstractmethod
    def find_in_picture(self, pixels: np.ndarray, min_score: float) -> Detections:
        """The bursts in a grey or RGB picture of a quarter of an hour, in its pixels."""

    def threshold(self, min_score: float | None) -> float:
        """The score a burst needs: the one asked for, or the detector's own."""
        if min_score is not None and not 0 <= min_score <= 1:
            raise BurstwatchError(f"the least score must be between 0 and 1, not {min_score}")
        return self.min_score if min_score is None else min_score
