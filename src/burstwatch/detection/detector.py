"""Runs an ONNX model on one window."""

from pathlib import Path

import numpy as np
import onnxruntime
from pydantic import ValidationError

from burstwatch.core.boxes import BURST_TYPES, FAMILY, Box
from burstwatch.core.errors import BurstwatchError, FileError
from burstwatch.detection.background import Background
from burstwatch.detection.card import METADATA_KEY, Card
from burstwatch.detection.strip import Strip
from burstwatch.detection.view import make_view
from burstwatch.detection.voting import Candidates, vote
from burstwatch.io.csv_rows import describe

SCOUT = Path(__file__).with_name("weights") / "scout.onnx"
# With less than this there is no background to speak of, or no band to drift through.
MIN_SECONDS = 30
MIN_CHANNELS = 8


class Detector:
    """An ONNX model with its card. It uses one thread; batches run one detector on each core."""

    def __init__(self, path: Path = SCOUT) -> None:
        if not path.is_file():
            raise FileError(path, "no such model file")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        options.enable_mem_pattern = False  # it would keep a plan, and its memory, for every window length
        wanted = "CUDAExecutionProvider", "CPUExecutionProvider"
        providers = [name for name in wanted if name in onnxruntime.get_available_providers()]
        try:
            self._session = onnxruntime.InferenceSession(path.read_bytes(), options, providers)
        except Exception as error:  # ONNX Runtime's errors share no base class
            raise FileError(path, "not an ONNX model that this version of ONNX Runtime can load") from error
        try:
            self.card = Card.model_validate_json(self._session.get_modelmeta().custom_metadata_map[METADATA_KEY])
        except KeyError:
            raise FileError(path, "not a burstwatch model: it has no card") from None
        except ValidationError as error:
            raise FileError(path, f"unusable model card: {describe(error)}") from error
        self._families = np.array([BURST_TYPES.index(FAMILY[kind]) for kind in self.card.types])

    def threshold(self, min_score: float | None) -> float:
        """The score a burst needs: the one asked for, or the model's own."""
        if min_score is not None and not 0 <= min_score <= 1:
            raise BurstwatchError(f"the least score must be between 0 and 1, not {min_score}")
        return self.card.min_score if min_score is None else min_score

    def find(self, window: Strip, background: Background, min_score: float) -> list[Box]:
        if window.end - window.start < MIN_SECONDS or background.usable.sum() < MIN_CHANNELS:
            return []
        view = make_view(window.db, window.frequencies, background)
        outputs = self._session.run(None, {"image": view.image[None], "bands": view.bands[None]})
        corners, scores, labels = vote(Candidates(*(output[0] for output in outputs)), self._families, min_score)
        if not len(scores):
            return []
        usable = background.usable
        bands = np.interp(corners[:, [3, 1]], view.channel_rows[usable], window.frequencies[usable]).tolist()
        spans = (corners[:, [0, 2]].astype(float).clip(0, window.end - window.start) + window.start).tolist()
        return [
            Box(self.card.types[label], start, end, low, high, score)
            for label, (start, end), (low, high), score in zip(labels, spans, bands, scores.tolist(), strict=True)
            if end > start and high > low
        ]
