"""Working through images on all cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def core_count() -> int:
    """Unlike os.cpu_count(), this leaves out the cores that a job scheduler keeps from us."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Backlog(Generic[Item, Outcome]):
    """A few items at a time in threads, whose outcomes come back in order.

    Beside its current item, each worker has this many `waiting`.
    """

    def __init__(self, work: Callable[[Item], Outcome], workers: int, waiting: int = 1) -> None:
        self.work, self.limit = work, (1 + waiting) * workers
        # The kernels release the GIL, so threads scale without copying arrays between processes.
        self.pool = ThreadPoolExecutor(workers)
        self.pending: deque[Future[Outcome]] = deque()

    def add(self, item: Item) -> list[Outcome]:
        """Start on an item. If that makes too many, wait for the oldest and give its outcome."""
        self.pending.append(self.pool.submit(self.work, item))
        return [self.pending.popleft().result()] if len(self.pending) > self.limit else []

    def finish(self) -> Iterator[Outcome]:
        """End the threads, and give the outcomes that are left."""
        self.pool.shutdown()
        return (future.result() for future in self.pending)


def in_threads(
    work: Callable[[Item], Outcome], items: Iterable[Item], workers: int | None, waiting: int = 1
) -> Iterator[Outcome]:
    """`map`, in order, holding only a few items at a time. By default, a thread for each core."""
    if workers is not None and workers < 1:
        raise ValueError(f"workers must be 1 or more, not {workers}")
    backlog = Backlog(work, workers or core_count(), waiting)
    # After an error the pool waits for its threads; exiting under them would abort the process.
    with backlog.pool:
        for item in items:
            yield from backlog.add(item)
        yield from backlog.finish()
