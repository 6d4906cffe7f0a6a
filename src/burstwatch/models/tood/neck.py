"""The feature pyramid: plain, light (FPNLight), or light with CE-FPN's channel enhancements (section 5.3.2)."""

import torch
from torch import Tensor, nn
from torch.nn import functional


def smoothing(channels: int, light: bool, stride: int = 1) -> nn.Module:
    if not light:
        return nn.Conv2d(channels, channels, 3, stride, 1)
    depthwise = nn.Conv2d(channels, channels, 3, stride, 1, groups=channels, bias=False)
    return nn.Sequential(depthwise, nn.Conv2d(channels, channels, 1))


def resized(x: Tensor, like: Tensor) -> Tensor:
    return x if x.shape[2:] == like.shape[2:] else functional.interpolate(x, like.shape[2:])


def sub_pixel(inputs: int, outputs: int, size: int = 1, factor: int = 2) -> nn.Sequential:
    """Trades channels for resolution."""
    return nn.Sequential(nn.Conv2d(inputs, outputs * factor**2, size, padding=size // 2), nn.PixelShuffle(factor))


class ContextEnhancement(nn.Module):
    """Local, wider and global context from the top level, at twice its size."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.local = sub_pixel(inputs, outputs, 3)
        self.wide = nn.Sequential(nn.MaxPool2d(3, 2, 1), sub_pixel(inputs, outputs, 1, 4))
        self.whole = nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Conv2d(inputs, outputs, 1))

    def forward(self, top: Tensor) -> Tensor:
        local = self.local(top)
        return local + resized(self.wide(top), local) + self.whole(top)


class ChannelAttention(nn.Module):
    """Equations 9 and 10: weights from the integration map scale every level."""

    def __init__(self, top_channels: int, channels: int) -> None:
        super().__init__()
        self.context = ContextEnhancement(top_channels, channels)
        self.from_mean, self.from_maximum = nn.Conv2d(channels, channels, 1), nn.Conv2d(channels, channels, 1)

    def forward(self, levels: list[Tensor], top: Tensor) -> list[Tensor]:
        shrunk = [functional.max_pool2d(level, 4 >> number) for number, level in enumerate(levels[:2])]
        grown = [resized(level, levels[2]) for level in (*levels[2:4], self.context(top))]
        integrated = torch.stack(shrunk + grown[:-1]).mean(0) + grown[-1]
        weights = self.from_mean(integrated.mean((2, 3), True)) + self.from_maximum(integrated.amax((2, 3), True))
        return [level * weights.sigmoid() for level in levels]


class Pyramid(nn.Module):
    """From backbone maps at strides 8, 16, 32 and perhaps 64 to `levels` maps of `channels`, from stride 8."""

    def __init__(self, inputs: list[int], channels: int, levels: int, light: bool, enhanced: bool) -> None:
        super().__init__()
        # With enhancement the top map has no level of its own: it enters by skip fusion and as context.
        own = inputs[:3] if enhanced else inputs
        self.laterals = nn.ModuleList(nn.Conv2d(count, channels, 1) for count in own)
        self.skips = nn.ModuleList(sub_pixel(count, channels) for count in inputs[2:] if enhanced)
        self.smooth = nn.ModuleList(smoothing(channels, light) for _ in own)
        self.extra = nn.ModuleList(smoothing(channels, light, 2) for _ in range(levels - len(own)))
        self.attention = ChannelAttention(inputs[-1], channels) if enhanced else None

    def forward(self, maps: list[Tensor]) -> list[Tensor]:
        levels = [lateral(x) for lateral, x in zip(self.laterals, maps, strict=False)]
        for number, skip in enumerate(self.skips, 1):  # equation 8
            levels[number] = levels[number] + resized(skip(maps[number + 1]), levels[number])
        for number in reversed(range(len(levels) - 1)):
            levels[number] = levels[number] + resized(levels[number + 1], levels[number])
        levels = [smooth(level) for smooth, level in zip(self.smooth, levels, strict=True)]
        for extra in self.extra:
            levels.append(extra(levels[-1]))
        return self.attention(levels, maps[-1]) if self.attention else levels
