"""The whole detector: two-stage, with mixed query selection."""

import torch
from pydantic import BaseModel, Field
from torch import Tensor, nn

from burstwatch.models.detr4sbrs.attention import DynamicConvolution, Shapes, unfold_levels
from burstwatch.models.detr4sbrs.auxiliary import AtssHead, FasterRcnnHead
from burstwatch.models.detr4sbrs.loss import centred, corners, match_one_to_one, set_loss
from burstwatch.models.detr4sbrs.transformer import BoxHead, Decoder, EncoderLayer, Prediction, logit, sine_embedding
from burstwatch.models.shared.backbone import Backbone
from burstwatch.models.shared.base import PictureNetwork, Truth, cells_last, grid_centres

LEVELS = 4
HEAD_WEIGHT = 2.0  # lambda 2 of equation 2


class Detr4sbrsConfig(BaseModel):
    """The defaults are the last row of the paper's Table 3, whose "CHAT" is both auxiliary heads.

    Attributes:
        giou: False puts plain IoU in every box loss.
        regions: sampled for each picture by the Faster R-CNN head.
    """

    backbone: str = "resnet50"
    frozen_norm: bool = True
    channels: int = Field(256, ge=32, multiple_of=32)
    hidden: int = Field(2048, ge=1)
    encoder_layers: int = Field(6, ge=1)
    decoder_layers: int = Field(6, ge=1)
    queries: int = Field(300, ge=1)
    ssa: bool = True
    faster_rcnn: bool = True
    atss: bool = True
    giou: bool = True
    regions: int = Field(512, ge=4)


class Detr4sbrs(PictureNetwork):
    def __init__(self, config: Detr4sbrsConfig, classes: int, pretrained: bool) -> None:
        super().__init__()
        self.config, channels = config, config.channels
        self.backbone = Backbone(config.backbone, pretrained, config.frozen_norm)
        projections = [nn.Conv2d(count, channels, 1) for count in self.backbone.channels]
        projections.append(nn.Conv2d(self.backbone.channels[-1], channels, 3, 2, 1))
        self.projections = nn.ModuleList(nn.Sequential(p, nn.GroupNorm(channels // 8, channels)) for p in projections)
        self.level_embedding = nn.Parameter(torch.randn(LEVELS, channels))
        self.encoder = nn.ModuleList(
            EncoderLayer(channels, config.hidden, LEVELS) for _ in range(config.encoder_layers)
        )
        self.proposer = nn.Sequential(nn.Linear(channels, channels), nn.LayerNorm(channels), BoxHead(channels, classes))
        self.adapters = nn.ModuleList(DynamicConvolution(channels) for _ in range(LEVELS * config.ssa))
        self.queries = nn.Parameter(torch.randn(config.queries, channels))
        self.decoder = Decoder(channels, config.hidden, LEVELS, classes, config.decoder_layers)

        self.heads = nn.ModuleDict()
        if config.faster_rcnn:
            self.heads["faster_rcnn"] = FasterRcnnHead(channels, classes, config.giou, LEVELS + 1, config.regions)
        if config.atss:
            self.heads["atss"] = AtssHead(channels, classes, config.giou)
        self.to_queries = nn.ModuleDict(
            {name: nn.Sequential(nn.Linear(channels, channels), nn.LayerNorm(channels)) for name in self.heads}
        )
        self.fifth_level = nn.Conv2d(channels, channels, 3, 2, 1) if self.heads else nn.Identity()

    def predict(self, images: Tensor) -> tuple[Tensor, Tensor]:
        memory, shapes, proposals = self._encode(images)
        logits, boxes = self._decode(proposals, self._values(memory, shapes), shapes)[-1]
        return corners(boxes) * _extent(images), logits.sigmoid()

    def losses(self, images: Tensor, truths: list[Truth], progress: float) -> dict[str, Tensor]:
        """Equation 2."""
        memory, shapes, proposals = self._encode(images)
        values, extent, giou = self._values(memory, shapes), _extent(images), self.config.giou
        relative = [Truth(truth.boxes / extent, truth.classes) for truth in truths]
        matched = [
            set_loss(p, match_one_to_one(p, relative), giou)
            for p in (proposals, *self._decode(proposals, values, shapes))
        ]
        parts = {"proposals": matched[0], "decoder": torch.stack(matched[1:]).sum()}

        maps = unfold_levels(memory, shapes)
        maps.append(self.fifth_level(maps[-1]))
        for name, head in self.heads.items():
            offered = head(maps, images, truths).positives_first(self.config.queries)
            starts = centred((offered.boxes / extent).clamp(0, 1))
            predictions = self.decoder(self.to_queries[name](offered.features), starts, values, shapes)
            target = offered.target._replace(boxes=offered.target.boxes / extent)
            parts[name] = HEAD_WEIGHT * len(predictions) * offered.loss
            parts[f"{name} queries"] = torch.stack([set_loss(p, target, giou) for p in predictions]).sum()
        return parts

    def feature_layers(self) -> list[nn.Module]:
        return list(self.projections)

    def training_only(self) -> list[nn.Module]:
        return [self.heads, self.to_queries, self.fifth_level]

    def _encode(self, images: Tensor) -> tuple[Tensor, Shapes, Prediction]:
        """The memory, its levels' shapes, and a proposal from each of its cells."""
        features = self.backbone(images)
        maps = [project(x) for project, x in zip(self.projections, [*features, features[-1]], strict=True)]
        shapes = [(level.shape[2], level.shape[3]) for level in maps]
        points = [
            grid_centres(level) / images.new_tensor(shape[::-1]) for level, shape in zip(maps, shapes, strict=True)
        ]
        places = [sine_embedding(p, self.config.channels // 2) + self.level_embedding[n] for n, p in enumerate(points)]
        memory, position, references = cells_last(maps), torch.cat(places), torch.cat(points)[None]
        for layer in self.encoder:
            memory = layer(memory, position, references, shapes)
        priors = torch.cat([torch.cat([p, torch.full_like(p, 0.05 * 2**level)], 1) for level, p in enumerate(points)])
        logits, correction = self.proposer(memory)
        return memory, shapes, Prediction(logits, (logit(priors) + correction).sigmoid())

    def _values(self, memory: Tensor, shapes: Shapes) -> Tensor:
        """Scale-sensitive attention: the decoder reads each level through its own dynamic convolution."""
        if not self.adapters:
            return memory
        return cells_last([adapt(x) for adapt, x in zip(self.adapters, unfold_levels(memory, shapes), strict=True)])

    def _decode(self, proposals: Prediction, values: Tensor, shapes: Shapes) -> list[Prediction]:
        """Mixed query selection: the best proposals give the queries' boxes, and their content is learned."""
        count = min(self.config.queries, values.shape[1])
        best = proposals.logits.amax(2).topk(count).indices
        boxes = proposals.boxes.detach().gather(1, best[..., None].expand(-1, -1, 4))
        return self.decoder(self.queries[:count].expand(len(values), -1, -1), boxes, values, shapes)


def _extent(images: Tensor) -> Tensor:
    return images.new_tensor([images.shape[3], images.shape[2]] * 2)
