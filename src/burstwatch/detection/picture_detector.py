"""Detection with a model that reads pictures."""

import numpy as np

from burstwatch.core.boxes import BURST_TYPES, Box, Detections
from burstwatch.detection.background import Background
from burstwatch.detection.detector import MIN_CHANNELS, Detector
from burstwatch.detection.runtime import Model
from burstwatch.detection.strip import Strip
from burstwatch.detection.views.picture import PictureView, as_input, tiles
from burstwatch.detection.voting import suppress


class PictureDetector(Detector):
    def __init__(self, model: Model, view: PictureView) -> None:
        self._model, self._view, self.types, self.min_score = model, view, model.card.types, model.card.min_score
        self.trained_days = frozenset(model.card.trained_days)

    def find(self, window: Strip, background: Background, min_score: float) -> list[Box]:
        boxes = []
        for tile in tiles(window):
            band = tile.frequencies[np.isfinite(tile.db).any(axis=1)]
            if len(band) < MIN_CHANNELS:
                continue
            rendering = self._view.render(tile)
            corners, scores, labels = self.find_in_picture(rendering.pixels, min_score)
            inside = rendering.to_physical(corners).clip([tile.start, band[-1]] * 2, [tile.end, band[0]] * 2)
            for (start, low, end, high), score, label in zip(inside.tolist(), scores.tolist(), labels, strict=True):
                if end > start and high > low:
                    boxes.append(Box(BURST_TYPES[label], start, end, low, high, score))
        return boxes

    def find_in_picture(self, pixels: np.ndarray, min_score: float) -> Detections:
        candidates, _ = self._model.run(image=as_input(self._view.fit(pixels)))
        found = suppress(candidates, min_score, self._model.card.nms_iou)
        shares = (found.corners / ([self._view.width, self._view.height] * 2)).clip(0, 1)
        return found._replace(corners=shares * (pixels.shape[1::-1] * 2))
