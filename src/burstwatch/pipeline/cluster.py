"""Workers on a Dask cluster."""

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager

from burstwatch.core.errors import BurstwatchError, extra
from burstwatch.pipeline.workers import Workers, use_one_thread

CONNECT_TIMEOUT_S = 20
# Enough for a large cluster, whose workers may join long after the scan has begun.
TASKS_AHEAD = 1024


@contextmanager
def cluster_workers(address: str) -> Iterator[Workers]:
    """The scheduler gives a lost worker's tasks to the others. Workers must see the files under the same paths."""
    with extra("cluster"):
        from distributed import Client, KilledWorker

    logging.getLogger("distributed").setLevel(logging.ERROR)
    try:
        client = Client(address, timeout=CONNECT_TIMEOUT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BurstwatchError(f"no Dask scheduler answers at {address}: {error}") from error
    with client:
        client.register_worker_callbacks(use_one_thread)
        workers = Workers(max(sum(client.nthreads().values()), 1), client.get_executor(pure=False), TASKS_AHEAD)
        try:
            yield workers
        except (KilledWorker, CancelledError) as error:
            raise BurstwatchError(f"the cluster lost the work ({error}); run the scan again to go on") from error
