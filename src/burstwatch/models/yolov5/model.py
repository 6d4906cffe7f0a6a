"""The network with its anchor-based head."""

import math
from typing import Literal

import torch
from pydantic import BaseModel, Field
from torch import Tensor, nn

from burstwatch.models.shared.base import PictureNetwork, Truth, grid_centres
from burstwatch.models.yolov5.layers import Body
from burstwatch.models.yolov5.loss import Level, yolo_loss


class Yolov5Config(BaseModel):
    """The defaults are YOLOv5s. `depth` multiplies the bottlenecks of every block."""

    stem: int = Field(32, ge=2)
    depth: int = Field(1, ge=1)
    anchors: Literal["default", "fitted"] = "default"


class Yolov5(PictureNetwork):
    anchors: Tensor

    def __init__(self, config: Yolov5Config, classes: int, anchors: Tensor) -> None:
        super().__init__()
        self.register_buffer("anchors", anchors)
        self.body = Body(config.stem, config.depth)
        self.heads = nn.ModuleList(nn.Conv2d(channels, 3 * (5 + classes), 1) for channels in self.body.channels)
        for level, head in enumerate(self.heads):
            bias = head.get_parameter("bias").data.view(3, -1)
            bias[:, 4] = math.log(8 / (80 >> level) ** 2)  # a few objects in a picture
            bias[:, 5:] = -math.log(max(classes - 1, 1))

    def predict(self, images: Tensor) -> tuple[Tensor, Tensor]:
        levels = self._levels(images)
        scores = [level.objectness.sigmoid()[..., None] * level.classes.sigmoid() for level in levels]
        return torch.cat([level.boxes.flatten(1, 3) for level in levels], 1), torch.cat(
            [s.flatten(1, 3) for s in scores], 1
        )

    def losses(self, images: Tensor, truths: list[Truth], progress: float) -> dict[str, Tensor]:
        return yolo_loss(self._levels(images), truths)

    def feature_layers(self) -> list[nn.Module]:
        return [self.body.out_fine, self.body.out_middle, self.body.out_coarse]

    def _levels(self, images: Tensor) -> list[Level]:
        levels = []
        for number, (feature, head) in enumerate(zip(self.body(images), self.heads, strict=True)):
            raw, stride = head(feature).float().unflatten(1, (3, -1)).permute(0, 1, 3, 4, 2), 8 << number
            squashed = 2 * raw[..., :4].sigmoid()
            centre = (squashed[..., :2] - 1 + grid_centres(feature).unflatten(0, feature.shape[2:])) * stride
            half = squashed[..., 2:] ** 2 * self.anchors[number, :, None, None] / 2
            boxes = torch.cat([centre - half, centre + half], -1)
            levels.append(Level(boxes, raw[..., 4], raw[..., 5:], self.anchors[number], stride))
        return levels
