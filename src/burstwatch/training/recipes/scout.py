"""Scout's recipe."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from burstwatch.core.errors import FileError
from burstwatch.datasets.compose.library import Library
from burstwatch.datasets.compose.samples import RECIPES, TUNING_RECIPES, Sample, draw_sample
from burstwatch.datasets.compose.scene import load_scenes
from burstwatch.datasets.labels import Entry
from burstwatch.detection.card import Card
from burstwatch.detection.loading import model_paths
from burstwatch.detection.views.scout import COLUMN_MULTIPLE, ROWS
from burstwatch.models.scout.decode import TYPES, DecodedScout
from burstwatch.models.scout.loss import drift_loss, scout_loss
from burstwatch.models.scout.network import Scout
from burstwatch.training.recipes.base import Deployable, Recipe, Settings, parameter_groups
from burstwatch.training.weights import card_of, load_weights

STEPS = 36_000
MIN_SCORE = 0.7
# The learning rate holds, then falls in a line to nothing over this last share of the run.
COOL_DOWN = 0.6
FILE_COLUMNS = 928
QUANTISING_SAMPLES = 128


class ScoutSettings(Settings):
    """`start` is a trained scout to go on from. `int8` quantises the exported model."""

    start: str | None = None
    int8: bool = True
    holdout: float = 0
    quiet: bool = True
    clip_norm: float = 5
    learning_rate: float = 3e-3


class ScoutRecipe(Recipe[ScoutSettings]):
    name, settings_type = "scout", ScoutSettings

    @property
    def card(self) -> Card:
        if self._start:
            return card_of(self._start)
        return Card(name=self.name, view="scout-1", types=TYPES, min_score=MIN_SCORE)

    @property
    def _start(self) -> Path | None:
        return model_paths([self.settings.start])[0] if self.settings.start else None

    def load(self, entries: Sequence[Entry]) -> int:
        self._library = Library(load_scenes(entries))
        return STEPS

    def network(self, fresh: bool) -> nn.Module:
        network = Scout()
        if fresh and self._start:
            if card_of(self._start).name != self.name:
                raise FileError(self._start, "not a scout model")
            load_weights(network, self._start)
        return network

    def sample(self, rng: Generator) -> Sample:
        return draw_sample(rng, self._library, TUNING_RECIPES if self._start else RECIPES)

    def losses(self, network: Scout, batch: list[Tensor], progress: float) -> dict[str, Tensor]:
        image, bands, labels, trust = batch
        if not self._start:
            return scout_loss(network(image, bands), labels, trust)
        # A few files of one station must replace neither the statistics of the whole network nor what it taught.
        cells = network.eval()(image, bands)
        with torch.no_grad():
            before = self._original.to(image.device)(image, bands)
        return scout_loss(cells, labels, trust) | {"drift": drift_loss(cells, before)}

    @cached_property
    def _original(self) -> nn.Module:
        return self.network(fresh=True).eval()

    def optimizer(self, network: nn.Module) -> torch.optim.Optimizer:
        groups = parameter_groups(list(network.parameters()), self.settings.learning_rate, 0.05)
        return torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)

    def rate(self, progress: float) -> float:
        return min(1, (1 - progress) / COOL_DOWN)

    def typical_inputs(self) -> list[dict[str, np.ndarray]]:
        rng = np.random.default_rng(0)
        samples = (self.sample(rng) for _ in range(QUANTISING_SAMPLES * self.settings.int8))
        return [{"image": sample.image[None], "bands": sample.bands[None]} for sample in samples]

    def deployable(self, network: Scout) -> Deployable:
        inputs = {"image": torch.zeros(1, 1, ROWS, FILE_COLUMNS), "bands": torch.zeros(1, 2, ROWS, 1)}
        shapes = {"image": {3: COLUMN_MULTIPLE * torch.export.Dim("blocks")}, "bands": None}
        return Deployable(DecodedScout(network), inputs, ("boxes", "scores", "labels", "precision"), shapes)
