"""An ONNX file and its card, on ONNX Runtime."""

from pathlib import Path

import numpy as np
import onnxruntime
from pydantic import ValidationError

from burstwatch.core.boxes import BURST_TYPES, Detections
from burstwatch.core.errors import FileError, describe
from burstwatch.detection.card import METADATA_KEY, Card

CUDA = "CUDAExecutionProvider"


def has_cuda() -> bool:
    return CUDA in onnxruntime.get_available_providers()


class Model:
    """Uses one thread; batches run one copy on each core. Loaded from bytes, so it can refer to no other file."""

    def __init__(self, content: bytes, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        options.enable_mem_pattern = False  # it would keep a plan, and its memory, for every window length
        providers = [CUDA] * has_cuda() + ["CPUExecutionProvider"]
        try:
            self._session = onnxruntime.InferenceSession(content, options, providers)
        except Exception as error:  # ONNX Runtime's errors share no base class
            raise FileError(path, "not an ONNX model that this version of ONNX Runtime can load") from error
        try:
            self.card = Card.model_validate_json(self._session.get_modelmeta().custom_metadata_map[METADATA_KEY])
        except KeyError:
            raise FileError(path, "not a burstwatch model: it has no card") from None
        except ValidationError as error:
            raise FileError(path, f"unusable model card: {describe(error)}") from error
        self._labels = np.array([BURST_TYPES.index(kind) for kind in self.card.types])

    def run(self, **inputs: np.ndarray) -> tuple[Detections, list[np.ndarray]]:
        """The candidates for one input, and any further outputs."""
        outputs = self._session.run(None, {name: value[None] for name, value in inputs.items()})
        corners, scores, labels, *further = (output[0] for output in outputs)
        return Detections(corners, scores, self._labels[labels]), further
