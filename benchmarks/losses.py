"""forward and backward on one core, with 7% positives, beside one torch.sort of the scores."""

from argparse import Namespace
from collections.abc import Callable

import torch

from mmseg_edge import models, ops

from .measuring import Jobs, peak_megabytes, report

USUAL, TEN_TIMES = (1, 1, 320, 320), (1, 1, 800, 1280)
SHAPES = [(1, 1, 64, 64), USUAL, TEN_TIMES, (16, 1, 320, 320)]


def jobs(shape: tuple[int, ...], device: str) -> Jobs:
    scores = torch.rand(shape, device=device, requires_grad=True)
    continuous = (torch.rand_like(scores) < 0.07) * torch.rand_like(scores)
    six_levels = (continuous * 6).ceil() / 6
    annotations = list(continuous > torch.arange(6, device=device).view(6, 1, 1) / 6)

    def job(loss: Callable, labels: object = six_levels, **settings: float) -> Callable:
        return lambda: loss(scores, labels, **settings).backward()

    return {
        "torch.sort": lambda: torch.sort(scores.detach().flatten()),
        "rank_sort_loss": job(ops.rank_sort_loss),
        "rank_sort_loss, continuous certainties": job(ops.rank_sort_loss, continuous),
        "rank_sort_loss, Rank alone": job(ops.rank_sort_loss, sort_weight=0),
        "RankSortLoss": job(models.RankSortLoss()),
        "ods_f_loss": job(ops.ods_f_loss, annotations),
        "ODSFLoss": job(models.ODSFLoss(), annotations),
        "edge_cross_entropy": job(ops.edge_cross_entropy),
        "EdgeCrossEntropyLoss": job(models.EdgeCrossEntropyLoss()),
        "edge_dice_loss": job(ops.edge_dice_loss),
        "EdgeDiceLoss": job(models.EdgeDiceLoss()),
    }


def run(args: Namespace) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    # First, while the peak is still low. The tiny run pages in torch's own code.
    jobs((1, 1, 16, 16), args.device)["rank_sort_loss"]()
    job, before = jobs(USUAL, args.device)["rank_sort_loss"], peak_megabytes(args.device)
    job()
    print(f"Rank + Sort at {USUAL} adds {peak_megabytes(args.device) - before:.0f} MB to the peak")

    for shape in SHAPES:
        report(str(shape), jobs(shape, args.device), repeats=25 if shape <= USUAL else 5)
    sizes = {str(shape): jobs(shape, args.device)["rank_sort_loss"] for shape in (USUAL, TEN_TIMES)}
    report("Rank + Sort on ten times the pixels", sizes, repeats=9)
