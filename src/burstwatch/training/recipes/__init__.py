"""One recipe for each model that `train` knows."""

from collections.abc import Mapping
from typing import Any

from burstwatch.core.errors import BurstwatchError
from burstwatch.training.recipes.base import Recipe
from burstwatch.training.recipes.papers import Detr4sbrsRecipe, ToodRecipe, Yolov5Recipe
from burstwatch.training.recipes.scout import ScoutRecipe

RECIPES: dict[str, type[Recipe]] = {r.name: r for r in (ScoutRecipe, ToodRecipe, Detr4sbrsRecipe, Yolov5Recipe)}


def make_recipe(model: str, settings: Mapping[str, Any]) -> Recipe:
    if model not in RECIPES:
        raise BurstwatchError(f"unknown model {model!r}; choose from {', '.join(RECIPES)}")
    return RECIPES[model](settings)
