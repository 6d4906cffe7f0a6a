"""The training loop that every model uses: seeded, resumable and bounded in steps or time."""

import logging
import signal
import warnings
from collections.abc import Callable, Iterator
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

from burstwatch.core.errors import BurstwatchError
from burstwatch.datasets.labels import Entry
from burstwatch.detection.loading import load_detector
from burstwatch.evaluation.frames import find_frames
from burstwatch.evaluation.tuning import tune_threshold
from burstwatch.training.checkpoint import CHECKPOINT, resumable
from burstwatch.training.export import to_onnx, write_model
from burstwatch.training.learner import Learner
from burstwatch.training.plan import Hardware, Plan
from burstwatch.training.quantize import quantize
from burstwatch.training.recipes import make_recipe
from burstwatch.training.recipes.base import Recipe
from burstwatch.training.weights import save_weights

CHECKPOINT_EVERY = timedelta(minutes=2)
# Boxes in FITS labels are as thin as the bursts, so they are matched loosely, as by Tassan-Din et al.
FITS_IOU = 0.2


class Status(NamedTuple):
    step: int
    progress: float
    losses: dict[str, float]


Report = Callable[[Status], None]


class Batches(IterableDataset):
    """Endless batches. Each depends on the seed, step and device alone, so workers and restarts change nothing."""

    def __init__(self, recipe: Recipe, seed: int, first_step: int, rank: int = 0) -> None:
        self._recipe, self._seed, self._first_step, self._rank = recipe, seed, first_step, rank

    def __iter__(self) -> Iterator[Any]:
        worker = get_worker_info()
        threadpool_limits(1, "blas")
        for step in count(self._first_step + worker.id, worker.num_workers) if worker else count(self._first_step):
            rng = np.random.default_rng([self._seed, step, self._rank])
            yield default_collate([self._recipe.sample(rng) for _ in range(self._recipe.settings.batch_size)])


def train(plan: Plan, folder: Path, hardware: Hardware, report: Report = lambda _: None) -> Path | None:
    """Trains, or carries on from the checkpoint in `folder`, and returns the path of the ONNX model there.

    With several devices, Lightning starts this program again for each further one; there the result is None.
    """
    recipe, checkpoint = make_recipe(plan.model, plan.settings), folder / CHECKPOINT
    saved = resumable(checkpoint, plan)
    entries, held_out = plan.entries(recipe.settings)
    full_length = -(-recipe.load(entries) // hardware.devices)
    torch.manual_seed(plan.seed)
    learner = Learner(recipe, plan, plan.steps or (None if plan.minutes else full_length), fresh=saved is None)
    first_step = saved.step if saved else 0
    finished = saved is not None and learner.share_done(saved.step, saved.seconds) >= 1

    threads = torch.get_num_threads()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="lightning|torch.utils.data")  # advice that does not apply here
        trainer = _trainer(learner, checkpoint, hardware, first_step if finished else -1, report)
        batches = Batches(recipe, plan.seed, first_step, trainer.global_rank)
        try:
            torch.set_num_threads(max(1, threads // hardware.devices - hardware.workers))
            loader = DataLoader(batches, batch_size=None, num_workers=hardware.workers)
            trainer.fit(learner, loader, ckpt_path=checkpoint if saved else None, weights_only=True)
        except SystemExit:  # what Lightning makes of Ctrl-C and SIGTERM
            if hardware.devices == 1 and trainer.global_step > first_step:
                trainer.save_checkpoint(checkpoint)
            signal.signal(signal.SIGINT, signal.default_int_handler)  # Lightning leaves it ignored
            raise KeyboardInterrupt from None
        finally:
            torch.set_num_threads(threads)
        trainer.save_checkpoint(checkpoint)
    return _export(learner, entries, held_out, folder / f"{plan.model}.onnx") if trainer.is_global_zero else None


def _trainer(learner: Learner, checkpoint: Path, hardware: Hardware, max_steps: int, report: Report) -> Trainer:
    on_gpu = hardware.device == "cuda" or (hardware.device == "auto" and torch.cuda.is_available())
    if on_gpu and torch.cuda.device_count() < hardware.devices:
        raise BurstwatchError(f"{hardware.devices} CUDA devices are needed, but there are {torch.cuda.device_count()}")
    fast_bfloat16 = torch.cuda.is_bf16_supported(False) if on_gpu else torch.cpu._is_avx512_bf16_supported()

    def after_step(trainer: Trainer, *_: Any) -> None:
        if trainer.is_global_zero:
            report(Status(learner.global_step, learner.progress, learner.recent))

    for name in "lightning.pytorch", "lightning.fabric":
        logging.getLogger(name).setLevel(logging.WARNING)
    saving = ModelCheckpoint(
        checkpoint.parent, checkpoint.stem, train_time_interval=CHECKPOINT_EVERY, enable_version_counter=False
    )
    return Trainer(
        accelerator="cuda" if on_gpu else "cpu",
        devices=hardware.devices,
        strategy="ddp_find_unused_parameters_true" if hardware.devices > 1 else "auto",
        precision="bf16-mixed" if fast_bfloat16 else "32-true",
        max_epochs=-1,
        max_steps=max_steps,
        logger=False,
        enable_progress_bar=False,
        enable_model_summary=False,
        callbacks=[saving, LambdaCallback(on_train_batch_end=after_step)],
    )


def _export(learner: Learner, entries: list[Entry], held_out: list[Entry], path: Path) -> Path:
    """Writes the model, with the threshold that is best on the held-out days if there are any."""
    recipe, graph = learner.recipe, to_onnx(learner.recipe, learner.trained_network())
    if examples := recipe.typical_inputs():
        graph = quantize(graph, examples)
    card = recipe.card
    card.trained_days = tuple(sorted({*card.trained_days, *(entry.day for entry in entries)}))
    card.training = {"steps": learner.global_step, "minutes": round(learner.seconds / 60, 1), "seed": learner.plan.seed}
    card.training["settings"] = {  # a model file is passed on, so it names other models without their folders
        name: Path(value).name if value and name in ("start", "teacher") else value
        for name, value in recipe.settings.model_dump(mode="json").items()
    }
    save_weights(learner.trained_network(), path)
    write_model(graph, card, path)
    if any(entry.bursts for entry in held_out):
        min_score, f1 = tune_threshold(
            find_frames(load_detector((path,)), held_out), 0.5 if held_out[0].size else FITS_IOU
        )
        card.min_score, card.training["holdout_f1"] = round(min_score, 4), round(f1, 3)
        write_model(graph, card, path)
    return path
