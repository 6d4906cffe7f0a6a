"""Box losses."""

from torch import Tensor
from torchvision.ops import complete_box_iou_loss

MIN_SIDE = 0.01


def ciou_loss(predicted: Tensor, wanted: Tensor) -> Tensor:
    """1 - CIoU for each pair. A prediction is given a least size, since one that collapses has no aspect ratio."""
    return complete_box_iou_loss(predicted + predicted.new_tensor([0, 0, MIN_SIDE, MIN_SIDE]), wanted)
