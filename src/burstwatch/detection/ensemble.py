"""Several detectors used as one, and the zip file that holds them."""

from collections.abc import Sequence
from pathlib import Path
from zipfile import ZipFile

import numpy as np
from pydantic import BaseModel, Field

from burstwatch.core.boxes import BURST_TYPES, Box, Detections
from burstwatch.detection.background import Background
from burstwatch.detection.card import FormatVersion
from burstwatch.detection.detector import Detector
from burstwatch.detection.fusion import Fusion
from burstwatch.detection.stitching import stitch
from burstwatch.detection.strip import Strip
from burstwatch.io.atomic import atomic_path

MANIFEST = "ensemble.json"


class Manifest(BaseModel):
    format_version: FormatVersion = 1
    members: list[str] = Field(min_length=1)
    fusion: Fusion


class Ensemble(Detector):
    def __init__(self, members: Sequence[Detector], fusion: Fusion) -> None:
        self.members, self.fusion, self.min_score = members, fusion, fusion.min_score
        self.trained_days = frozenset().union(*(member.trained_days for member in members))
        self.types = tuple(kind for kind in BURST_TYPES if any(kind in member.types for member in members))

    def find(self, window: Strip, background: Background, min_score: float) -> list[Box]:
        # Each member's pieces are joined first, so that a burst seen in two of its tiles is one vote.
        found = [
            stitch(member.find(window, background, self.fusion.member_score), member.min_score)
            for member in self.members
        ]
        return self.fusion.fuse([Detections.of_boxes(boxes) for boxes in found]).best_first(min_score).to_boxes()

    def find_in_picture(self, pixels: np.ndarray, min_score: float) -> Detections:
        found = [member.find_in_picture(pixels, self.fusion.member_score) for member in self.members]
        return self.fusion.fuse(found).best_first(min_score)


def save_ensemble(models: Sequence[Path], fusion: Fusion, path: Path) -> None:
    """The ONNX files are copied in, so the ensemble stands alone."""
    names = [f"{number}-{model.name}" for number, model in enumerate(models)]
    with atomic_path(path) as scratch, ZipFile(scratch, "w") as archive:
        archive.writestr(MANIFEST, Manifest(members=names, fusion=fusion).model_dump_json(indent=1))
        for model, name in zip(models, names, strict=True):
            archive.write(model, name)
