"""Measuring time and memory, and printing them."""

import os
import resource
import subprocess
import sys
from collections.abc import Callable, Mapping
from functools import partial
from subprocess import check_output

import torch

from mmseg_edge.apis.timing import median_seconds

Jobs = Mapping[str, Callable[[], object]]
_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


def report(title: str, jobs: Jobs, repeats: int) -> dict[str, float]:
    """Print each job's median time, and its ratio to the first's."""
    seconds = median_seconds(jobs, repeats)
    first = next(iter(seconds.values()))
    print(title)
    for name, each in seconds.items():
        print(f"  {name:44}{1e3 * each:11,.2f} ms{each / first:9.2f}×", flush=True)
    return seconds


def python(*arguments: object, **variables: str) -> Callable[[], object]:
    """A job that starts Python afresh."""
    line, environment = [sys.executable, *map(str, arguments)], os.environ | variables
    return partial(subprocess.run, line, env=environment, check=True, capture_output=True)


def command(*arguments: object) -> Callable[[], object]:
    """A job that runs `mmseg-edge`."""
    return python("-m", "mmseg_edge.cli", *arguments)


def peak_of(job: partial) -> float:
    """The most megabytes that a `command` holds. A child starts from its parent's peak."""
    small_parent = (
        f"import resource, subprocess; subprocess.run({job.args[0]}, capture_output=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    return int(check_output([sys.executable, "-c", small_parent])) * _RSS_UNIT / 1e6


def peak_megabytes(device: str | torch.device = "cpu") -> float:
    """The most memory that this process has held so far."""
    if torch.device(device).type == "cuda":
        return torch.cuda.max_memory_allocated(device) / 1e6
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _RSS_UNIT / 1e6
