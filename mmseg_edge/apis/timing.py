"""Timing jobs side by side."""

import statistics
import time
from collections.abc import Callable, Mapping

import torch
from mmengine.device import get_device


def median_seconds(jobs: Mapping[str, Callable[[], object]], repeats: int) -> dict[str, float]:
    """Time the jobs in turn, so that all meet the same machine. The first round only warms up."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(repeats + 1):
        for name, job in jobs.items():
            start = time.perf_counter()
            job()
            if torch.cuda.is_initialized():
                torch.cuda.synchronize()
            elif get_device() == "mps":
                torch.mps.synchronize()
            times[name].append(time.perf_counter() - start)
    return {name: statistics.median(each[1:]) for name, each in times.items()}


def device_name() -> str:
    """What mmengine runs models on here."""
    if get_device() == "cpu":
        return f"a CPU (threads: {torch.get_num_threads()})"
    return torch.cuda.get_device_name() if get_device() == "cuda" else get_device()
