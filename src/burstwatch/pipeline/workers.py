"""Spreads work over the cores."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from importlib import import_module
from types import TracebackType
from typing import Self, TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from burstwatch.core.ahead import chunks, map_ahead
from burstwatch.core.errors import BurstwatchError
from burstwatch.detection.runtime import has_cuda

Item = TypeVar("Item")
Result = TypeVar("Result")
TASKS_AHEAD = 8
REUSED_BYTES = 30 << 20


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class Workers:
    """A pool of processes, or this process alone if `count` is 1. Each uses one thread. Or any other `pool`."""

    def __init__(self, count: int, pool: Executor | None = None, ahead: int | None = None) -> None:
        if count < 1:
            raise BurstwatchError(f"the number of workers must be at least 1, not {count}")
        self.count, self._ahead = count, ahead or TASKS_AHEAD * count
        # Forked workers start at once, and the calling script needs no `__main__` guard.
        # Only Linux forks safely, and CUDA does not survive it.
        context = multiprocessing.get_context("fork" if sys.platform == "linux" and not has_cuda() else "spawn")
        self._pool = pool
        if pool is None and count > 1:
            import_module("astropy.io.fits")  # once, and not in each fork
            self._pool = ProcessPoolExecutor(count, context, _prepare_worker)

    def __enter__(self) -> Self:
        self._limits = threadpool_limits(1, "blas")
        # glibc keeps freed blocks up to the largest that it has seen freed. That spares each file its page faults.
        np.empty(REUSED_BYTES, np.uint8)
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
        for results in map_ahead(self._pool, partial(_apply, function), chunks(items, batch), self._ahead):
            yield from results


def use_one_thread() -> None:
    """More are no faster, and change the last digits of a result."""
    threadpool_limits(1, "blas")


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    use_one_thread()
    gc.freeze()  # a collection would copy every page inherited from the parent
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A parent that is killed cannot stop its workers."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _apply(function: Callable[[Item], Result], items: list[Item]) -> list[Result]:
    return [function(item) for item in items]
