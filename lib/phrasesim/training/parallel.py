"""A map over shards: in this process, in local threads or processes, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from threadpoolctl import threadpool_limits

from phrasesim.errors import PhrasesimError, require

Job = TypeVar("Job")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Workers:
    """Jobs and results travel by value, so a cluster needs no shared file system."""

    count: int = 1
    scheduler: str | None = None

    def map(
        self, function: Callable[[Job], Result], jobs: Iterable[Job], threads: bool = False
    ) -> Generator[Result, None, None]:
        """Results in the order of the jobs, of which only a few are in memory at a time.

        joblib's map would run ahead of a slow reader without limit. `threads` suits a function
        that spends its time in compiled code, and spares the start of processes.
        """
        if self.count == 1 and not self.scheduler:
            with threadpool_limits(1):
                yield from map(function, jobs)
            return
        with self._cluster() if self.scheduler else self._local(threads) as (executor, width):
            pending: deque[Future[Result]] = deque()
            for job in jobs:
                pending.append(executor.submit(function, job))
                if len(pending) >= 2 * width:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()

    @contextmanager
    def _local(self, threads: bool) -> Iterator[tuple[Executor, int]]:
        spawn = multiprocessing.get_context("spawn")
        processes = partial(ProcessPoolExecutor, mp_context=spawn, initializer=_start_worker)
        pool = ThreadPoolExecutor(self.count) if threads else processes(self.count)
        try:
            yield pool, self.count
        except BrokenProcessPool as error:
            raise PhrasesimError(
                "a worker process died, perhaps for lack of memory; run again to resume"
            ) from error
        finally:
            pool.shutdown(cancel_futures=True)

    @contextmanager
    def _cluster(self) -> Iterator[tuple[Executor, int]]:
        distributed = require("distributed", "cluster")
        try:
            client = distributed.Client(self.scheduler, timeout=15, set_as_default=False)
        except (OSError, ValueError) as error:
            raise PhrasesimError(f"no Dask scheduler answers at {self.scheduler}") from error
        with client:
            yield client.get_executor(pure=False), max(sum(client.nthreads().values()), 1)


def _start_worker() -> None:
    # BLAS reads the variable if it has yet to load; threadpoolctl reaches it if it has loaded.
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    threadpool_limits(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
