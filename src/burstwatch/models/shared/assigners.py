"""Which of a dense head's anchors are positive for which box."""

from typing import NamedTuple

import torch
from torch import Tensor
from torchvision.ops import box_iou

from burstwatch.models.shared.base import Truth, grid_centres

ANCHOR_STRIDES = 8


class Anchors(NamedTuple):
    """One square anchor on each cell of every level. `centres` is (n, 2) and `strides` (n, 1), in pixels."""

    centres: Tensor
    strides: Tensor
    per_level: list[int]

    @classmethod
    def of(cls, maps: list[Tensor], first_stride: int = 8) -> "Anchors":
        grids = [grid_centres(level) for level in maps]
        strides = torch.cat([torch.full_like(grid[:, :1], first_stride << level) for level, grid in enumerate(grids)])
        return cls(torch.cat(grids) * strides, strides, [len(grid) for grid in grids])

    def boxes(self, reach: Tensor) -> Tensor:
        """From distances (..., n, 4) to the left, top, right and bottom, in strides."""
        return torch.cat(
            [self.centres - reach[..., :2] * self.strides, self.centres + reach[..., 2:] * self.strides], -1
        )


class Assignment(NamedTuple):
    """For each anchor: the index of its box or -1, and how good a match it is, from 0 to 1."""

    owner: Tensor
    quality: Tensor


@torch.no_grad()
def assign_atss(anchors: Anchors, truth: Truth, top: int = 9) -> Assignment:
    """Zhang et al. 2020: of each level's nearest anchors, those whose IoU is above their mean plus deviation.

    Quality is the centredness of the anchor in its box.
    """
    if not len(truth.boxes):
        return _nothing(anchors)
    overlap = box_iou(truth.boxes, anchors.boxes(anchors.centres.new_full((1, 4), ANCHOR_STRIDES / 2)))
    distance = torch.cdist((truth.boxes[:, :2] + truth.boxes[:, 2:]) / 2, anchors.centres)
    near = torch.cat([_top(-level, top) for level in distance.split(anchors.per_level, 1)], 1)
    candidates = overlap[near].view(len(overlap), -1)
    least = (candidates.mean(1, True) + candidates.std(1, keepdim=True)).minimum(candidates.amax(1, True))
    chosen = near & (overlap >= least) & _inside(anchors, truth)
    owner = _best_owner(chosen, overlap)
    box = truth.boxes[owner]
    before, after = (anchors.centres - box[:, :2]).clamp(min=0.5), (box[:, 2:] - anchors.centres).clamp(min=0.5)
    return Assignment(
        owner, (torch.minimum(before, after) / torch.maximum(before, after)).prod(1).sqrt() * (owner >= 0)
    )


@torch.no_grad()
def assign_task_aligned(
    anchors: Anchors, truth: Truth, boxes: Tensor, scores: Tensor, top: int = 13, alpha: float = 1, beta: float = 6
) -> Assignment:
    """Feng et al. 2021: the anchors with the highest t = score^alpha IoU^beta.

    Quality is t, scaled so that each box's highest equals its highest IoU.
    """
    if not len(truth.boxes):
        return _nothing(anchors)
    overlap, inside = box_iou(truth.boxes, boxes).double(), _inside(anchors, truth)
    alignment = scores[:, truth.classes].T.double() ** alpha * overlap**beta
    owner = _best_owner(_top(torch.where(inside, alignment, -1), top) & inside, overlap)
    owned = owner == torch.arange(len(overlap), device=owner.device)[:, None]
    alignment, overlap = alignment * owned, overlap * owned
    quality = alignment / alignment.amax(1, True).clamp(min=1e-300) * overlap.amax(1, True)
    return Assignment(owner, quality.amax(0).float())


def _nothing(anchors: Anchors) -> Assignment:
    zeros = torch.zeros_like(anchors.strides[:, 0])
    return Assignment(zeros.long() - 1, zeros)


def _top(values: Tensor, count: int) -> Tensor:
    return torch.zeros_like(values, dtype=torch.bool).scatter(1, values.topk(min(count, values.shape[1])).indices, True)


def _inside(anchors: Anchors, truth: Truth) -> Tensor:
    """(boxes, anchors). A box counts as at least one finest cell wide, or a thin Type III could hold no anchor."""
    centre, size = (
        (truth.boxes[:, None, :2] + truth.boxes[:, None, 2:]) / 2,
        truth.boxes[:, None, 2:] - truth.boxes[:, None, :2],
    )
    return ((anchors.centres - centre).abs() <= size.clamp(min=anchors.strides[0]) / 2).all(2)


def _best_owner(chosen: Tensor, overlap: Tensor) -> Tensor:
    best, owner = torch.where(chosen, overlap, -1).max(0)
    return torch.where(best >= 0, owner, -1)
