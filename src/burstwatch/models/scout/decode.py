"""Turns scout's grid into the boxes, scores and labels that every exported model gives."""

from typing import Final

import torch
from torch import Tensor, nn

from burstwatch.models.scout.network import CELL_HEIGHT, CELL_WIDTH, FAMILIES, III_TYPES, Scout, cell_centres

TYPES: Final = "II", *III_TYPES, "IV", "I"


class DecodedScout(nn.Module):
    """One candidate for each cell and family: corners (batch, n, 4) in view pixels, scores and indices into TYPES.

    A fourth output is the precision of each side: a cell knows the sides near it best.
    """

    def __init__(self, network: Scout) -> None:
        super().__init__()
        self.network = network

    def forward(self, image: Tensor, bands: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        presence, reach, subtype = self.network(image, bands)
        centres, grown = cell_centres(presence), reach.exp()
        distance = (grown - 1 / grown) / 2  # sinh, in operators that every runtime has fast
        corners = torch.cat([centres - distance[:, :, :2], centres + distance[:, :, 2:]], 2)
        precision = _candidates(1 / (1 + distance * distance))
        corners = _candidates(corners) * torch.tensor([CELL_WIDTH, CELL_HEIGHT] * 2)
        within = subtype.argmax(1)
        labels = [within * int(family == "III") + TYPES.index(family) for family in FAMILIES]
        return corners, presence.sigmoid().flatten(1), torch.stack(labels, 1).flatten(1), precision


def _candidates(sides: Tensor) -> Tensor:
    return sides.permute(0, 1, 3, 4, 2).flatten(1, 3)
