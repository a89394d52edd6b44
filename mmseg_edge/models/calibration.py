"""What a model learns about its own scores and images, beside its weights.

Ranking losses fix only the order of the scores, and leave them all near 0.5. The curve that
spreads them is straight over the range of all edges, faint ones too, because suppression blurs a
map first: a convex curve, such as a fitted probability, would favour thick edges over fine ones.
"""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ..prediction.detail import Affine, OuterLevels

# The median score becomes the first: black to the eye, yet within the benchmark's thresholds.
_BACKGROUND, _BRIGHTEST = 0.02, 0.99
_KNOTS = 5
# Checkpoints of version 0.1.0 lack these, and zeros predict as that version did.
_LATER_BUFFERS = ("offset", "learned_size")


class Calibration(nn.Module):
    """A rising, piecewise linear curve on [0, 1], a threshold and a size. All go into checkpoints.

    Attributes:
        scores: The scores at the curve's knots. Until it is fitted, the curve is the identity.
        strengths: What those scores become.
        offset: How much background the curve takes off the edges, as a strength.
        threshold: The strength, after non-maximum suppression, from which a pixel is an edge.
        learned_size: The height and width of the largest training image, or zeros if unknown.
        outer: With levels of detail, the median score, highest score and threshold of the coarse
            and of the fine map. All the above are the middle map's.
    """

    scores: Tensor
    strengths: Tensor
    offset: Tensor
    threshold: Tensor
    learned_size: Tensor
    outer: Tensor | None

    def __init__(self, with_detail: bool = False) -> None:
        super().__init__()
        self.register_buffer("scores", torch.linspace(0, 1, _KNOTS))
        self.register_buffer("strengths", torch.linspace(0, 1, _KNOTS))
        self.register_buffer("offset", torch.tensor(0.0))
        self.register_buffer("threshold", torch.tensor(0.5))
        self.register_buffer("learned_size", torch.zeros(2))
        self.register_buffer("outer", self._summary().repeat(2, 1) if with_detail else None)

    def forward(self, scores: Tensor) -> Tensor:
        strength = torch.zeros_like(scores)
        for knot in range(_KNOTS - 1):
            width = (self.scores[knot + 1] - self.scores[knot]).clamp(min=1e-12)
            rise = self.strengths[knot + 1] - self.strengths[knot]
            strength += (scores - self.scores[knot]).div_(width).clamp_(0, 1).mul_(rise)
        return strength.clamp_(max=1)

    def fit(self, scores: NDArray[np.float32]) -> None:
        """Stretch training pixels' scores, from their median to their highest, over the range."""
        # No piece may be so steep that it magnifies rounding errors, as at a saturated sigmoid.
        median = float(np.clip(np.median(scores), 1e-6, 0.98))
        highest = float(np.clip(scores.max(), median + 1e-4, _BRIGHTEST))
        # A background that is darker already, as a cross-entropy leaves it, stays so.
        dark = min(_BACKGROUND, median)
        self.scores.copy_(torch.tensor([0, median / 2, median, highest, 1]))
        self.strengths.copy_(torch.tensor([0, dark / 2, dark, _BRIGHTEST, 1]))
        self.offset.fill_(max(median * (_BRIGHTEST - dark) / (highest - median) - dark, 0))

    def join(self, coarse: "Calibration", fine: "Calibration") -> None:
        """Take in the calibrations of the outer levels of detail."""
        self.outer = torch.stack([coarse._summary(), fine._summary()])

    def outer_levels(self) -> tuple[OuterLevels, list[float]]:
        """What `blend` needs, and the thresholds of its coarse and its fine map."""
        (median, highest, threshold), dark = self._summary().tolist(), float(self.strengths[2])
        levels: list[list[Affine]] = []
        thresholds = []
        for black, white, own in () if self.outer is None else self.outer.tolist():
            if not levels and own > threshold:
                # The coarse map should look sparser too: raise its black until the thresholds meet.
                own_span, span = (max(_BRIGHTEST - each, 0.1) for each in (own, threshold))
                black = white - (white - black) * own_span / span
                own = threshold
            gain = (highest - median) / (white - black)
            bound = max(own - dark, 1e-3) / max(threshold - dark, 1e-3)
            levels.append([(gain, median - gain * black), (bound, median - bound * median)])
            thresholds.append(own)
        return levels, thresholds

    def _summary(self) -> Tensor:
        return torch.stack([self.scores[2], self.scores[3], self.threshold])

    def complete(self, weights: dict[str, Tensor], prefix: str) -> None:
        """Add what an earlier version's `weights` lack."""
        for name in _LATER_BUFFERS if prefix + "scores" in weights else ():
            weights.setdefault(prefix + name, torch.zeros_like(self.get_buffer(name)))


def calibrated_alone(scores: Tensor) -> Tensor:
    """A training batch's strengths. The detector's own calibration lags thousands of steps."""
    calibration = Calibration()
    calibration.fit(scores.cpu().numpy())
    return calibration.to(scores.device)(scores)
