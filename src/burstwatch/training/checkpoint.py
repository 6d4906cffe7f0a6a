"""Reads a run's checkpoint, as data only."""

import pickle
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import nn

from burstwatch.core.errors import FileError
from burstwatch.training.learner import CHECKPOINT_VERSION, Learner
from burstwatch.training.plan import Plan
from burstwatch.training.recipes import make_recipe
from burstwatch.training.recipes.base import Recipe

CHECKPOINT = "checkpoint.ckpt"


class Saved(NamedTuple):
    plan: Plan
    settings: dict[str, Any]
    step: int
    seconds: float
    state: dict[str, torch.Tensor]


def read_checkpoint(path: Path) -> Saved:
    try:
        checkpoint = torch.load(path, map_location="cpu", weights_only=True)
        own = checkpoint["burstwatch"]
        if own["version"] > CHECKPOINT_VERSION:
            raise FileError(path, "this checkpoint needs a newer burstwatch")
        return Saved(
            Plan(**own["plan"]), own["settings"], checkpoint["global_step"], own["seconds"], checkpoint["state_dict"]
        )
    except FileNotFoundError as error:
        raise FileError(path, "no such file; give the folder of a training run") from error
    except (OSError, RuntimeError, LookupError, TypeError, EOFError, pickle.UnpicklingError) as error:
        raise FileError(path, "not a burstwatch checkpoint") from error


def resumable(path: Path, plan: Plan) -> Saved | None:
    """The run to carry on from, if there is one. Only its budget may differ from the plan's."""
    if not path.exists():
        return None
    saved = read_checkpoint(path)
    for key, value in vars(replace(saved.plan, steps=plan.steps, minutes=plan.minutes)).items():
        if value != getattr(plan, key):
            raise FileError(path, f"belongs to a run with {key} {value}; train into another folder")
    return saved


def load_network(folder: Path) -> tuple[Recipe, nn.Module]:
    """The trained network of a run, ready for inference."""
    saved = read_checkpoint(folder / CHECKPOINT)
    learner = Learner(make_recipe(saved.plan.model, saved.settings), saved.plan, steps=None, fresh=False)
    learner.load_state_dict(saved.state)
    return learner.recipe, learner.trained_network().eval()
