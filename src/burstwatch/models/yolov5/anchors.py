"""Anchor sizes: (levels, 3, 2) widths and heights in pixels."""

import numpy as np
import torch
from scipy.cluster.vq import kmeans2
from torch import Tensor

from burstwatch.core.errors import BurstwatchError

# YOLOv3's clusters of the COCO boxes, for an input of 640.
DEFAULT = (10, 13), (16, 30), (33, 23), (30, 61), (62, 45), (59, 119), (116, 90), (156, 198), (373, 326)


def default_anchors(width: int, height: int) -> Tensor:
    return torch.tensor(DEFAULT).view(3, 3, 2) * torch.tensor([width, height]) / 640


def fit_anchors(sizes: np.ndarray) -> Tensor:
    """K-means over the logarithms of the boxes' sizes (n, 2), since anchors match by ratio."""
    if len(np.unique(sizes, axis=0)) < len(DEFAULT):
        raise BurstwatchError(f"fitting anchors needs at least {len(DEFAULT)} different boxes")
    centres, _ = kmeans2(np.log(sizes.clip(min=1)), len(DEFAULT), 30, minit="++", rng=0)
    return torch.tensor(np.exp(centres[centres.sum(axis=1).argsort()]), dtype=torch.float32).view(3, 3, 2)
