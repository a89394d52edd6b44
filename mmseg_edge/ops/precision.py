"""Number types."""

import torch
from torch import Tensor


def at_least_float(values: Tensor) -> Tensor:
    """`.float()`, but doubles stay doubles."""
    return values if values.dtype == torch.float64 else values.float()
