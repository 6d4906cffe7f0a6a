"""A batch's assignments as the dense tensors that losses take."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from burstwatch.models.shared.assigners import Assignment
from burstwatch.models.shared.base import Truth


class Targets(NamedTuple):
    """For each picture and prediction. `classes` is one-hot; it and `boxes` are zero for a negative."""

    positive: Tensor
    classes: Tensor
    boxes: Tensor
    quality: Tensor

    @property
    def positives(self) -> Tensor:
        return self.positive.sum().clamp(min=1)


def gather_targets(assignments: list[Assignment], truths: list[Truth], classes: int) -> Targets:
    owners = torch.stack([assignment.owner for assignment in assignments])
    # A row of zeros is added for the owner -1.
    rows = [torch.cat([truth.boxes, functional.one_hot(truth.classes, classes)], 1) for truth in truths]
    picked = torch.stack([functional.pad(row, (0, 0, 0, 1))[owner] for row, owner in zip(rows, owners, strict=True)])
    return Targets(owners >= 0, picked[..., 4:], picked[..., :4], torch.stack([a.quality for a in assignments]))
