"""The training loop that every model uses: seeded, resumable and bounded in steps or time."""

import logging
import pickle
import warnings
from collections.abc import Callable, Iterator
from dataclasses import asdict
from datetime import timedelta
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from lightning.pytorch import Trainer
from lightning.pytorch.callbacks import LambdaCallback, ModelCheckpoint
from threadpoolctl import threadpool_limits
from torch.utils.data import DataLoader, IterableDataset, default_collate, get_worker_info

from burstwatch.core.errors import BurstwatchError, FileError
from burstwatch.training.export import export_onnx
from burstwatch.training.learner import CHECKPOINT_VERSION, Learner, Plan
from burstwatch.training.recipe import RECIPES, Recipe

CHECKPOINT_EVERY = timedelta(minutes=1)


class Status(NamedTuple):
    step: int
    progress: float
    losses: dict[str, float]


class Batches(IterableDataset):
    """Endless batches. Each depends on the seed and its step alone, so workers and restarts change nothing."""

    def __init__(self, recipe: Recipe, seed: int, first_step: int) -> None:
        self._recipe, self._seed, self._first_step = recipe, seed, first_step

    def __iter__(self) -> Iterator[Any]:
        worker = get_worker_info()
        threadpool_limits(1, "blas")
        for step in count(self._first_step + worker.id, worker.num_workers) if worker else count(self._first_step):
            rng = np.random.default_rng([self._seed, step])
            yield default_collate([self._recipe.sample(rng) for _ in range(self._recipe.batch_size)])


def train(
    plan: Plan, folder: Path, device: str = "auto", workers: int = 1, report: Callable[[Status], None] = lambda _: None
) -> Path:
    """Trains, or carries on from the checkpoint in `folder`, and returns the path of the ONNX model there."""
    if plan.model not in RECIPES:
        raise BurstwatchError(f"unknown model {plan.model!r}; choose from {', '.join(RECIPES)}")
    if device == "cuda" and not torch.cuda.is_available():
        raise BurstwatchError("no CUDA device is available")
    checkpoint = folder / "checkpoint.ckpt"
    first_step, finished = _saved_state(checkpoint, plan) if checkpoint.exists() else (0, False)
    recipe = RECIPES[plan.model]([Path(dataset) for dataset in plan.datasets])
    torch.manual_seed(plan.seed)
    learner = Learner(recipe, plan)

    logging.getLogger("lightning.pytorch").setLevel(logging.WARNING)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="lightning|torch.utils.data")  # advice that does not apply here
        trainer = Trainer(
            accelerator=device,
            devices=1,
            precision="bf16-mixed" if _has_fast_bfloat16(device) else "32-true",
            max_steps=first_step if finished else plan.steps,
            logger=False,
            enable_progress_bar=False,
            enable_model_summary=False,
            callbacks=[
                ModelCheckpoint(
                    folder, checkpoint.stem, train_time_interval=CHECKPOINT_EVERY, enable_version_counter=False
                ),
                LambdaCallback(
                    on_train_batch_end=lambda *_: report(Status(learner.global_step, learner.progress, learner.recent))
                ),
            ],
        )
        if trainer.strategy.root_device.type == "cpu":
            torch.set_num_threads(max(1, torch.get_num_threads() - workers))
        batches = DataLoader(Batches(recipe, plan.seed, first_step), batch_size=None, num_workers=workers)
        trainer.fit(learner, batches, ckpt_path=checkpoint if checkpoint.exists() else None, weights_only=True)
        trainer.save_checkpoint(checkpoint)

    record = {"steps": learner.global_step, "batch_size": recipe.batch_size, "seed": plan.seed}
    card = recipe.card.model_copy(update={"training": record | {"minutes": round(learner.seconds / 60, 1)}})
    export_onnx(recipe, learner.trained_network(), card, model := folder / f"{plan.model}.onnx")
    return model


def _saved_state(path: Path, plan: Plan) -> tuple[int, bool]:
    """The step that a checkpoint has reached, and whether it has spent the budget. Only the budget may change."""
    try:
        checkpoint = torch.load(path, map_location="cpu", weights_only=True)
        saved, step = checkpoint["burstwatch"], checkpoint["global_step"]
    except (OSError, RuntimeError, KeyError, EOFError, pickle.UnpicklingError) as error:
        raise FileError(path, "not a burstwatch checkpoint") from error
    if saved["version"] > CHECKPOINT_VERSION:
        raise FileError(path, "this checkpoint needs a newer burstwatch")
    for key in "model", "datasets", "seed":
        if saved["plan"][key] != asdict(plan)[key]:
            raise FileError(path, f"belongs to a run with {key} {saved['plan'][key]}; train into another folder")
    return step, step >= plan.steps or saved["seconds"] >= 60 * (plan.minutes or np.inf)


def _has_fast_bfloat16(device: str) -> bool:
    if device != "cpu" and torch.cuda.is_available():
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported()
