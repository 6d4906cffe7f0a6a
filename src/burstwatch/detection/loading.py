"""Opens model files as a detector. Nothing in a model file is ever run as code."""

from collections.abc import Iterable
from functools import lru_cache
from os import PathLike
from pathlib import Path
from zipfile import BadZipFile, ZipFile, is_zipfile

from pydantic import ValidationError

from burstwatch.core.errors import FileError, describe
from burstwatch.detection.detector import Detector
from burstwatch.detection.ensemble import MANIFEST, Ensemble, Manifest
from burstwatch.detection.fusion import Fusion
from burstwatch.detection.picture_detector import PictureDetector
from burstwatch.detection.runtime import Model
from burstwatch.detection.scout_detector import ScoutDetector

SCOUT = Path(__file__).with_name("weights") / "scout.onnx"
# ONNX's own limit.
MAX_MODEL_BYTES = 2**31
Models = tuple[Path, ...]


def model_paths(names: Iterable[str | PathLike[str]] | None) -> Models:
    """The name `scout`, or no name at all, stands for the shipped model."""
    return tuple(SCOUT if name == "scout" else Path(name) for name in names or ["scout"])


def load_detector(models: Models = (SCOUT,)) -> Detector:
    """Several files are fused with the default settings. A process loads a file once, and again if it changes."""
    for path in models:
        if not path.is_file():
            raise FileError(path, "a folder; name the .onnx file in it" if path.is_dir() else "no such model file")
    return _load(models, tuple(path.stat().st_mtime_ns for path in models))


@lru_cache(maxsize=2)
def _load(models: Models, _modified: tuple[int, ...]) -> Detector:
    detectors = [_open(path) for path in models]
    return detectors[0] if len(detectors) == 1 else Ensemble(detectors, Fusion())


def _open(path: Path) -> Detector:
    try:
        if not is_zipfile(path):
            _check_size(path.stat().st_size, path)
            return _single(path.read_bytes(), path)
        with ZipFile(path) as archive:
            _check_size(max((member.file_size for member in archive.infolist()), default=0), path)
            manifest = Manifest.model_validate_json(archive.read(MANIFEST))
            if len(manifest.fusion.weights) not in (0, len(manifest.members)):
                raise FileError(path, "the ensemble needs one weight for each member")
            return Ensemble([_single(archive.read(name), path / name) for name in manifest.members], manifest.fusion)
    except OSError as error:
        raise FileError(path, f"cannot be read: {error.strerror}") from error
    except (KeyError, BadZipFile) as error:
        raise FileError(path, "neither an ONNX model nor a whole burstwatch ensemble") from error
    except ValidationError as error:
        raise FileError(path, f"unusable ensemble: {describe(error)}") from error


def _single(content: bytes, path: Path) -> Detector:
    model = Model(content, path)
    return ScoutDetector(model) if model.card.view == "scout-1" else PictureDetector(model, model.card.view)


def _check_size(size: int, path: Path) -> None:
    if size > MAX_MODEL_BYTES:
        raise FileError(path, "too large: a model is at most 2 GiB")
