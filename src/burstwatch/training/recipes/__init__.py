"""One recipe for each model that `train` knows."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from torch import nn

from burstwatch.core.errors import BurstwatchError
from burstwatch.training.recipes.base import Recipe
from burstwatch.training.recipes.papers import Detr4sbrsRecipe, ToodRecipe, Yolov5Recipe
from burstwatch.training.recipes.scout import ScoutRecipe
from burstwatch.training.weights import card_of, load_weights

RECIPES: dict[str, type[Recipe]] = {r.name: r for r in (ScoutRecipe, ToodRecipe, Detr4sbrsRecipe, Yolov5Recipe)}


def make_recipe(model: str, settings: Mapping[str, Any]) -> Recipe:
    if model not in RECIPES:
        raise BurstwatchError(f"unknown model {model!r}; choose from {', '.join(RECIPES)}")
    return RECIPES[model](settings)


def load_network(model: Path) -> tuple[Recipe, nn.Module]:
    """The network behind an ONNX file, ready for inference."""
    card = card_of(model)
    settings = card.training.get("settings")
    recipe = make_recipe(card.name, settings if isinstance(settings, dict) else {})
    load_weights(network := recipe.network(fresh=False), model)
    return recipe, network.eval()
