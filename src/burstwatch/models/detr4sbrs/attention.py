"""Multi-scale deformable attention, and the dynamic convolutions that make it scale-sensitive (section 5.1)."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

Shapes = list[tuple[int, int]]
HEADS, POINTS = 8, 4


def unfold_levels(tokens: Tensor, shapes: Shapes) -> list[Tensor]:
    """(batch, cells, channels) back to one map for each level."""
    parts = tokens.split([rows * columns for rows, columns in shapes], 1)
    return [part.transpose(1, 2).unflatten(2, shape) for part, shape in zip(parts, shapes, strict=True)]


class DeformableAttention(nn.Module):
    """Zhu et al. 2021: each query reads a few points of every level, near its reference. In plain operators."""

    def __init__(self, channels: int, levels: int) -> None:
        super().__init__()
        self.offsets = nn.Linear(channels, HEADS * levels * POINTS * 2)
        self.weights = nn.Linear(channels, HEADS * levels * POINTS)
        self.values, self.output = nn.Linear(channels, channels), nn.Linear(channels, channels)
        # Each head starts by looking along a ray of its own, with equal weights.
        angles = torch.arange(HEADS) * 2 * math.pi / HEADS
        rays = functional.normalize(torch.stack([angles.cos(), angles.sin()], 1), p=math.inf)
        steps = rays[:, None, None] * torch.arange(1, POINTS + 1)[:, None]
        self.offsets.bias.data = steps.expand(-1, levels, -1, -1).flatten().clone()
        for parameter in self.offsets.weight, self.weights.weight, self.weights.bias:
            nn.init.zeros_(parameter)

    def forward(self, queries: Tensor, references: Tensor, memory: Tensor, shapes: Shapes) -> Tensor:
        """`references` is (batch, queries, 2) points or (batch, queries, 4) boxes."""
        batch, count, _ = queries.shape
        offsets = self.offsets(queries).float().view(batch, count, HEADS, len(shapes), POINTS, 2)
        weights = self.weights(queries).float().view(batch, count, HEADS, -1).softmax(-1)
        references = references[:, :, None, None, None]
        if references.shape[-1] == 2:
            offsets = offsets / offsets.new_tensor([shape[::-1] for shape in shapes])[:, None]
        else:
            offsets = offsets * references[..., 2:] / (2 * POINTS)
        grids = (2 * (references[..., :2] + offsets) - 1).transpose(1, 2).flatten(0, 1).unbind(2)
        weights_of = weights.transpose(1, 2).flatten(0, 1)[:, None].split(POINTS, -1)
        read = [
            (
                functional.grid_sample(level.reshape(batch * HEADS, -1, *level.shape[2:]), grid, align_corners=False)
                * weight
            ).sum(-1)
            for level, grid, weight in zip(
                unfold_levels(self.values(memory).float(), shapes), grids, weights_of, strict=True
            )
        ]
        return self.output(torch.stack(read).sum(0).view(batch, -1, count).transpose(1, 2))


class DynamicConvolution(nn.Module):
    """Chen et al. 2020: a 3 x 3 kernel mixed anew for each picture from four, by attention over the pooled input."""

    def __init__(self, channels: int, kernels: int = 4, temperature: float = 30) -> None:
        super().__init__()
        self.temperature = temperature
        self.attention = nn.Sequential(nn.Linear(channels, channels // 4), nn.ReLU(), nn.Linear(channels // 4, kernels))
        self.kernels = nn.Parameter(
            torch.randn(kernels, channels * channels * 9) * math.sqrt(2 * kernels / (9 * channels))
        )
        self.biases = nn.Parameter(torch.zeros(kernels, channels))

    def forward(self, x: Tensor) -> Tensor:
        channels = x.shape[1]
        mix = (self.attention(x.mean((2, 3))) / self.temperature).softmax(1)
        kernels, biases = (mix @ self.kernels).view(-1, channels, channels, 3, 3), mix @ self.biases
        pictures = zip(x.split(1), kernels.unbind(), biases.unbind(), strict=True)
        return torch.cat([functional.conv2d(one, kernel, bias, padding=1) for one, kernel, bias in pictures]).relu()
