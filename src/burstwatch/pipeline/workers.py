"""Spreads work over the cores."""

import multiprocessing
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import islice
from types import TracebackType
from typing import Self, TypeVar

from threadpoolctl import threadpool_limits

from burstwatch.core.errors import BurstwatchError
from burstwatch.detection.runtime import has_cuda

Item = TypeVar("Item")
Result = TypeVar("Result")
TASKS_AHEAD = 8


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class Workers:
    """A pool of processes, or this process alone if `count` is 1. Each uses one thread."""

    def __init__(self, count: int) -> None:
        if count < 1:
            raise BurstwatchError(f"the number of workers must be at least 1, not {count}")
        self.count = count
        # Forked workers start at once, and the calling script needs no `__main__` guard.
        # Only Linux forks safely, and CUDA does not survive it.
        context = multiprocessing.get_context("fork" if sys.platform == "linux" and not has_cuda() else "spawn")
        self._pool = ProcessPoolExecutor(count, context, _prepare_worker) if count > 1 else None

    def __enter__(self) -> Self:
        self._limits = threadpool_limits(1, "blas")
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._limits.restore_original_limits()
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
        if isinstance(error, BrokenProcessPool):
            raise BurstwatchError("a worker was killed, perhaps for lack of memory; try fewer workers") from error

    def map(self, function: Callable[[Item], Result], items: Iterable[Item], batch: int = 1) -> Iterator[Result]:
        """Results in order. Only a few batches are under way at a time, so memory does not grow with the items."""
        if self._pool is None:
            yield from map(function, items)
            return
        remaining = iter(items)
        pending: deque[Future[list[Result]]] = deque()
        while chunk := list(islice(remaining, batch)):
            pending.append(self._pool.submit(_apply, function, chunk))
            if len(pending) > TASKS_AHEAD * self.count:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    threadpool_limits(1, "blas")


def _apply(function: Callable[[Item], Result], items: list[Item]) -> list[Result]:
    return [function(item) for item in items]
