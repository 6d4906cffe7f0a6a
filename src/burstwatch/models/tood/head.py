"""The task-aligned head (section 5.2.1), shared by all levels."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from burstwatch.models.shared.base import grid_centres, prior_bias


def normed(inputs: int, outputs: int, size: int) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, size, padding=size // 2, bias=False)
    return nn.Sequential(convolution, nn.GroupNorm(min(32, outputs // 4), outputs), nn.ReLU(inplace=True))


def two_layers(inputs: int, hidden: int, outputs: int, size: int) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(inputs, hidden, 1), nn.ReLU(), nn.Conv2d(hidden, outputs, size, padding=size // 2))


class TaskFeatures(nn.Module):
    """Layer attention: one task's own mix of the stacked interaction features."""

    def __init__(self, channels: int, stacked: int) -> None:
        super().__init__()
        self.channels = channels
        self.attention = two_layers(stacked * channels, channels // 8, stacked, 1)
        self.reduce = normed(stacked * channels, channels, 1)

    def forward(self, interaction: Tensor, mean: Tensor) -> Tensor:
        return self.reduce(interaction * self.attention(mean).sigmoid().repeat_interleave(self.channels, 1))


class TaskAlignedHead(nn.Module):
    def __init__(self, channels: int, stacked: int, classes: int, levels: int) -> None:
        super().__init__()
        self.stack = nn.ModuleList(normed(channels, channels, 3) for _ in range(stacked))
        self.for_classes, self.for_boxes = TaskFeatures(channels, stacked), TaskFeatures(channels, stacked)
        self.classes, self.reach = nn.Conv2d(channels, classes, 3, padding=1), nn.Conv2d(channels, 4, 3, padding=1)
        self.probability = two_layers(stacked * channels, channels // 4, 1, 3)
        self.offsets = two_layers(stacked * channels, channels // 4, 8, 3)
        self.scales = nn.Parameter(torch.ones(levels))
        for layer in self.classes, self.reach, self.probability[-1], self.offsets[-1]:
            assert isinstance(layer, nn.Conv2d)
            nn.init.normal_(layer.weight, std=0.01)
            if layer in (self.classes, self.probability[-1]):
                prior_bias(layer)

    def forward(self, x: Tensor, level: int) -> tuple[Tensor, Tensor]:
        """Log class scores (batch, classes, rows, columns), and distances to the four sides in cells."""
        layers = [x]
        for layer in self.stack:
            layers.append(layer(layers[-1]))
        interaction = torch.cat(layers[1:], 1)
        mean = interaction.mean((2, 3), True)
        logits = self.classes(self.for_classes(interaction, mean)).float()
        scores = (functional.logsigmoid(logits) + functional.logsigmoid(self.probability(interaction).float())) / 2
        reach = (self.reach(self.for_boxes(interaction, mean)).float() * self.scales[level]).clamp(max=8).exp()
        return scores, align(reach, self.offsets(interaction).float())


def align(reach: Tensor, offsets: Tensor) -> Tensor:
    """Equation 2: each side of a box is taken from the prediction of a nearby point of its own."""
    batch, _, rows, columns = reach.shape
    centres = grid_centres(reach).view(rows, columns, 2)
    here, outward = centres.repeat(1, 1, 2).permute(2, 0, 1), reach.new_tensor([-1, -1, 1, 1]).view(4, 1, 1)
    sides = (here + outward * reach).reshape(batch * 4, 1, rows, columns)
    points = centres + offsets.reshape(batch * 4, 2, rows, columns).permute(0, 2, 3, 1)
    grid = 2 * points / reach.new_tensor([columns, rows]) - 1
    sides = functional.grid_sample(sides, grid, padding_mode="border", align_corners=False).view_as(reach)
    upright = (sides[:, 2:] > sides[:, :2]).all(1, True)
    return torch.where(upright, (sides - here) * outward, reach)
