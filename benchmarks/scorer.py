"""The scorer's time for an image on one core, on real maps and on hard ones."""

import argparse
import time
from functools import partial
from pathlib import Path

import numpy as np
import torch
from timing import median_seconds

from mmseg_edge.benchmark import evaluate
from mmseg_edge.io import MAP_SUFFIXES, pair_by_stem, read_annotations, read_edge_map


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", type=Path)
    parser.add_argument("ground_truth", type=Path)
    parser.add_argument("--no-nms", dest="nms", action="store_false")
    args = parser.parse_args()
    torch.set_num_threads(1)

    pairs = pair_by_stem(args.maps, MAP_SUFFIXES, args.ground_truth)
    edge_map, labels = read_edge_map(pairs[0][0]), read_annotations(pairs[0][1])
    noise = np.random.default_rng(0).random(edge_map.shape)
    score = partial(evaluate, annotations=[labels], workers=1)
    hard = {
        "noise": partial(score, [noise]),
        "noise, no NMS": partial(score, [noise], nms=False),
        "all ones": partial(score, [np.ones_like(noise)]),
    }
    for name, seconds in median_seconds(hard, repeats=3).items():
        print(f"{name}: {seconds:.3f} s")

    times = []
    for map_path, label_path in pairs:
        start = time.perf_counter()
        evaluate([read_edge_map(map_path)], [read_annotations(label_path)], workers=1, nms=args.nms)
        times.append(time.perf_counter() - start)
    print(f"{len(times)} maps, with reading: mean {np.mean(times):.3f} s, worst {max(times):.3f} s")


if __name__ == "__main__":
    main()
