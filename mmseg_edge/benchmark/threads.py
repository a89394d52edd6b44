"""Working through images on all cores."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from numba import config

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def core_count() -> int:
    """Unlike os.cpu_count(), this leaves out the cores that a job scheduler keeps from us."""
    return config.NUMBA_DEFAULT_NUM_THREADS  # type: ignore[attr-defined]


def in_threads(
    work: Callable[[Item], Outcome], items: Iterable[Item], workers: int | None
) -> Iterator[Outcome]:
    """`map`, in order, holding only a few items at a time. By default, a thread for each core."""
    if workers is not None and workers < 1:
        raise ValueError(f"workers must be 1 or more, not {workers}")
    workers = workers or core_count()
    # The kernels release the GIL, so threads scale without copying arrays between processes.
    # After an error the pool waits for its threads; exiting under them would abort the process.
    with ThreadPoolExecutor(workers) as pool:
        pending: deque[Future[Outcome]] = deque()
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)
