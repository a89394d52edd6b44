"""A monotone map from a network's scores to useful edge strengths.

Ranking losses fix only the order of the scores, and leave them all near 0.5. The map stays linear
over the edges' own range, because suppression blurs a map first: a convex curve, such as a fitted
probability, would favour thick edges over fine ones and cost ODS.
"""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

# The strengths at the knots. The background lies below the third: black to the eye, yet with
# the benchmark's lowest thresholds inside it, where they reach the faintest edges.
_STRENGTHS = (0.0, 0.001, 0.02, 0.99, 1.0)


class Calibration(nn.Module):
    """A rising, piecewise linear curve on [0, 1], and a threshold. Both go into checkpoints.

    Attributes:
        scores: The scores at the curve's knots. Until it is fitted, the curve is the identity.
        strengths: What those scores become.
        threshold: The strength, after non-maximum suppression, from which a pixel is an edge.
    """

    scores: Tensor
    strengths: Tensor
    threshold: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("scores", torch.tensor(_STRENGTHS))
        self.register_buffer("strengths", torch.tensor(_STRENGTHS))
        self.register_buffer("threshold", torch.tensor(0.5))

    def forward(self, scores: Tensor) -> Tensor:
        strength = torch.zeros_like(scores)
        for knot in range(len(_STRENGTHS) - 1):
            width = (self.scores[knot + 1] - self.scores[knot]).clamp(min=1e-12)
            rise = self.strengths[knot + 1] - self.strengths[knot]
            strength += (scores - self.scores[knot]).div_(width).clamp_(0, 1).mul_(rise)
        return strength.clamp_(max=1)

    def fit(self, scores: NDArray[np.float32], votes: NDArray[np.integer]) -> None:
        """Spread the middle 90% of the labelled pixels' scores over the range of strengths.

        Args:
            scores: (N,), the scores of training pixels.
            votes: (N,), how many annotators marked each.
        """
        if not votes.any():
            raise ValueError("cannot calibrate: the training images have no labelled edges")
        faint, strong = np.quantile(np.repeat(scores, votes), [0.05, 0.95])
        darkest = np.quantile(scores[scores <= faint], 0.15)
        self.scores.copy_(torch.tensor([0, darkest, faint, strong, 1]))
