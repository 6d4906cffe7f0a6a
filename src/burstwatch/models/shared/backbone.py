"""Backbones from timm."""

import timm
import torch
from timm.layers.norm_act import freeze_batch_norm_2d
from torch import Tensor, nn

from burstwatch.core.errors import BurstwatchError


class Backbone(nn.Module):
    """Feature maps at strides 8, 16 and 32. Normalises its input as its weights expect."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, name: str, pretrained: bool, frozen_norm: bool = False) -> None:
        super().__init__()
        if not timm.is_model(name):
            raise BurstwatchError(f"timm has no backbone called {name!r}")
        try:
            self.body = timm.create_model(name, pretrained, features_only=True, out_indices=(2, 3, 4))
        except (OSError, RuntimeError) as error:
            raise BurstwatchError(f"cannot get the weights of {name}; to do without, --set pretrained=false") from error
        self.channels: list[int] = self.body.feature_info.channels()  # type: ignore[union-attr, operator]
        for buffer, key in ("mean", "mean"), ("deviation", "std"):
            self.register_buffer(buffer, torch.tensor(self.body.pretrained_cfg[key]).view(3, 1, 1))  # type: ignore[index]
        if frozen_norm:
            freeze_batch_norm_2d(self.body)

    def forward(self, images: Tensor) -> list[Tensor]:
        return self.body((images - self.mean) / self.deviation)
