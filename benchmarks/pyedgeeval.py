"""The scorer beside pyEdgeEval 0.2.8 on one core: on real maps, or on large and hard ones."""

import argparse
import multiprocessing
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import torch
from pyEdgeEval.common.binary_label import evaluate_boundaries_threshold_multiple_gts

from mmseg_edge.benchmark import evaluate
from mmseg_edge.io import Encoding, MapFolder

from .hard_cases import Case, hard_cases
from .measuring import peak_megabytes

THRESHOLDS = np.arange(1, 100) / 100
# pyEdgeEval would need hours for the hard cases. It starts afresh at each threshold, so a sample
# of them predicts its time, and it is stopped once it is this many times slower than we are.
SAMPLED, ENOUGH = THRESHOLDS[9::20], 100
FORK = multiprocessing.get_context("fork")


def ours(case: Case) -> None:
    settings = {"nms": case.nms, "thinning": case.thinning, "map_polarity": "bright"}
    evaluate([case.edge_map], [case.annotations], workers=1, **settings)


def theirs(case: Case, thresholds: np.ndarray) -> None:
    settings = {"apply_nms": case.nms, "apply_thinning": case.thinning}
    edge_map = case.edge_map.astype(float)
    evaluate_boundaries_threshold_multiple_gts(thresholds, edge_map, case.annotations, **settings)


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def seconds_and_megabytes(case: Case) -> tuple[float, float]:
    before = peak_megabytes()
    return seconds(partial(ours, case)), peak_megabytes() - before


def compare_on_real_maps(cases: list[Case]) -> None:
    times = [[seconds(partial(ours, c)), seconds(partial(theirs, c, THRESHOLDS))] for c in cases]
    own, other = np.mean(times, axis=0)
    print(f"{len(cases)} maps: {own:.3f} s each, pyEdgeEval {other:.1f} s, {other / own:.0f}×")


def compare_on_hard_case(case: Case) -> None:
    # A process of its own has its own peak of memory.
    with ProcessPoolExecutor(1, FORK) as process:
        own, megabytes = process.submit(seconds_and_megabytes, case).result()
    share = len(SAMPLED) / len(THRESHOLDS)
    rival = FORK.Process(target=theirs, args=(case, SAMPLED))
    rival.start()
    ratio = seconds(partial(rival.join, ENOUGH * own * share)) / share / own
    outcome = {None: f"over {ENOUGH}×", 0: f"{ratio:.0f}×"}.get(rival.exitcode, "fails")
    rival.kill()
    print(f"{case.name}: {own:.2f} s, {megabytes:.0f} MB; pyEdgeEval {outcome}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", help="soft maps of BSDS500's test images")
    parser.add_argument("ground_truth")
    parser.add_argument("--images", type=int, default=4, help="how many, evenly spread")
    parser.add_argument("--hard", action="store_true", help="time the hard cases instead")
    args = parser.parse_args()
    torch.set_num_threads(1)

    folder = MapFolder(args.maps, args.ground_truth, Encoding())
    names = list(folder.files)[:: len(folder.files) // args.images][: args.images]
    cases = [Case(name, *folder.read(name)[:2]) for name in names]
    for thinning in True, False:
        ours(cases[0]._replace(thinning=thinning))
    if args.hard:
        for case in hard_cases(folder):
            compare_on_hard_case(case)
    else:
        compare_on_real_maps(cases)


if __name__ == "__main__":
    main()
