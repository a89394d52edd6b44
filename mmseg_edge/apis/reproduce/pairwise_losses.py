"""Rank + Sort by comparing every pair of pixels, as baselines for the timing of RankED's Table 9.

Shapes: P positives, N negatives. C of the positives are compared at once.
"""

import torch
from torch import Tensor

_TINY = 1e-10


@torch.no_grad()
def pairwise_gradient(
    scores: Tensor, certainty: Tensor, sort_weight: float, at_once: int, delta: float = 0.1
) -> Tensor:
    """The gradient of `rank_sort_loss`, from `at_once` positives at a time: 1 is a plain loop."""
    is_positive = certainty > 0
    positives, negatives, sureness = (
        scores[is_positive],
        scores[~is_positive],
        certainty[is_positive],
    )
    of_positives, of_negatives = torch.zeros_like(positives), torch.zeros_like(negatives)
    for start in range(0, len(positives), at_once):
        own = slice(start, start + at_once)
        peers, rivals = (_above(each, positives[own], delta) for each in (positives, negatives))
        true, false = peers.sum(dim=1), rivals.sum(dim=1)
        error = false / (true + false)
        of_positives[own] -= error
        of_negatives += (error / (false + _TINY)) @ rivals
        if sort_weight:
            weaker = peers * (sureness < sureness[own, None])
            surer, doubt = peers - weaker, 1 - sureness
            error = sort_weight * (peers @ doubt / true - surer @ doubt / surer.sum(dim=1))
            of_positives[own] -= error
            of_positives += (error / (weaker.sum(dim=1) + _TINY)) @ weaker
    gradient = torch.empty_like(scores)
    gradient[is_positive], gradient[~is_positive] = of_positives, of_negatives
    return gradient / len(positives)


def _above(others: Tensor, own: Tensor, delta: float) -> Tensor:
    """(C, N) or (C, P): how far each of the others is ranked above each of `own`."""
    return (others / (2 * delta) - (own / (2 * delta) - 0.5)[:, None]).clamp_(0, 1)
