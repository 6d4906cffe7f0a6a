"""What an ONNX file must say about itself to be used as a detector."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field, JsonValue

from burstwatch.detection.views.picture import PictureView

METADATA_KEY = "burstwatch"


def _known_version(version: int) -> int:
    if version > 1:
        raise ValueError("this file needs a newer burstwatch")
    return version


FormatVersion = Annotated[int, AfterValidator(_known_version)]


class Card(BaseModel):
    """Stored as JSON in the model's metadata.

    Attributes:
        view: how a window becomes the model's input. A view never changes once released; a new one gets a new name.
        types: the burst type of each label that the model gives.
        min_score: the default threshold.
        nms_iou: for picture views, the overlap above which the weaker of two boxes goes; 1 keeps all.
        trained_days: the days of real data it has seen, on which it must not be tuned or judged.
        training: how the model was made; for people only.
    """

    format_version: FormatVersion = 1
    name: str
    view: Literal["scout-1"] | PictureView
    types: tuple[Literal["I", "II", "III", "IIIs", "IV", "V"], ...]
    min_score: float = Field(ge=0, le=1)
    nms_iou: float = Field(1, ge=0, le=1)
    trained_days: tuple[str, ...] = ()
    training: dict[str, JsonValue] = {}
