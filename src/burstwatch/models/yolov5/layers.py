"""The cross-stage backbone and path-aggregation neck."""

import torch
from torch import Tensor, nn
from torch.nn import functional


def unit(inputs: int, outputs: int, size: int = 1, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False),
        nn.BatchNorm2d(outputs, eps=1e-3, momentum=0.03),
        nn.SiLU(inplace=True),
    )


class CrossStage(nn.Module):
    """C3: half the channels pass through bottlenecks, and half go round them."""

    def __init__(self, inputs: int, outputs: int, depth: int, shortcut: bool) -> None:
        super().__init__()
        half, self.shortcut = outputs // 2, shortcut
        self.enter, self.bypass, self.leave = unit(inputs, half), unit(inputs, half), unit(outputs, outputs)
        self.bottlenecks = nn.ModuleList(nn.Sequential(unit(half, half), unit(half, half, 3)) for _ in range(depth))

    def forward(self, x: Tensor) -> Tensor:
        y = self.enter(x)
        for bottleneck in self.bottlenecks:
            y = y + bottleneck(y) if self.shortcut else bottleneck(y)
        return self.leave(torch.cat([y, self.bypass(x)], 1))


class PyramidPooling(nn.Module):
    """SPPF: three 5 x 5 maximum pools in a row stand for pools of 5, 9 and 13."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.enter, self.leave = unit(channels, channels // 2), unit(2 * channels, channels)

    def forward(self, x: Tensor) -> Tensor:
        pools = [self.enter(x)]
        for _ in range(3):
            pools.append(functional.max_pool2d(pools[-1], 5, 1, 2))
        return self.leave(torch.cat(pools, 1))


class Body(nn.Module):
    """Gives maps at strides 8, 16 and 32, of 4, 8 and 16 times `stem` channels."""

    def __init__(self, stem: int, depth: int) -> None:
        super().__init__()
        fine, middle, coarse = self.channels = 4 * stem, 8 * stem, 16 * stem

        def stage(outputs: int, blocks: int) -> nn.Sequential:
            return nn.Sequential(unit(outputs // 2, outputs, 3, 2), CrossStage(outputs, outputs, blocks * depth, True))

        self.to_fine = nn.Sequential(unit(3, stem, 6, 2), stage(2 * stem, 1), stage(fine, 2))
        self.to_middle = stage(middle, 3)
        self.to_coarse = nn.Sequential(stage(coarse, 1), PyramidPooling(coarse), unit(coarse, middle))
        self.up_middle = nn.Sequential(CrossStage(coarse, middle, depth, False), unit(middle, fine))
        self.out_fine = CrossStage(middle, fine, depth, False)
        self.down_fine, self.out_middle = unit(fine, fine, 3, 2), CrossStage(middle, middle, depth, False)
        self.down_middle, self.out_coarse = unit(middle, middle, 3, 2), CrossStage(coarse, coarse, depth, False)

    def forward(self, images: Tensor) -> list[Tensor]:
        fine = self.to_fine(images)
        middle = self.to_middle(fine)
        coarse = self.to_coarse(middle)
        middle = self.up_middle(torch.cat([functional.interpolate(coarse, scale_factor=2.0), middle], 1))
        fine = self.out_fine(torch.cat([functional.interpolate(middle, scale_factor=2.0), fine], 1))
        middle = self.out_middle(torch.cat([self.down_fine(fine), middle], 1))
        return [fine, middle, self.out_coarse(torch.cat([self.down_middle(middle), coarse], 1))]
