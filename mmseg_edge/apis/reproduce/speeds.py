"""The tables' timings."""

from collections.abc import Callable
from functools import partial

import torch
from mmengine.device import get_device
from mmengine.runner import Runner
from mmseg.registry import MODELS

from ...ops import edge_cross_entropy, edge_dice_loss, rank_sort_loss
from ..timing import median_seconds
from .pairwise_losses import pairwise_gradient
from .plan import Job

POSITIVES, SEMI_VECTORISED = 0.07, 256


@torch.no_grad()
def frames_per_second(test: Job, repeats: int) -> float:
    """From the first test image, once loaded, to its final map. Speed needs no trained weights."""
    model = MODELS.build(test.config.model).to(get_device()).eval()
    batch = next(iter(Runner.build_dataloader(test.config.test_dataloader.to_dict())))
    return 1 / median_seconds({"": partial(model.test_step, batch)}, repeats)[""]


def loss_milliseconds(names: list[str], side: int, repeats: int) -> dict[str, float]:
    """Each named loss, forward and backward, on random scores with six levels of certainty."""
    scores, draws, levels = torch.rand(3, 1, 1, side, side, generator=torch.manual_seed(0))
    scores = scores.to(get_device()).requires_grad_()
    certainty = ((draws < POSITIVES) * (6 * levels).ceil() / 6).to(scores.device)

    def ours(weight: float) -> None:
        rank_sort_loss(scores, certainty, sort_weight=weight).backward()

    jobs: dict[str, Callable[[], object]] = {
        "CE": lambda: edge_cross_entropy(scores, certainty).backward(),
        "CE + Dice": lambda: (
            edge_cross_entropy(scores, certainty, balanced=False)
            + edge_dice_loss(scores, certainty)
        ).backward(),
    }
    chunks = {"Looped": 1, "Semi-vectorised": SEMI_VECTORISED, "Vectorised": scores.numel()}
    for loss, weight in ("Rank", 0.0), ("Rank + Sort", 2.0):
        jobs[f"mmseg-edge, {loss}"] = partial(ours, weight)
        for name, at_once in chunks.items():
            jobs[f"{name}, {loss}"] = partial(pairwise_gradient, scores, certainty, weight, at_once)
    seconds = median_seconds({name: jobs[name] for name in names}, repeats)
    return {name: 1e3 * each for name, each in seconds.items()}
