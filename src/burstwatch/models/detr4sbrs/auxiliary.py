"""The one-to-many heads of collaborative hybrid assignment training (section 5.2). Used in training only."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torchvision.models.detection.anchor_utils import AnchorGenerator
from torchvision.models.detection.faster_rcnn import TwoMLPHead
from torchvision.models.detection.image_list import ImageList
from torchvision.models.detection.rpn import RegionProposalNetwork, RPNHead
from torchvision.ops import MultiScaleRoIAlign, box_iou, sigmoid_focal_loss

from burstwatch.models.detr4sbrs.loss import centred, corners, overlap_loss
from burstwatch.models.shared.assigners import Anchors, Assignment, assign_atss
from burstwatch.models.shared.base import Truth, cells_last, prior_bias
from burstwatch.models.shared.targets import Targets, gather_targets

POSITIVE_IOU = 0.5
POSITIVE_SHARE = 0.25
POOLED = 7


class Proposals(NamedTuple):
    """What a head offers the decoder as queries: corners in pixels, features and targets, each (batch, n, ...)."""

    loss: Tensor
    boxes: Tensor
    features: Tensor
    target: Targets

    def positives_first(self, most: int) -> "Proposals":
        """The positives, padded with random negatives to the number in the richest picture."""
        positive = self.target.positive
        count = int(positive.sum(1).max().clamp(1, most))
        at = torch.arange(len(positive))[:, None], (positive + torch.rand_like(self.target.quality)).topk(count).indices
        return Proposals(self.loss, self.boxes[at], self.features[at], Targets(*(part[at] for part in self.target)))


class AtssHead(nn.Module):
    def __init__(self, channels: int, classes: int, giou: bool) -> None:
        super().__init__()
        self.giou = giou
        self.class_tower, self.box_tower = (
            nn.Sequential(nn.Conv2d(channels, channels, 3, padding=1), nn.GroupNorm(channels // 8, channels), nn.ReLU())
            for _ in range(2)
        )
        self.classes = nn.Conv2d(channels, classes, 3, padding=1)
        self.box_and_centredness = nn.Conv2d(channels, 5, 3, padding=1)
        prior_bias(self.classes)

    def forward(self, maps: list[Tensor], images: Tensor, truths: list[Truth]) -> Proposals:
        anchors = Anchors.of(maps)
        logits = cells_last([self.classes(self.class_tower(level)) for level in maps]).float()
        raw = cells_last([self.box_and_centredness(self.box_tower(level)) for level in maps]).float()
        boxes = anchors.boxes(raw[..., :4].clamp(max=6).exp())
        target = gather_targets([assign_atss(anchors, truth) for truth in truths], truths, logits.shape[2])
        at, quality = target.positive, target.quality[target.positive]
        classes = sigmoid_focal_loss(logits, target.classes, reduction="sum")
        centredness = functional.binary_cross_entropy_with_logits(raw[at][:, 4], quality, reduction="sum")
        misfit = (overlap_loss(boxes[at], target.boxes[at], self.giou) * quality).sum() / quality.sum().clamp(min=1)
        return Proposals(
            (classes + centredness) / target.positives + 2 * misfit, boxes.detach(), cells_last(maps), target
        )


class FasterRcnnHead(nn.Module):
    """torchvision's region proposal network, and a region head with cross-entropy and GIoU (Figure 8)."""

    def __init__(self, channels: int, classes: int, giou: bool, levels: int, regions: int) -> None:
        super().__init__()
        self.giou, self.regions, self.names = giou, regions, [str(level) for level in range(levels)]
        sizes = [tuple(32 * 2 ** (level + third / 3) for third in range(3)) for level in range(levels)]
        self.proposer = RegionProposalNetwork(
            AnchorGenerator(sizes, [(0.5, 1.0, 2.0)] * levels),
            RPNHead(channels, 9),
            fg_iou_thresh=0.7,
            bg_iou_thresh=0.3,
            batch_size_per_image=256,
            positive_fraction=0.5,
            pre_nms_top_n={"training": 8 * regions},
            post_nms_top_n={"training": 2 * regions},
            nms_thresh=0.7,
        )
        self.layers = TwoMLPHead(channels * POOLED**2, 4 * channels)
        self.classes, self.box = nn.Linear(4 * channels, classes + 1), nn.Linear(4 * channels, 4)

    def forward(self, maps: list[Tensor], images: Tensor, truths: list[Truth]) -> Proposals:
        named = {name: level.float() for name, level in zip(self.names, maps, strict=True)}
        sizes = [(images.shape[2], images.shape[3])] * len(images)
        with torch.autocast(images.device.type, enabled=False):  # it builds its anchors in the features' precision
            proposed, losses = self.proposer(ImageList(images, sizes), named, [{"boxes": t.boxes} for t in truths])
        regions, assignments = zip(*map(self._sample, proposed, truths), strict=True)
        target = gather_targets(list(assignments), truths, self.classes.out_features - 1)
        # The pooler remembers the first size it sees, and sizes vary.
        pooled = MultiScaleRoIAlign(self.names, POOLED, 2, canonical_scale=112)(named, list(regions), sizes)
        hidden, boxes, at = self.layers(pooled).unflatten(0, (len(images), -1)), torch.stack(regions), target.positive

        wanted = torch.where(at, target.classes.argmax(2) + 1, 0)
        classes = functional.cross_entropy(self.classes(hidden).float().transpose(1, 2), wanted)
        (centre, size), (shift, growth) = centred(boxes[at]).split(2, 1), self.box(hidden[at]).float().split(2, 1)
        refined = corners(torch.cat([centre + 0.1 * shift * size, size * (0.2 * growth).clamp(max=4).exp()], 1))
        misfit = overlap_loss(refined, target.boxes[at], self.giou).sum() / at.numel()
        features = pooled.mean((2, 3)).unflatten(0, (len(images), -1))
        return Proposals(sum(losses.values()) + classes + 10 * misfit, boxes, features, target)

    def _sample(self, proposed: Tensor, truth: Truth) -> tuple[Tensor, Assignment]:
        """A fixed number of regions, up to a quarter of them positive. The true boxes are among the candidates."""
        boxes = torch.cat([truth.boxes, proposed])
        best, owner = functional.pad(box_iou(boxes, truth.boxes), (0, 1)).max(1)
        owner = torch.where(best >= POSITIVE_IOU, owner, -1)
        shuffled = torch.randperm(len(boxes), device=boxes.device)
        positive = owner[shuffled] >= 0
        chosen = torch.cat([shuffled[positive][: max(1, int(POSITIVE_SHARE * self.regions))], shuffled[~positive]])
        chosen = chosen[torch.arange(self.regions) % len(chosen)]
        return boxes[chosen], Assignment(owner[chosen], best[chosen])
