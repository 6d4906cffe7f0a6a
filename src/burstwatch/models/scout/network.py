"""Scout's layers. Dense 3x3 convolutions with ReLU, in multiples of 16 channels, are what CPUs run fastest."""

from typing import Final, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

FAMILIES = ("II", "III", "IV", "I")
III_TYPES: Final = ("III", "IIIs", "V")
CELL_WIDTH, CELL_HEIGHT = 8, 12
PRIOR_LOGIT = -4.0


class Cells(NamedTuple):
    """What each cell of the output grid says. Shapes end in (rows, columns).

    Attributes:
        presence: (batch, families), the logit that the cell lies in a burst of the family.
        reach: (batch, families, 4), asinh of the distance in cells to that burst's left, top, right and bottom.
        subtype: (batch, III_TYPES), logits of the type within the Type III family.
    """

    presence: Tensor
    reach: Tensor
    subtype: Tensor


def convolution(inputs: int, outputs: int, stride: int | tuple[int, int] = 1, size: int = 3) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(inplace=True)
    )


class Residual(nn.Module):
    """One convolution, dilated in time, with a shortcut."""

    def __init__(self, channels: int, dilation: int = 1) -> None:
        super().__init__()
        self.convolution = nn.Conv2d(channels, channels, 3, padding=(1, dilation), dilation=(1, dilation), bias=False)
        self.norm = nn.BatchNorm2d(channels)
        nn.init.constant_(self.norm.weight, 0.5)

    def forward(self, x: Tensor) -> Tensor:
        return functional.relu(self.norm(self.convolution(x)) + x, inplace=True)


class Scout(nn.Module):
    """Takes a `View`'s image and bands, of any width that is a multiple of 32.

    Three levels, at 8, 16 and 32 s a column, are summed from the top down, so that a cell sees both the second-scale
    edge of a Type III and about seven minutes to either side.
    """

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(
            nn.Conv2d(1, 32, (5, 8), (3, 4), (1, 2), bias=False),
            nn.BatchNorm2d(32),
            nn.ReLU(inplace=True),
            convolution(32, 48, 2),
            Residual(48),
            convolution(48, 64, (2, 1)),
        )
        self.bands = nn.Conv2d(2, 64, (CELL_HEIGHT, 1), (CELL_HEIGHT, 1))
        self.middle = convolution(64, 64, (1, 2))
        self.middle_with_bands = Residual(64)
        self.coarse = nn.Sequential(
            convolution(64, 96, 2), *(Residual(96, dilation) for dilation in (1, 2, 4, 3)), convolution(96, 64, size=1)
        )
        self.merge = Residual(64)
        self.head = convolution(64, 48)
        self.predict = nn.Conv2d(48, 5 * len(FAMILIES) + len(III_TYPES), 1)
        with torch.no_grad():
            assert self.predict.bias is not None
            self.predict.bias[: len(FAMILIES)] = PRIOR_LOGIT

    def feature_layers(self) -> list[nn.Module]:
        return [self.merge]

    def forward(self, image: Tensor, bands: Tensor) -> Cells:
        fine = self.fine(image)
        middle = self.middle_with_bands(self.middle(fine) + self.bands(bands))
        middle = self.merge(middle + functional.interpolate(self.coarse(middle), scale_factor=2.0))
        features = self.head(fine + functional.interpolate(middle, scale_factor=(1.0, 2.0)))
        families = len(FAMILIES)
        presence, reach, subtype = self.predict(features).float().split([families, 4 * families, len(III_TYPES)], 1)
        return Cells(presence, reach.unflatten(1, (families, 4)), subtype)


def cell_centres(grid: Tensor) -> Tensor:
    """(2, rows, columns): x and y of each cell of a tensor on the output grid, in cells."""
    y, x = (torch.arange(size, device=grid.device, dtype=torch.float32) + 0.5 for size in grid.shape[-2:])
    return torch.stack(torch.meshgrid(x, y, indexing="xy"))
