"""What a detector of pictures looks like to training and export."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import torch
from torch import Tensor, nn

MAX_CANDIDATES = 300


class Truth(NamedTuple):
    """One picture's boxes (n, 4) and their class indices (n,)."""

    boxes: Tensor
    classes: Tensor


class PictureNetwork(nn.Module, ABC):
    """Takes RGB images (batch, 3, height, width) from 0 to 1."""

    @abstractmethod
    def predict(self, images: Tensor) -> tuple[Tensor, Tensor]:
        """Boxes (batch, n, 4) and class scores (batch, n, classes)."""

    @abstractmethod
    def losses(self, images: Tensor, truths: list[Truth], progress: float) -> dict[str, Tensor]:
        """The parts of the loss. `progress` runs from 0 to 1 over the training."""

    @abstractmethod
    def feature_layers(self) -> list[nn.Module]:
        """Layers that give one feature map each, for Grad-CAM."""

    def training_only(self) -> list[nn.Module]:
        return []

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The best pairs of box and class, as boxes, scores and labels."""
        boxes, scores = self.predict(image)
        classes = scores.shape[2]
        best, index = scores.flatten(1).topk(min(MAX_CANDIDATES, scores.shape[1] * classes))
        return boxes.gather(1, (index // classes)[..., None].expand(-1, -1, 4)), best, index % classes


def grid_centres(feature: Tensor) -> Tensor:
    """(height * width, 2): x and y of each cell's centre, in cells."""
    y, x = (torch.arange(size, device=feature.device, dtype=torch.float32) + 0.5 for size in feature.shape[-2:])
    return torch.stack(torch.meshgrid(x, y, indexing="xy"), -1).flatten(0, 1)


def cells_last(maps: list[Tensor]) -> Tensor:
    """Feature maps of several levels as (batch, cells, channels)."""
    return torch.cat([level.flatten(2).transpose(1, 2) for level in maps], 1)


def prior_bias(layer: nn.Conv2d | nn.Linear) -> None:
    """Starts a classifier at a probability of 0.01."""
    assert layer.bias is not None
    nn.init.constant_(layer.bias, -4.595)
