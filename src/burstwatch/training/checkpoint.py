"""Reads a run's checkpoint, as data only."""

import pickle
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import torch

from burstwatch.core.errors import FileError
from burstwatch.training.learner import CHECKPOINT_VERSION
from burstwatch.training.plan import Plan

CHECKPOINT = "checkpoint.ckpt"


class Saved(NamedTuple):
    plan: Plan
    step: int
    seconds: float
    fingerprint: int


def read_checkpoint(path: Path) -> Saved:
    try:
        checkpoint = torch.load(path, map_location="cpu", weights_only=True)
        own = checkpoint["burstwatch"]
        if own["version"] > CHECKPOINT_VERSION:
            raise FileError(path, "this checkpoint needs a newer burstwatch")
        return Saved(Plan(**own["plan"]), checkpoint["global_step"], own["seconds"], own["fingerprint"])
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
    if saved.fingerprint != plan.fingerprint():
        raise FileError(path, "the dataset's files or labels have changed since this run; train into another folder")
    return saved
