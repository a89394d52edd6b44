"""Rank + Sort, forward and backward on one core, beside one torch.sort of the same scores."""

import argparse
from collections.abc import Callable

import torch
from memory import peak_megabytes

from mmseg_edge.apis.timing import median_seconds
from mmseg_edge.ops import rank_sort_loss

SHAPES = [(1, 1, 320, 320), (1, 1, 64, 64), (4, 1, 160, 160), (1, 1, 720, 1280), (16, 1, 320, 320)]


def jobs(shape: tuple[int, ...], device: torch.device) -> dict[str, Callable[[], object]]:
    scores = torch.rand(shape, device=device, requires_grad=True)
    continuous = (torch.rand_like(scores) < 0.07) * torch.rand_like(scores)
    six_levels = (continuous * 6).ceil() / 6
    return {
        "torch.sort": lambda: torch.sort(scores.detach().flatten()),
        "Rank": lambda: rank_sort_loss(scores, six_levels, sort_weight=0).backward(),
        "Rank + Sort": lambda: rank_sort_loss(scores, six_levels).backward(),
        "continuous": lambda: rank_sort_loss(scores, continuous).backward(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", type=torch.device, default="cpu")
    device = parser.parse_args().device
    torch.set_num_threads(1)
    torch.manual_seed(0)

    # First, while the peak is still low. The tiny run pages in torch's own code.
    jobs((1, 1, 16, 16), device)["Rank + Sort"]()
    job = jobs(SHAPES[0], device)["Rank + Sort"]
    before = peak_megabytes(device)
    job()
    print(
        f"Rank + Sort at {SHAPES[0]} raises peak memory by {peak_megabytes(device) - before:.0f} MB"
    )

    for shape in SHAPES:
        seconds = median_seconds(jobs(shape, device), repeats=15)
        sort = seconds["torch.sort"]
        print(
            shape, *(f"| {name} {1e3 * s:.1f} ms, {s / sort:.2f}×" for name, s in seconds.items())
        )


if __name__ == "__main__":
    main()
