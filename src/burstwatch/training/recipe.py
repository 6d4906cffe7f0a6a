"""What the training loop needs to know about a model, and scout's answers."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

import torch
from numpy.random import Generator
from torch import Tensor, nn

from burstwatch.datasets.library import Library
from burstwatch.datasets.samples import WIDTH, Sample, draw_sample
from burstwatch.detection.card import Card
from burstwatch.detection.view import COLUMN_MULTIPLE, ROWS
from burstwatch.models.scout.decode import TYPES, DecodedScout
from burstwatch.models.scout.loss import scout_loss
from burstwatch.models.scout.network import Scout


class Recipe(Protocol):
    """A model with its data, loss and optimiser."""

    card: Card
    batch_size: int

    def network(self) -> nn.Module: ...

    def sample(self, rng: Generator) -> Any:
        """One training sample, from `rng` alone."""

    def losses(self, network: nn.Module, batch: Any) -> dict[str, Tensor]:
        """Named parts, which are summed."""

    def optimizer(self, network: nn.Module) -> torch.optim.Optimizer:
        """At its peak learning rate."""

    def deployable(self, network: nn.Module) -> tuple[nn.Module, dict[str, Tensor], dict[str, Any]]:
        """A module that gives boxes, scores and labels; example inputs; and their dynamic shapes."""


class ScoutRecipe:
    card = Card(name="scout", view="scout-1", types=TYPES, min_score=0.7)
    batch_size = 16

    def __init__(self, datasets: Sequence[Path]) -> None:
        self._library = Library.load(datasets)

    def network(self) -> nn.Module:
        return Scout()

    def sample(self, rng: Generator) -> Sample:
        return draw_sample(rng, self._library)

    def losses(self, network: nn.Module, batch: Any) -> dict[str, Tensor]:
        return scout_loss(network(batch.image, batch.bands), batch.labels, batch.trust)

    def optimizer(self, network: nn.Module) -> torch.optim.Optimizer:
        kernels = [parameter for parameter in network.parameters() if parameter.ndim > 1]
        others = [parameter for parameter in network.parameters() if parameter.ndim <= 1]
        groups = [{"params": kernels, "weight_decay": 0.05}, {"params": others, "weight_decay": 0.0}]
        return torch.optim.AdamW(groups, lr=3e-3, betas=(0.9, 0.98), fused=True)

    def deployable(self, network: nn.Module) -> tuple[nn.Module, dict[str, Tensor], dict[str, Any]]:
        assert isinstance(network, Scout)
        inputs = {"image": torch.zeros(1, 1, ROWS, WIDTH), "bands": torch.zeros(1, 2, ROWS, 1)}
        return (
            DecodedScout(network),
            inputs,
            {"image": {3: COLUMN_MULTIPLE * torch.export.Dim("blocks")}, "bands": None},
        )


RECIPES = {"scout": ScoutRecipe}
