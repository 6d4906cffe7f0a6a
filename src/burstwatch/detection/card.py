"""What an ONNX file must say about itself to be used as a detector."""

from typing import Literal

from pydantic import BaseModel, Field, JsonValue, field_validator

from burstwatch.core.boxes import BURST_TYPES

METADATA_KEY = "burstwatch"
FORMAT_VERSION = 1


class Card(BaseModel):
    """Stored as JSON in the model's metadata.

    Attributes:
        view: how a window becomes the model's input. A view never changes once released; a new one gets a new name.
        types: the burst type of each label that the model gives.
        min_score: the default threshold.
        training: how the model was made; for people only.
    """

    format_version: int = FORMAT_VERSION
    name: str
    view: Literal["scout-1"]
    types: tuple[str, ...]
    min_score: float = Field(ge=0, le=1)
    training: dict[str, JsonValue] = {}

    @field_validator("format_version")
    @classmethod
    def _known_version(cls, version: int) -> int:
        if version > FORMAT_VERSION:
            raise ValueError("this model needs a newer burstwatch")
        return version

    @field_validator("types")
    @classmethod
    def _known_types(cls, types: tuple[str, ...]) -> tuple[str, ...]:
        if not set(types) <= set(BURST_TYPES):
            raise ValueError(f"types must be among {', '.join(BURST_TYPES)}")
        return types
