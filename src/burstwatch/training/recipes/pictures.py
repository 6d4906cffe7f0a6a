"""What the recipes of the three published models share."""

import math
from collections.abc import Sequence
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

import torch
from numpy.random import Generator
from pydantic import BeforeValidator, Field, PositiveFloat
from torch import Tensor, nn
from torch.nn import functional

from burstwatch.core.errors import BurstwatchError
from burstwatch.datasets.labels import Entry
from burstwatch.datasets.render import Picture, render, style_of
from burstwatch.detection.card import Card
from burstwatch.detection.views.picture import PictureView, Side, Style
from burstwatch.evaluation.metrics import UNTUNED_SCORE
from burstwatch.models.shared.base import PictureNetwork, Truth
from burstwatch.training.augment import Augmentation, Augmenter, Example
from burstwatch.training.recipes.base import Deployable, Recipe, Settings, parameter_groups

MAX_BOXES = 64


def _listed(value: Any) -> Any:
    return [name.strip() for name in value.split(",") if name.strip()] if isinstance(value, str) else value


class PictureSettings(Settings):
    """What `--set` can change for the published models.

    Attributes:
        style: how FITS files are drawn. By default the paper's way or, if the data is pictures, as those look.
        mean_max: with the z-score style, also train on each FITS file in the mean-and-maximum normalisation.
        min_zoom: each batch is shrunk by a random factor between this and 1.
        backbone_rate: the backbone's share of the learning rate.
    """

    width: Side
    height: Side
    epochs: PositiveFloat
    optimizer: Literal["sgd", "adamw"] = "sgd"
    learning_rate: PositiveFloat
    momentum: float = Field(0.9, ge=0, lt=1)
    weight_decay: float = Field(ge=0)
    backbone_rate: float = Field(1, ge=0)
    augment: Annotated[tuple[Augmentation, ...], BeforeValidator(_listed)]
    min_zoom: float = Field(1, ge=0.25, le=1)
    style: Style | None = None
    mean_max: bool = False
    merge_iii: bool = False


class Sample(NamedTuple):
    """`labels` is (MAX_BOXES, 5): corners and a class index, which is -1 for none."""

    image: Tensor
    labels: Tensor
    zoom: float


Own = TypeVar("Own", bound=PictureSettings)


class PictureRecipe(Recipe[Own]):
    paper_style: Style = "colour"
    nms_iou = 0.6

    @property
    def card(self) -> Card:
        settings = self.settings
        view = PictureView(style=settings.style or self.paper_style, width=settings.width, height=settings.height)
        types = [kind for kind in ("II", "III", "IIIs", "IV", "V") if not (settings.merge_iii and kind == "IIIs")]
        return Card.model_validate(
            {"name": self.name, "view": view, "types": types, "min_score": UNTUNED_SCORE, "nms_iou": self.nms_iou}
        )

    def load(self, entries: Sequence[Entry]) -> int:
        settings = self.settings
        settings.style = settings.style or next((style_of(entry.path) for entry in entries if entry.size), None)
        view = self.card.view
        assert isinstance(view, PictureView)
        twin = [view.model_copy(update={"style": "mean-max"})] * (settings.mean_max and view.style == "z-score")
        pictures = (p for e in entries for one in ([view] if e.size else [view, *twin]) for p in render(e, one))
        # These models cannot ignore a region, so a picture that holds only doubt is left out.
        self.examples = [self._example(p) for p in pictures if not p.labels or any(label.sure for label in p.labels)]
        if not any(len(example.boxes) for example in self.examples):
            raise BurstwatchError(f"{self.name} needs a dataset with labelled bursts that lie in its view")
        self._augment = Augmenter(settings.augment, settings.height, settings.width)
        return math.ceil(settings.epochs * len(self.examples) / settings.batch_size)

    def sample(self, rng: Generator) -> Sample:
        with torch.random.fork_rng([]):
            torch.default_generator.manual_seed(int(rng.integers(2**63)))
            image, boxes, classes = self._augment(lambda: self._draw(rng))
        labels = torch.cat([boxes, classes[:, None]], 1)[:MAX_BOXES]
        padded = functional.pad(labels, (0, 0, 0, MAX_BOXES - len(labels)), value=-1)
        return Sample(image, padded, rng.uniform(self.settings.min_zoom, 1))

    def losses(self, network: PictureNetwork, batch: list[Tensor], progress: float) -> dict[str, Tensor]:
        pixels, labels, zooms = batch
        images, (height, width) = pixels / 255, pixels.shape[2:]
        size = [max(64, round(side * float(zooms[0]) / 32) * 32) for side in (height, width)]
        if size != [height, width]:
            images = functional.interpolate(images, size, mode="bilinear", antialias=True)
        scale = labels.new_tensor([size[1] / width, size[0] / height] * 2)
        truths = [Truth(rows[:, :4] * scale, rows[:, 4].long()) for rows in (rows[rows[:, 4] >= 0] for rows in labels)]
        return network.losses(images.contiguous(memory_format=torch.channels_last), truths, progress)

    def optimizer(self, network: nn.Module) -> torch.optim.Optimizer:
        settings, groups = self.settings, []
        for in_backbone, share in (True, settings.backbone_rate), (False, 1):
            parameters = [p for name, p in network.named_parameters() if name.startswith("backbone.") == in_backbone]
            groups += parameter_groups(parameters, share * settings.learning_rate, settings.weight_decay)
        if settings.optimizer == "sgd":
            return torch.optim.SGD(groups, momentum=settings.momentum, fused=True)
        return torch.optim.AdamW(groups, fused=True)

    def rate(self, progress: float) -> float:
        return (1 + math.cos(math.pi * progress)) / 2

    def deployable(self, network: PictureNetwork) -> Deployable:
        return Deployable(network, {"image": torch.zeros(1, 3, self.settings.height, self.settings.width)})

    def _example(self, picture: Picture) -> Example:
        types = self.card.types
        named = [
            ("III" if label.type == "IIIs" and "IIIs" not in types else label.type, label) for label in picture.labels
        ]
        rows = torch.tensor(
            [[*label.corners, types.index(kind)] for kind, label in named if label.sure and kind in types]
        )
        rows = rows.float().view(-1, 5)
        grey = (picture.pixels == picture.pixels[..., :1]).all()  # then a third of the memory will do
        image = torch.tensor(picture.pixels[..., : 1 if grey else 3]).permute(2, 0, 1)
        return Example(image, rows[:, :4], rows[:, 4].long())

    def _draw(self, rng: Generator) -> Example:
        example = self.examples[rng.integers(len(self.examples))]
        return example._replace(image=example.image.expand(3, -1, -1).contiguous())
