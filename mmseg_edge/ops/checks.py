"""Checks on the tensors that the losses share."""

import math

import torch
from torch import Tensor


def check_shapes(scores: Tensor, **others: Tensor | None) -> None:
    """Refuse tensors that would broadcast against the scores, or not fit them at all."""
    for name, tensor in others.items():
        if tensor is not None and tensor.shape != scores.shape:
            raise ValueError(
                f"scores have shape {tuple(scores.shape)}, but {name} has {tuple(tensor.shape)}"
            )


def check_unit_range(values: Tensor, name: str, advice: str) -> None:
    """Refuse values outside [0, 1], and NaN."""
    lowest, highest = torch.stack(values.detach().float().aminmax()).tolist()
    _check_finite(lowest, highest, name)
    # Resizing can round a saturated probability to just above 1.
    _check_range(lowest, highest, name, advice, slack=1e-6)


def check_scores_and_certainty(
    scores: Tensor, certainty: Tensor, ignore: Tensor | None, *counts: Tensor
) -> list[int]:
    """Refuse scores that are not finite, and certainties outside [0, 1] that are not ignored.

    Each transfer from a GPU stalls it, so one serves every check, and fetches any `counts` too.
    """
    check_shapes(scores, certainty=certainty, ignore=ignore)
    if scores.numel() == 0:
        return [0] * len(counts)
    if ignore is not None:
        certainty = certainty.masked_fill(ignore.bool(), 0)
    extremes = [*scores.detach().float().aminmax(), *certainty.float().aminmax()]
    # Single precision would round a count past 16 million.
    values = torch.stack([each.double() if counts else each for each in (*extremes, *counts)])
    lowest_score, highest_score, lowest_label, highest_label, *fetched = values.tolist()
    _check_finite(lowest_score, highest_score, "scores")
    advice = "divide 8-bit labels by 255, and mark pixels to skip with `ignore`"
    _check_range(lowest_label, highest_label, "certainty labels", advice)
    return list(map(int, fetched))


def _check_finite(lowest: float, highest: float, name: str) -> None:
    if not (math.isfinite(lowest) and math.isfinite(highest)):
        raise ValueError(
            f"the {name} contain NaN or infinity; if training diverged, lower the learning rate"
        )


def _check_range(lowest: float, highest: float, name: str, advice: str, slack: float = 0) -> None:
    if not 0 <= lowest <= highest <= 1 + slack:
        raise ValueError(
            f"{name} must lie in [0, 1], but range from {lowest:g} to {highest:g}; {advice}"
        )
