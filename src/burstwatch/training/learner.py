"""One optimisation step, the schedule and the weight average, for any recipe."""

import math
import time
from dataclasses import asdict
from typing import Any

import torch
from lightning.pytorch import LightningModule
from torch import Tensor
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from burstwatch.core.errors import BurstwatchError
from burstwatch.training.plan import Plan
from burstwatch.training.recipes.base import Recipe

CHECKPOINT_VERSION = 1
# The warm-up ends at whichever of these comes first.
WARM_UP_STEPS, WARM_UP_SHARE = 150, 0.1
AVERAGE_EVERY = 8
AVERAGE_DECAY = 0.98


class Learner(LightningModule):
    """`steps` is None for a run that only time ends."""

    def __init__(self, recipe: Recipe, plan: Plan, steps: int | None, fresh: bool) -> None:
        super().__init__()
        self.recipe, self.plan, self.steps = recipe, plan, steps
        self._origin = {"version": CHECKPOINT_VERSION, "plan": asdict(plan), "fingerprint": plan.fingerprint()}
        self.network = recipe.network(fresh).to(memory_format=torch.channels_last)
        self.average = AveragedModel(self.network, multi_avg_fn=get_ema_multi_avg_fn(AVERAGE_DECAY), use_buffers=True)
        self.average.requires_grad_(False)
        self.seconds = 0.0
        self.recent: dict[str, float] = {}
        self._last_tick = 0.0

    @property
    def progress(self) -> float:
        return self.share_done(self.global_step, self.seconds)

    def share_done(self, step: int, seconds: float) -> float:
        """From 0 to 1, by whichever budget runs out first."""
        return min(max(step / (self.steps or math.inf), seconds / 60 / (self.plan.minutes or math.inf)), 1.0)

    def configure_optimizers(self) -> torch.optim.Optimizer:
        optimizer = self.recipe.optimizer(self.network)
        for group in optimizer.param_groups:
            group["peak_lr"] = group["lr"]
        return optimizer

    def on_train_start(self) -> None:
        self._last_tick = time.monotonic()

    def training_step(self, batch: Any, _: int) -> Tensor:
        # Some losses sample; seeding each step keeps a resumed run the same as an unbroken one.
        torch.manual_seed(hash((self.plan.seed, self.global_step, self.global_rank)))
        warmed = max((self.global_step + 1) / WARM_UP_STEPS, self.progress / WARM_UP_SHARE)
        factor = min(warmed, 1) * self.recipe.rate(self.progress)
        for group in self.trainer.optimizers[0].param_groups:
            group["lr"] = group["peak_lr"] * factor
        losses = self.recipe.losses(self.network, batch, self.progress)
        for name, loss in losses.items():
            self.recent[name] = 0.99 * self.recent.get(name, loss.item()) + 0.01 * loss.item()
        return torch.stack(list(losses.values())).sum()

    def on_before_optimizer_step(self, optimizer: torch.optim.Optimizer) -> None:
        """Stops before a bad gradient can spoil the weights, and with them the checkpoint."""
        norm = torch.nn.utils.clip_grad_norm_(self.network.parameters(), self.recipe.settings.clip_norm, foreach=True)
        if not norm.isfinite():
            raise BurstwatchError(f"the gradient is not finite at step {self.global_step}; lower the learning_rate")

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
        checkpoint["burstwatch"] = self._origin | {"seconds": self.seconds}

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        self.seconds = checkpoint["burstwatch"]["seconds"]
