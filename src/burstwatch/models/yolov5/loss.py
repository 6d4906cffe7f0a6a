"""Matching by size ratio, and the box, objectness and class losses."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional
from torchvision.ops import box_convert

from burstwatch.models.shared.base import Truth
from burstwatch.models.shared.losses import ciou_loss

MAX_RATIO = 4
BOX_WEIGHT, CLASS_WEIGHT = 0.05, 0.5
LEVEL_WEIGHTS = 4.0, 1.0, 0.4


class Level(NamedTuple):
    """One level's predictions, each (batch, anchors, rows, columns, ...), with its anchor sizes and stride."""

    boxes: Tensor
    objectness: Tensor
    classes: Tensor
    anchors: Tensor
    stride: int


def yolo_loss(levels: list[Level], truths: list[Truth]) -> dict[str, Tensor]:
    boxes, classes = (torch.cat(parts) for parts in zip(*truths, strict=True))
    pictures = torch.cat([torch.full_like(truth.classes, number) for number, truth in enumerate(truths)])
    box_loss = class_loss = object_loss = boxes.new_zeros(())
    for level, weight in zip(levels, LEVEL_WEIGHTS, strict=True):
        owner, anchor, row, column = match(boxes, level)
        at, wanted = (pictures[owner], anchor, row, column), torch.zeros_like(level.objectness)
        if len(owner):
            misfit = ciou_loss(level.boxes[at], boxes[owner])
            wanted[at] = (1 - misfit.detach()).clamp(min=0)
            one_hot = functional.one_hot(classes[owner], level.classes.shape[-1]).float()
            box_loss = box_loss + misfit.mean()
            class_loss = class_loss + functional.binary_cross_entropy_with_logits(level.classes[at], one_hot)
        object_loss = object_loss + weight * functional.binary_cross_entropy_with_logits(level.objectness, wanted)
    # The loss is a sum over pictures, which the learning rate assumes.
    parts = {"box": BOX_WEIGHT * box_loss, "objectness": object_loss, "class": CLASS_WEIGHT * class_loss}
    return {name: len(truths) * part for name, part in parts.items()}


def match(boxes: Tensor, level: Level) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Box, anchor, row and column of each positive: a box's own cell, and the nearer neighbour on each axis."""
    centres, sizes = box_convert(boxes, "xyxy", "cxcywh").split(2, 1)
    ratio = sizes[:, None] / level.anchors
    owner, anchor = (torch.maximum(ratio, 1 / ratio).amax(2) < MAX_RATIO).nonzero().T
    position = centres[owner] / level.stride
    side = torch.where(position % 1 < 0.5, -1, 1)
    cells = position.long() + torch.tensor([[[0, 0]], [[1, 0]], [[0, 1]]], device=boxes.device) * side
    rows, columns = level.objectness.shape[2:]
    inside = ((cells >= 0) & (cells < torch.tensor([columns, rows], device=boxes.device))).all(2)
    return owner.expand(3, -1)[inside], anchor.expand(3, -1)[inside], cells[inside][:, 1], cells[inside][:, 0]
