"""Detect the edges of images, and save them as PNG files."""

import sys
import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from pathlib import Path

from ..memory import reuse_freed_memory
from ..paths import BUNDLED
from .startup import heavy_imports


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("images", nargs="+", type=Path, metavar="IMAGE_OR_FOLDER")
    add("--out", type=Path, required=True, metavar="FOLDER", help="gets a STEM.png for each image")
    add("--model", default=BUNDLED, help="bundled (default), large, or a model's file")
    add(
        "--detail",
        type=float,
        default=0.5,
        metavar="0..1",
        help="0 draws the main outlines, 0.5 (default) objects and their parts, 1 every clear edge",
    )
    add("--config", type=Path, metavar="FILE", help="build the model from this Python config")
    add("--device", help="such as cpu or cuda:1 (default: a GPU, if there is one)")
    add("--overwrite", action="store_true", help="replace other images' earlier results too")

    group = parser.add_argument_group("output (default: the thin map, bright on black)")
    kinds = group.add_mutually_exclusive_group()
    for kind, text in {
        "soft": "the map before non-maximum suppression",
        "binary": "the thin map, cut at the model's threshold",
        "overlay": "those edges in green, on the image",
    }.items():
        kinds.add_argument(f"--{kind}", dest="kind", action="store_const", const=kind, help=text)
    group.add_argument("--threshold", type=float, help="in place of the model's, up to 1")
    group.add_argument("--dark", action="store_true", help="dark edges on white")
    group.add_argument("--bits", type=int, choices=[8, 16], default=8)

    group = parser.add_argument_group("size (the output always has the image's own)")
    group.add_argument(
        "--size",
        type=lambda text: int(text) if text.isdecimal() else text,
        metavar="PIXELS|full|auto",
        help="the longer side that the network sees (default: auto, which shrinks large images)",
    )
    scales = group.add_mutually_exclusive_group()
    scales.add_argument(
        "--scales",
        type=float,
        nargs="+",
        help="average these multiples of the image's size, or of --size",
    )
    scales.add_argument(
        "--multi-scale", action="store_true", help="average 0.5, 1 and 1.5 times the usual size"
    )


def run(args: Namespace) -> None:
    with heavy_imports():
        from ..apis.detect import detect_files, plan_jobs
        from ..drawing.rendering import Rendering
        from ..networks import open_network
        from ..prediction import MULTI_SCALE, Predictor, Sizing

    rendering = Rendering(args.kind or "thin", args.threshold, args.dark, args.bits)
    sizing = Sizing(args.size, args.scales)
    jobs = plan_jobs(args.images, args.out, args.overwrite)

    def open_predictor() -> Predictor:
        with heavy_imports():
            network = open_network(args.model, args.device, args.config)
        if args.multi_scale:
            several = Sizing(args.size or network.traits.size, MULTI_SCALE)
            return Predictor(network, several, args.detail)
        return Predictor(network, sizing, args.detail)

    # Our own limit on pixels applies.
    warnings.filterwarnings("ignore", ".*decompression bomb")
    reuse_freed_memory(megabytes=400, across_threads=True)
    outcomes = detect_files(open_predictor, jobs, rendering)
    failures = _count_failures(outcomes, len(jobs))
    if aside := [job.output for job in jobs if job.steps_aside]:
        print(
            f"Kept earlier results of other images, and chose new names for {len(aside)}, such as "
            f"{aside[0]}. --overwrite would replace them.",
            file=sys.stderr,
        )
    if failures:
        raise ValueError(f"{failures} of {len(jobs)} images failed; any others are in {args.out}")
    print(f"Wrote {len(jobs)} files to {args.out}" if jobs[1:] else f"Wrote {jobs[0].output}")


def _count_failures(outcomes: Iterable[str | None], total: int) -> int:
    report: Callable[..., None] = print
    # The progress bar takes longer to import than one image does.
    if total > 1:
        from tqdm import tqdm

        outcomes = tqdm(outcomes, total=total, unit="image", leave=False, disable=None)
        report = tqdm.write
    failures = 0
    for failure in filter(None, outcomes):
        failures += 1
        report(failure, file=sys.stderr)
    return failures
