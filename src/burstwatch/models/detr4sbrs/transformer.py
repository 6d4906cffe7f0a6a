"""The deformable encoder, and the decoder that refines its boxes layer by layer."""

import math
from typing import NamedTuple

import torch
from torch import Tensor, nn

from burstwatch.models.detr4sbrs.attention import HEADS, DeformableAttention, Shapes
from burstwatch.models.shared.base import prior_bias


class Prediction(NamedTuple):
    """Class logits (batch, n, classes) and boxes (batch, n, 4)."""

    logits: Tensor
    boxes: Tensor


def sine_embedding(coordinates: Tensor, channels: int) -> Tensor:
    """`channels` features for each coordinate of (..., n), which run from 0 to 1."""
    rates = 2 * math.pi * 10000 ** -torch.linspace(0, 1, channels // 2 + 1, device=coordinates.device)[:-1]
    angles = coordinates[..., None] * rates
    return torch.cat([angles.sin(), angles.cos()], -1).flatten(-2)


def logit(x: Tensor) -> Tensor:
    x = x.clamp(1e-4, 1 - 1e-4)
    return (x / (1 - x)).log()


class FeedForward(nn.Module):
    def __init__(self, channels: int, hidden: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(channels, hidden), nn.ReLU(inplace=True), nn.Linear(hidden, channels))
        self.norm = nn.LayerNorm(channels)

    def forward(self, x: Tensor) -> Tensor:
        return self.norm(x + self.layers(x))


class EncoderLayer(nn.Module):
    def __init__(self, channels: int, hidden: int, levels: int) -> None:
        super().__init__()
        self.attention, self.norm = DeformableAttention(channels, levels), nn.LayerNorm(channels)
        self.feed_forward = FeedForward(channels, hidden)

    def forward(self, x: Tensor, position: Tensor, references: Tensor, shapes: Shapes) -> Tensor:
        return self.feed_forward(self.norm(x + self.attention(x + position, references, x, shapes)))


class BoxHead(nn.Module):
    """Class logits, and a correction to a box's logits."""

    def __init__(self, channels: int, classes: int) -> None:
        super().__init__()
        self.classes, last = nn.Linear(channels, classes), nn.Linear(channels, 4)
        self.box = nn.Sequential(
            nn.Linear(channels, channels), nn.ReLU(), nn.Linear(channels, channels), nn.ReLU(), last
        )
        prior_bias(self.classes)
        nn.init.zeros_(last.weight)
        nn.init.zeros_(last.bias)

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        return self.classes(x).float(), self.box(x).float()


class DecoderLayer(nn.Module):
    def __init__(self, channels: int, hidden: int, levels: int, classes: int) -> None:
        super().__init__()
        self.among_queries = nn.MultiheadAttention(channels, HEADS, batch_first=True)
        self.first_norm = nn.LayerNorm(channels)
        self.to_memory, self.second_norm = DeformableAttention(channels, levels), nn.LayerNorm(channels)
        self.feed_forward, self.head = FeedForward(channels, hidden), BoxHead(channels, classes)

    def forward(self, x: Tensor, position: Tensor, boxes: Tensor, values: Tensor, shapes: Shapes) -> Tensor:
        placed = x + position
        x = self.first_norm(x + self.among_queries(placed, placed, x, need_weights=False)[0])
        return self.feed_forward(self.second_norm(x + self.to_memory(x + position, boxes, values, shapes)))


class Decoder(nn.Module):
    def __init__(self, channels: int, hidden: int, levels: int, classes: int, depth: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(DecoderLayer(channels, hidden, levels, classes) for _ in range(depth))
        self.place = nn.Sequential(nn.Linear(2 * channels, channels), nn.LayerNorm(channels))

    def forward(self, queries: Tensor, boxes: Tensor, values: Tensor, shapes: Shapes) -> list[Prediction]:
        """Each layer's prediction, starting from `boxes`."""
        position = self.place(sine_embedding(boxes, queries.shape[2] // 2))
        predictions = []
        for layer in self.layers:
            assert isinstance(layer, DecoderLayer)
            queries = layer(queries, position, boxes.detach(), values, shapes)
            logits, correction = layer.head(queries)
            # Look forward twice: a layer's loss also reaches the layer before it, and no further.
            predictions.append(Prediction(logits, (logit(boxes) + correction).sigmoid()))
            boxes = (logit(boxes.detach()) + correction).sigmoid()
        return predictions
