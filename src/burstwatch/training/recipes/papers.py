"""The published recipes. A `small` preset is for tests; a `cpu` preset is sized for an hour on one core."""

from typing import Any, ClassVar, Self

import torch
from pydantic import model_validator
from torch import nn

from burstwatch.models.detr4sbrs.model import Detr4sbrs, Detr4sbrsConfig
from burstwatch.models.tood.model import Tood, ToodConfig
from burstwatch.models.yolov5.anchors import default_anchors, fit_anchors
from burstwatch.models.yolov5.model import Yolov5, Yolov5Config
from burstwatch.training.recipes.pictures import PictureRecipe, PictureSettings

SMALL = {"width": 96, "height": 64, "batch_size": 4, "optimizer": "adamw", "learning_rate": 3e-3}
CPU = {"width": 320, "height": 128, "optimizer": "adamw", "weight_decay": 0.05}


class ToodSettings(PictureSettings, ToodConfig):
    pretrained: bool = True


class Detr4sbrsSettings(PictureSettings, Detr4sbrsConfig):
    pretrained: bool = True

    @model_validator(mode="after")
    def _only_trained_norms_freeze(self) -> Self:
        """A fresh ResNet's norms switch its residual branches off, and frozen they would stay so."""
        self.frozen_norm &= self.pretrained
        return self


class Yolov5Settings(PictureSettings, Yolov5Config):
    pass


class ToodRecipe(PictureRecipe[ToodSettings]):
    name, settings_type = "tood", ToodSettings
    published: ClassVar[dict[str, Any]] = {
        **{"width": 320, "height": 320, "epochs": 110, "learning_rate": 0.015, "weight_decay": 4e-4},
        "augment": "flip,crop,photometric",
    }
    presets: ClassVar[dict[str, dict[str, Any]]] = {
        "resnet-fpn": {
            "backbone": "resnet50",
            "top_channels": 0,
            "neck": "fpn",
            "attention": False,
            "levels": 5,
            "channels": 256,
        },
        "small": SMALL
        | {
            "backbone": "test_resnet",
            "pretrained": False,
            "top_channels": 32,
            "channels": 32,
            "stacked": 2,
            "levels": 4,
        },
        "cpu": CPU | {"width": 256, "batch_size": 8, "learning_rate": 6e-4, "pretrained": False, "atss_share": 0.1},
    }

    def network(self, fresh: bool) -> nn.Module:
        return Tood(self.settings, len(self.card.types), fresh and self.settings.pretrained)


class Detr4sbrsRecipe(PictureRecipe[Detr4sbrsSettings]):
    name, settings_type, nms_iou = "detr4sbrs", Detr4sbrsSettings, 1.0
    published: ClassVar[dict[str, Any]] = {
        **{"width": 1056, "height": 800, "min_zoom": 0.6, "epochs": 24, "batch_size": 2, "optimizer": "adamw"},
        **{"learning_rate": 2e-5, "backbone_rate": 0.1, "weight_decay": 2e-5, "clip_norm": 0.1},
        "augment": "flip,vertical-flip,crop,photometric",
    }
    presets: ClassVar[dict[str, dict[str, Any]]] = {
        "small": SMALL
        | {"backbone": "test_resnet", "pretrained": False, "backbone_rate": 1, "min_zoom": 1}
        | {"channels": 32, "hidden": 64, "encoder_layers": 1, "decoder_layers": 2, "queries": 10, "regions": 8},
        "cpu": CPU
        | {"width": 256, "min_zoom": 1, "batch_size": 4, "learning_rate": 4e-4, "backbone_rate": 0.5}
        | {"backbone": "resnet18", "channels": 128, "hidden": 512, "encoder_layers": 1, "decoder_layers": 3}
        | {"queries": 30, "regions": 16},
    }

    def network(self, fresh: bool) -> nn.Module:
        return Detr4sbrs(self.settings, len(self.card.types), fresh and self.settings.pretrained)


class Yolov5Recipe(PictureRecipe[Yolov5Settings]):
    name, settings_type, paper_style = "yolov5", Yolov5Settings, "z-score"
    published: ClassVar[dict[str, Any]] = {
        **{"width": 640, "height": 640, "epochs": 300, "learning_rate": 0.01, "momentum": 0.937, "weight_decay": 5e-4},
        **{"augment": "mosaic,scale-shift,flip,photometric", "mean_max": True, "clip_norm": 10},
    }
    presets: ClassVar[dict[str, dict[str, Any]]] = {
        "small": SMALL | {"stem": 8, "learning_rate": 1e-2},
        "cpu": CPU | {"learning_rate": 1.5e-3, "anchors": "fitted"},
    }

    def network(self, fresh: bool) -> nn.Module:
        settings = self.settings
        anchors = default_anchors(settings.width, settings.height)
        if fresh and settings.anchors == "fitted":
            boxes = torch.cat([example.boxes for example in self.examples])
            anchors = fit_anchors((boxes[:, 2:] - boxes[:, :2]).numpy())
        return Yolov5(settings, len(self.card.types), anchors)

    def rate(self, progress: float) -> float:
        return 1 - 0.99 * progress
