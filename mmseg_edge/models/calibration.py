"""A monotone map from a network's scores to useful edge strengths.

Ranking losses fix only the order of the scores, and leave them all near 0.5.
"""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

_BINS = 4096


class Calibration(nn.Module):
    """A rising, piecewise linear curve on [0, 1], and a threshold. Both go into checkpoints.

    Attributes:
        curve: The strengths at evenly spaced scores; the identity until it is fitted.
        threshold: The strength, after non-maximum suppression, from which a pixel is an edge.
    """

    curve: Tensor
    threshold: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("curve", torch.linspace(0, 1, _BINS + 1))
        self.register_buffer("threshold", torch.tensor(0.5))

    def forward(self, scores: Tensor) -> Tensor:
        bins = _bin_of(scores)
        return torch.lerp(self.curve[bins], self.curve[bins + 1], scores * _BINS - bins).clamp(0, 1)

    def fit(self, samples: Iterable[tuple[Tensor, Tensor]]) -> None:
        """Fit the curve to pairs of scores and certainties of the same shape."""
        edges = torch.zeros(_BINS, dtype=torch.float64)
        for scores, certainty in samples:
            edges += _bin_of(scores).flatten().bincount(certainty.flatten(), _BINS)
        self.curve[1:] = edges.cumsum(0) / edges.sum()


def _bin_of(scores: Tensor) -> Tensor:
    return (scores * _BINS).long().clamp(0, _BINS - 1)
