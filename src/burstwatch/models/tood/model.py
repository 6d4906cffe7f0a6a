"""Backbone, pyramid and head, with task-aligned learning (section 5.2.2)."""

from typing import Literal

import torch
from pydantic import BaseModel, Field
from torch import Tensor, nn
from torchvision.ops import sigmoid_focal_loss

from burstwatch.models.shared.assigners import Anchors, assign_atss, assign_task_aligned
from burstwatch.models.shared.backbone import Backbone
from burstwatch.models.shared.base import PictureNetwork, Truth, cells_last
from burstwatch.models.shared.losses import ciou_loss
from burstwatch.models.shared.targets import gather_targets
from burstwatch.models.tood.head import TaskAlignedHead
from burstwatch.models.tood.neck import Pyramid

BOX_WEIGHT = 2.0


class ToodConfig(BaseModel):
    """The defaults are the last row of the paper's Table 2.

    Attributes:
        top_channels: of the stride-2 convolution after the backbone; 0 for none, as in the ResNet baseline.
        attention: sub-pixel skip fusion, context enhancement and channel attention, the table's "CA".
        atss_share: how much of the training uses ATSS before task-aligned assignment takes over.
    """

    backbone: str = "mobilevitv2_100"
    top_channels: int = Field(1024, ge=0)
    neck: Literal["fpn", "light"] = "light"
    attention: bool = True
    levels: int = Field(6, ge=4, le=6)
    channels: int = Field(128, ge=32, multiple_of=32)
    stacked: int = Field(6, ge=1)
    atss_share: float = Field(4 / 110, ge=0, le=1)


class Tood(PictureNetwork):
    def __init__(self, config: ToodConfig, classes: int, pretrained: bool) -> None:
        super().__init__()
        self.atss_share = config.atss_share
        self.backbone = Backbone(config.backbone, pretrained)
        inputs, self.top = list(self.backbone.channels), None
        if config.top_channels:
            convolution = nn.Conv2d(inputs[-1], config.top_channels, 3, 2, 1, bias=False)
            self.top = nn.Sequential(convolution, nn.BatchNorm2d(config.top_channels), nn.SiLU(inplace=True))
            inputs.append(config.top_channels)
        self.neck = Pyramid(inputs, config.channels, config.levels, config.neck == "light", config.attention)
        self.head = TaskAlignedHead(config.channels, config.stacked, classes, config.levels)

    def predict(self, images: Tensor) -> tuple[Tensor, Tensor]:
        _, boxes, log_scores = self._dense(images)
        return boxes, log_scores.exp()

    def losses(self, images: Tensor, truths: list[Truth], progress: float) -> dict[str, Tensor]:
        anchors, boxes, log_scores = self._dense(images)
        scores, warming_up = log_scores.exp(), progress < self.atss_share
        assignments = [
            assign_atss(anchors, truth) if warming_up else assign_task_aligned(anchors, truth, *predicted)
            for truth, *predicted in zip(truths, boxes, scores, strict=True)
        ]
        target = gather_targets(assignments, truths, scores.shape[2])
        logits = log_scores - torch.log1p(-scores.clamp(max=1 - 1e-6))
        total = target.quality.sum().clamp(min=1)
        if warming_up:
            classes = sigmoid_focal_loss(logits, target.classes, reduction="sum") / target.positives
        else:  # equation 6, the quality focal loss
            wanted = target.classes * target.quality[..., None]
            entropy = nn.functional.binary_cross_entropy_with_logits(logits, wanted, reduction="none")
            classes = ((wanted - scores) ** 2 * entropy).sum() / total
        misfit = ciou_loss(boxes[target.positive], target.boxes[target.positive])
        return {"class": classes, "box": BOX_WEIGHT * (misfit * target.quality[target.positive]).sum() / total}

    def feature_layers(self) -> list[nn.Module]:
        return list(self.neck.smooth)

    def _dense(self, images: Tensor) -> tuple[Anchors, Tensor, Tensor]:
        maps = self.backbone(images)
        levels = self.neck([*maps, self.top(maps[-1])] if self.top else maps)
        scores, reach = zip(*(self.head(level, number) for number, level in enumerate(levels)), strict=True)
        anchors = Anchors.of(levels)
        return anchors, anchors.boxes(cells_last(list(reach))), cells_last(list(scores))
