"""Independent tasks on any executor. Results come back in order, so workers never change them."""

import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager, suppress
from typing import TypeVar

import loky
import psutil

from firproof.parameters import check_whole

Outcome = TypeVar("Outcome")

IN_FLIGHT = 256
MAX_JOBS = IN_FLIGHT
_THAW_SECONDS = 2.0

# The workers already fill the cores, and threads beneath them would only contend.
_ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)


def in_order(
    tasks: Iterable[Callable[[], Outcome]], executor: Executor | None = None
) -> Iterator[Outcome]:
    """The result of each task; without an executor they run here, one by one.

    Tasks are taken lazily and at most IN_FLIGHT are unread at a time, so memory does not grow with
    their number. If one raises or the reader stops, those not yet started are dropped.
    """
    if executor is None:
        yield from (task() for task in tasks)
        return

    unread: deque[Future[Outcome]] = deque()
    try:
        for task in tasks:
            unread.append(executor.submit(task))
            if len(unread) == IN_FLIGHT:
                yield unread.popleft().result()
        while unread:
            yield unread.popleft().result()
    finally:
        # loky 3.7 trips over a cancelled future when it kills its workers, which drops them anyway.
        if not isinstance(executor, loky.ProcessPoolExecutor):
            for future in unread:
                future.cancel()


@contextmanager
def process_pool(jobs: int | None = None) -> Iterator[Executor | None]:
    """`jobs` worker processes, one a core by default; None stands for a single job.

    Leaving the block, by Ctrl-C too, kills the workers and whatever they started. The pool is
    loky's because it neither forks the caller's threads nor runs the caller's script again.
    """
    if jobs is None:
        jobs = min(loky.cpu_count(), MAX_JOBS)
    check_whole("jobs", jobs, 1, MAX_JOBS)
    if jobs == 1:
        yield None
        return

    pool = loky.ProcessPoolExecutor(
        jobs, env=_ONE_THREAD, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN)
    )
    try:
        yield pool
    finally:
        _kill(pool)


def _kill(pool: loky.ProcessPoolExecutor) -> None:
    """loky kills a worker's children first, and the worker could start another. So freeze it."""
    workers = list(pool._processes)

    def on_each(action: Callable[[psutil.Process], None]) -> None:
        for pid in workers:
            with suppress(psutil.NoSuchProcess):
                action(psutil.Process(pid))

    on_each(psutil.Process.suspend)
    # A worker frozen half way through sending a result would block the shutdown for ever.
    thaw = threading.Timer(_THAW_SECONDS, on_each, [psutil.Process.resume])
    thaw.start()
    try:
        pool.shutdown(kill_workers=True)
    finally:
        thaw.cancel()
