"""One-to-one matching and the decoder's loss (section 5.3)."""

import torch
from scipy.optimize import linear_sum_assignment
from torch import Tensor
from torch.nn import functional
from torchvision.ops import box_convert, generalized_box_iou, generalized_box_iou_loss, sigmoid_focal_loss

from burstwatch.models.detr4sbrs.transformer import Prediction
from burstwatch.models.shared.assigners import Assignment
from burstwatch.models.shared.base import Truth
from burstwatch.models.shared.targets import Targets, gather_targets

CLASS_WEIGHT, L1_WEIGHT, IOU_WEIGHT = 2.0, 5.0, 2.0


def corners(boxes: Tensor) -> Tensor:
    return box_convert(boxes, "cxcywh", "xyxy")


def centred(boxes: Tensor) -> Tensor:
    return box_convert(boxes, "xyxy", "cxcywh")


def overlap_loss(a: Tensor, b: Tensor, giou: bool) -> Tensor:
    """1 - GIoU of pairs of corners, or for the ablation 1 - IoU."""
    if giou:
        return generalized_box_iou_loss(a, b)
    shared = (torch.minimum(a[:, 2:], b[:, 2:]) - torch.maximum(a[:, :2], b[:, :2])).clamp(min=0).prod(1)
    return 1 - shared / ((a[:, 2:] - a[:, :2]).prod(1) + (b[:, 2:] - b[:, :2]).prod(1) - shared + 1e-7)


@torch.no_grad()
def match_one_to_one(prediction: Prediction, truths: list[Truth]) -> Targets:
    """The Hungarian assignment of least cost. The truths' corners are shares of the picture."""
    assignments = []
    for logits, boxes, truth in zip(*prediction, truths, strict=True):
        own = logits[:, truth.classes]
        if_right, if_wrong = (sigmoid_focal_loss(own, torch.full_like(own, answer)) for answer in (1, 0))
        cost = CLASS_WEIGHT * (if_right - if_wrong) + L1_WEIGHT * torch.cdist(boxes, centred(truth.boxes), p=1)
        cost -= IOU_WEIGHT * generalized_box_iou(corners(boxes), truth.boxes)
        queries, owners = (torch.as_tensor(i, device=boxes.device) for i in linear_sum_assignment(cost.cpu()))
        owner = torch.full((len(boxes),), -1, device=boxes.device).index_put((queries,), owners)
        assignments.append(Assignment(owner, (owner >= 0).float()))
    return gather_targets(assignments, truths, prediction.logits.shape[2])


def set_loss(prediction: Prediction, target: Targets, giou: bool) -> Tensor:
    """Equations 5 and 6, per positive."""
    boxes, wanted = prediction.boxes[target.positive], target.boxes[target.positive]
    classes = sigmoid_focal_loss(prediction.logits, target.classes, reduction="sum")
    distance = functional.l1_loss(boxes, centred(wanted), reduction="sum")
    misfit = overlap_loss(corners(boxes), wanted, giou).sum()
    return (CLASS_WEIGHT * classes + L1_WEIGHT * distance + IOU_WEIGHT * misfit) / target.positives
