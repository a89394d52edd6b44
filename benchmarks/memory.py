"""Measuring memory."""

import resource
import sys

import torch


def peak_megabytes(device: torch.device) -> float:
    """The most memory that this process has held on the device so far."""
    if device.type == "cuda":
        return torch.cuda.max_memory_allocated(device) / 1e6
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6
