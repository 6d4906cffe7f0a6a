"""One optimisation step, the schedule and the weight average, for any recipe."""

import time
from dataclasses import asdict, dataclass
from typing import Any

import torch
from lightning.pytorch import LightningModule
from torch import Tensor
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from burstwatch.training.recipe import Recipe

CHECKPOINT_VERSION = 1
WARM_UP_STEPS = 150
# The learning rate holds, then falls in a line to nothing over this last share of the run.
COOL_DOWN = 0.6
AVERAGE_EVERY = 8
AVERAGE_DECAY = 0.98


@dataclass(frozen=True)
class Plan:
    """What defines a run. It ends after `steps`, or sooner if `minutes` of training are spent."""

    model: str
    datasets: tuple[str, ...]
    steps: int
    minutes: float | None = None
    seed: int = 0


class Learner(LightningModule):
    def __init__(self, recipe: Recipe, plan: Plan) -> None:
        super().__init__()
        self.recipe, self.plan = recipe, plan
        self.network = recipe.network().to(memory_format=torch.channels_last)
        self.average = AveragedModel(self.network, multi_avg_fn=get_ema_multi_avg_fn(AVERAGE_DECAY), use_buffers=True)
        self.average.requires_grad_(False)
        self.seconds = 0.0
        self.recent: dict[str, float] = {}
        self._last_tick = 0.0

    @property
    def progress(self) -> float:
        """From 0 to 1, by whichever budget runs out first."""
        by_time = self.seconds / (60 * self.plan.minutes) if self.plan.minutes else 0
        return min(max(self.global_step / self.plan.steps, by_time), 1.0)

    def configure_optimizers(self) -> torch.optim.Optimizer:
        optimizer = self.recipe.optimizer(self.network)
        for group in optimizer.param_groups:
            group["peak_lr"] = group["lr"]
        return optimizer

    def on_train_start(self) -> None:
        self._last_tick = time.monotonic()

    def training_step(self, batch: Any, _: int) -> Tensor:
        warm_up = min(WARM_UP_STEPS, self.plan.steps / 10)
        factor = min((self.global_step + 1) / warm_up, 1, (1 - self.progress) / COOL_DOWN)
        for group in self.trainer.optimizers[0].param_groups:
            group["lr"] = group["peak_lr"] * factor
        losses = self.recipe.losses(self.network, batch)
        for name, loss in losses.items():
            self.recent[name] = 0.99 * self.recent.get(name, loss.item()) + 0.01 * loss.item()
        return torch.stack(list(losses.values())).sum()

    def on_before_optimizer_step(self, optimizer: torch.optim.Optimizer) -> None:
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 5.0, foreach=True)

    def on_train_batch_end(self, *_: Any) -> None:
        now = time.monotonic()
        self.seconds, self._last_tick = self.trainer.strategy.broadcast(self.seconds + now - self._last_tick), now
        if self.global_step % AVERAGE_EVERY == 0:
            self.average.update_parameters(self.network)
        self.trainer.should_stop |= self.progress >= 1

    def trained_network(self) -> torch.nn.Module:
        """The average of recent weights, if the run was long enough for it to forget the first ones."""
        return self.average.module if int(self.average.n_averaged) > 10 / (1 - AVERAGE_DECAY) else self.network

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        checkpoint["burstwatch"] = {"version": CHECKPOINT_VERSION, "plan": asdict(self.plan), "seconds": self.seconds}

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        self.seconds = checkpoint["burstwatch"]["seconds"]
