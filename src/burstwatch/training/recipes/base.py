"""What the training loop needs to know about a model."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import numpy as np
import torch
from numpy.random import Generator
from pydantic import BaseModel, Field, ValidationError
from torch import Tensor, nn

from burstwatch.core.errors import BurstwatchError, describe
from burstwatch.datasets.labels import Entry
from burstwatch.detection.card import Card


class Settings(BaseModel, extra="forbid"):
    """What `--set` can change for every model.

    Attributes:
        holdout: the share of the data, in whole days, that is not trained on and sets the model's default threshold.
        holdout_seed: picks those days.
        quiet: also train on the pictures that a `labels.csv` calls quiet.
        teacher: a model that draws boxes on the pictures for which `labels.csv` has a class and nobody drew any.
    """

    batch_size: int = Field(16, ge=1)
    holdout: float = Field(0.1, ge=0, le=0.9)
    holdout_seed: int = Field(0, ge=0)
    quiet: bool = False
    teacher: str | None = None
    clip_norm: float = Field(35, gt=0)


class Deployable(NamedTuple):
    """A module that gives boxes, scores and labels, with example inputs and those of their axes that may vary."""

    module: nn.Module
    inputs: dict[str, Tensor]
    outputs: tuple[str, ...] = ("boxes", "scores", "labels")
    dynamic_shapes: dict[str, Any] | None = None


Own = TypeVar("Own", bound=Settings)


class Recipe(ABC, Generic[Own]):
    """A model with its data, loss, optimiser and schedule. Its default settings are its paper's."""

    name: ClassVar[str]
    settings_type: type[Own]
    published: ClassVar[dict[str, Any]] = {}
    presets: ClassVar[dict[str, dict[str, Any]]] = {}

    def __init__(self, changes: Mapping[str, Any]) -> None:
        """`changes` are settings, or `preset` for a named group of them."""
        changes = dict(changes)
        preset = changes.pop("preset", None)
        if preset is not None and preset not in self.presets:
            raise BurstwatchError(f"{self.name} has no preset {preset!r}; it has {', '.join(self.presets) or 'none'}")
        if unknown := changes.keys() - self.settings_type.model_fields.keys():
            known = ", ".join(sorted(self.settings_type.model_fields))
            raise BurstwatchError(f"{self.name} has no setting {min(unknown)!r}; it has {known}")
        try:
            self.settings = self.settings_type.model_validate(self.published | self.presets.get(preset, {}) | changes)
        except ValidationError as error:
            raise BurstwatchError(f"{self.name} setting {describe(error)}") from error

    @property
    @abstractmethod
    def card(self) -> Card: ...

    @abstractmethod
    def load(self, entries: Sequence[Entry]) -> int:
        """Takes in the training data, and returns the number of steps that a full training on it has."""

    @abstractmethod
    def network(self, fresh: bool) -> nn.Module:
        """Only a `fresh` one needs its starting weights; any other is about to be filled from a checkpoint."""

    @abstractmethod
    def sample(self, rng: Generator) -> Any:
        """One training sample, from `rng` alone."""

    @abstractmethod
    def losses(self, network: Any, batch: Any, progress: float) -> dict[str, Tensor]:
        """Named parts, which are summed."""

    @abstractmethod
    def optimizer(self, network: nn.Module) -> torch.optim.Optimizer:
        """At its peak learning rate."""

    @abstractmethod
    def rate(self, progress: float) -> float:
        """The share of the peak learning rate, after the warm-up."""

    @abstractmethod
    def deployable(self, network: Any) -> Deployable: ...

    def typical_inputs(self) -> list[dict[str, np.ndarray]]:
        """Inputs by which to quantise the exported model. With none, it stays in floating point."""
        return []


def parameter_groups(parameters: Sequence[nn.Parameter], rate: float, decay: float) -> list[dict[str, Any]]:
    """Biases and norms do not decay."""
    return [
        {"params": [p for p in parameters if (p.ndim > 1) == decays], "lr": rate, "weight_decay": decay * decays}
        for decays in (True, False)
    ]
