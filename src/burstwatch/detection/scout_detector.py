"""Detection with a model that reads scout's view."""

import numpy as np

from burstwatch.core.boxes import BURST_TYPES, Box, Detections
from burstwatch.detection.background import Background
from burstwatch.detection.beams import typed_by_beams
from burstwatch.detection.detector import Detector
from burstwatch.detection.runtime import Model
from burstwatch.detection.strip import Strip
from burstwatch.detection.views.picture import PICTURE_S
from burstwatch.detection.views.scout import ROWS, View, make_view, view_of_picture
from burstwatch.detection.voting import vote


class ScoutDetector(Detector):
    def __init__(self, model: Model) -> None:
        self._model, self.types, self.min_score = model, model.card.types, model.card.min_score
        self.trained_days = frozenset(model.card.trained_days)

    def find(self, window: Strip, background: Background, min_score: float) -> list[Box]:
        view = make_view(window.db, window.frequencies, background)
        corners, scores, labels = self._run(view, min_score)
        usable = background.usable
        bands = np.interp(corners[:, [3, 1]], view.channel_rows[usable], window.frequencies[usable]).tolist()
        spans = (corners[:, [0, 2]].clip(0, window.end - window.start) + window.start).tolist()
        return [
            typed_by_beams(window, background, Box(BURST_TYPES[label], start, end, low, high, score))
            for label, (start, end), (low, high), score in zip(labels, spans, bands, scores.tolist(), strict=True)
            if end > start and high > low
        ]

    def find_in_picture(self, pixels: np.ndarray, min_score: float) -> Detections:
        found = self._run(view_of_picture(pixels), min_score)
        shares = (found.corners / ([PICTURE_S, ROWS] * 2)).clip(0, 1)
        return found._replace(corners=shares * (pixels.shape[1::-1] * 2))

    def _run(self, view: View, min_score: float) -> Detections:
        candidates, (precision,) = self._model.run(image=view.image, bands=view.bands)
        return vote(candidates, precision, min_score)
