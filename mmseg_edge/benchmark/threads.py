"""Working through images on all cores."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, TypeVar

from numba import config

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def core_count() -> int:
    """Unlike os.cpu_count(), this leaves out the cores that a job scheduler keeps from us."""
    return config.NUMBA_DEFAULT_NUM_THREADS  # type: ignore[attr-defined]


class Backlog(Generic[Item, Outcome]):
    """A few items at a time in threads, whose outcomes come back in order."""

    def __init__(self, work: Callable[[Item], Outcome], workers: int) -> None:
        self.work, self.limit = work, 2 * workers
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
    work: Callable[[Item], Outcome], items: Iterable[Item], workers: int | None
) -> Iterator[Outcome]:
    """`map`, in order, holding only a few items at a time. By default, a thread for each core."""
    if workers is not None and workers < 1:
        raise ValueError(f"workers must be 1 or more, not {workers}")
    backlog = Backlog(work, workers or core_count())
    # After an error the pool waits for its threads; exiting under them would abort the process.
    with backlog.pool:
        for item in items:
            yield from backlog.add(item)
        yield from backlog.finish()
