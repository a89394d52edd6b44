"""RankED's ranking and sorting losses, exact, in the time of one sort.

Shapes: B images, each H rows by W columns. N pixels count, and P of them are positives.
"""

import math

import torch
from torch import Tensor

from .checks import check_scores_and_certainty, check_shapes
from .ramp import Ramps, ramp_axis

_TINY = 1e-10


def rank_sort_loss(
    scores: Tensor,
    certainty: Tensor,
    delta: float = 0.1,
    sort_weight: float = 2.0,
    *,
    sort_delta: float | None = None,
    interpolated: bool = False,
    weight_by_uncertainty: bool = False,
    ignore: Tensor | None = None,
) -> Tensor:
    """Rank edge pixels above background, and surer edges above doubtful ones.

    All pixels of the batch share one ranking. The gradient is RankED's error-driven update, not
    the derivative of the value.

    Args:
        scores: (B, 1, H, W) edge probabilities, of any floating type.
        certainty: (B, 1, H, W) annotator agreement in [0, 1]; 0 is background.
        delta: Half-width, in the scores' units, of the ramp that softens each comparison.
        sort_weight: Weight of the sorting error beside the ranking error.
        sort_delta: The sorting error's own half-width; `delta` by default.
        interpolated: Rank by interpolated average precision, as RankED does on NYUD.
        weight_by_uncertainty: Multiply each positive's errors by 1 - certainty.
        ignore: (B, 1, H, W) mask of the pixels to leave out, whatever their certainty.

    Returns:
        Rank + sort_weight * Sort, a scalar of at least single precision. A perfect order costs
        nothing:

        >>> scores = torch.tensor([[[[0.9, 0.6, 0.1]]]])
        >>> rank_sort_loss(scores, torch.tensor([[[[1.0, 0.5, 0.0]]]]))
        tensor(0.)
    """
    sort_delta = delta if sort_delta is None else sort_delta
    check_rank_sort_settings(delta, sort_delta, sort_weight)
    check_shapes(scores, certainty=certainty, ignore=ignore)

    # Widened before anything else, so a scaled gradient is rounded to half precision only once.
    scores = scores.flatten().to(torch.promote_types(scores.dtype, torch.float32))
    # The prefix sums need float64, which Apple GPUs lack.
    device = torch.device("cpu") if scores.is_mps else scores.device
    values, certainty = scores.detach().to(device), certainty.detach().flatten().to(device)
    ignored = certainty.new_zeros(0)
    if ignore is not None:
        ignored = ignore.flatten().bool().to(device)
        certainty = certainty.masked_fill(ignored, 0)
    # With these two known, only `unique` below must wait for a GPU to learn a size.
    counts = ignored.count_nonzero(), (certainty > 0).count_nonzero()
    ignored_count, positive_count = check_scores_and_certainty(values, certainty, None, *counts)
    if positive_count == 0:
        return (scores * 0).sum()

    # Ignored pixels sort last, and are cut off.
    values = (values.masked_fill(ignored, math.inf) if ignored_count else values).double()
    ascending, order = (each[: len(values) - ignored_count] for each in _sort(values))
    certainty = certainty.index_select(0, order)
    is_positive = certainty > 0
    positives = _places(is_positive, positive_count)
    certainty = certainty[positives].double()
    weight = 1 - certainty if weight_by_uncertainty else 1.0
    axis = ramp_axis(ascending, delta)
    error, gradient = _rank(axis, is_positive, positives, interpolated, weight)
    if sort_weight:
        sort_axis = ramp_axis(ascending[positives], sort_delta)
        sort_error, sort_gradient = _sort_by_certainty(sort_axis, certainty, weight)
        error = error + sort_weight * sort_error
        gradient.index_add_(0, positives, sort_gradient, alpha=sort_weight)

    gradient = torch.zeros_like(values).scatter_(0, order, gradient / positive_count)
    # The second term is zero, and has the gradient that we assign.
    return error.mean().to(scores) + ((scores - scores.detach()) * gradient.to(scores)).sum()


def _sort(values: Tensor) -> tuple[Tensor, Tensor]:
    """Sort float64 values by their bits: on a CPU, torch sorts integers several times faster."""
    bits = values.view(torch.int64)
    order = (bits ^ ((bits >> 63) & (2**63 - 1))).argsort()
    return values.index_select(0, order), order


def _places(mask: Tensor, count: int) -> Tensor:
    """`nonzero` for an (N,) mask with a known `count` of true values, with no wait for a GPU."""
    if mask.is_cpu:
        return mask.nonzero()[:, 0]
    return torch.searchsorted(mask.cumsum(0), torch.arange(1, count + 1, device=mask.device))


def _rank(
    axis: Tensor, is_positive: Tensor, positives: Tensor, interpolated: bool, weight: Tensor | float
) -> tuple[Tensor, Tensor]:
    """Return each positive's ranking error (P,) and the gradient of their sum (N,)."""
    ramps = Ramps(axis, axis[positives])
    classes = torch.stack([is_positive, ~is_positive]).to(axis.dtype)
    positives_above, negatives_above = ramps.sum_above(classes)
    if interpolated:
        # A pixel counts itself in full, and takes the best precision at any higher recall.
        error = (negatives_above / (positives_above + 0.5 + negatives_above)).cummin(0).values
    else:
        error = negatives_above / (positives_above + negatives_above)
    error = error * weight
    # The negatives share each positive's error in proportion to how far they are above it.
    gradient = ramps.spread(error / negatives_above.clamp(min=_TINY))
    return error, gradient.index_copy_(0, positives, -error)


def _sort_by_certainty(
    axis: Tensor, certainty: Tensor, weight: Tensor | float
) -> tuple[Tensor, Tensor]:
    """Return each positive's sorting error (P,) and the gradient of their sum (P,)."""
    distinct, levels = certainty.unique(return_inverse=True)
    top_level = len(distinct) - 1
    bits = top_level.bit_length()

    ramps = Ramps(axis, axis)
    summands = torch.stack([torch.ones_like(certainty), 1 - certainty])
    above, doubt = ramps.sum_above(summands)
    weaker_above, weaker_doubt = ramps.sum_above_at_lower_levels(summands, levels, bits)
    target = (doubt - weaker_doubt) / (above - weaker_above)
    error = (weaker_doubt - weaker_above * target) / above * weight

    # The less certain pixels above a positive share its error. Reversing both the scores and the
    # levels turns that transposed sum into one of the same kind.
    shares = (error / weaker_above.clamp(min=_TINY)).flip(0)
    mirrored = -axis.flip(0)
    blame = Ramps(mirrored, mirrored).sum_above_at_lower_levels(
        shares[None], top_level - levels.flip(0), bits
    )
    return error, blame[0].flip(0) - error


def check_rank_sort_settings(delta: float, sort_delta: float, sort_weight: float) -> None:
    """Refuse settings that `rank_sort_loss` cannot use."""
    if not (0 < delta < math.inf and 0 < sort_delta < math.inf):
        raise ValueError(f"delta and sort_delta must be positive, not {delta} and {sort_delta}")
    if not 0 <= sort_weight < math.inf:
        raise ValueError(f"sort_weight must be 0 or more, not {sort_weight}")
