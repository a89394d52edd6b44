"""Detect the edges of images and videos, and save them as maps, drawings or regions."""

import math
import sys
import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from ..memory import reuse_freed_memory
from ..paths import BUNDLED
from .startup import heavy_imports


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="+", type=Path, metavar="INPUT", help="an image, a folder or a video")
    add(
        "--out",
        type=Path,
        required=True,
        metavar="FOLDER_OR_FILE",
        help="a folder for each input's STEM.png, STEM.svg or STEM.mp4; or one input's own file",
    )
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
    add("--overwrite", action="store_true", help="replace edited results, and other inputs', too")

    group = parser.add_argument_group("output (default: the thin map, bright on black)")
    kinds = group.add_mutually_exclusive_group()
    for kind, text in {
        "soft": "the map before non-maximum suppression",
        "binary": "clean strokes, one pixel wide",
        "overlay": "those strokes in green, on the image",
        "svg": "those strokes as smooth paths",
        "regions": "closed regions, numbered in a 16-bit PNG",
        "hierarchy": "the regions at all thresholds, as a .mat file with a ucm2",
    }.items():
        kinds.add_argument(f"--{kind}", dest="kind", action="store_const", const=kind, help=text)
    group.add_argument("--threshold", type=float, help="up to 1; lower gives more lines or regions")
    group.add_argument(
        "--line-width",
        type=float,
        metavar="PIXELS",
        help="draw the strokes anti-aliased, this wide",
    )
    group.add_argument("--count", type=int, metavar="N", help="how many regions to give")
    group.add_argument("--dark", action="store_true", help="dark edges on white")
    group.add_argument("--bits", type=int, choices=[8, 16], default=8)

    group = parser.add_argument_group("video")
    group.add_argument("--frames", action="store_true", help="write a folder of frames for each")
    group.add_argument(
        "--fps", type=_rate, help="take each folder as a video's frames at this rate"
    )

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


def _rate(text: str) -> float:
    """Also as FFmpeg prints it: 30000/1001."""
    frames, _, seconds = text.partition("/")
    return float(frames) / (float(seconds or 1) or math.nan)


def run(args: Namespace) -> None:
    with heavy_imports():
        from ..apis.detect import detect_files
        from ..apis.jobs import Outputs, named_suffix, passed_over, plan_jobs
        from ..apis.rendering import Rendering
        from ..networks import open_network
        from ..prediction import MULTI_SCALE, Predictor, Sizing

    implied = {".svg": "svg", ".mat": "hierarchy"}.get(named_suffix(args.out))
    kind: Any = args.kind or implied or ("thin" if args.line_width is None else "binary")
    rendering = Rendering(kind, args.threshold, args.dark, args.bits, args.line_width, args.count)
    sizing = Sizing(args.size, args.scales)
    if args.fps is not None and not 0.01 <= args.fps <= 1000:
        raise ValueError(f"--fps must be from 0.01 to 1000, not {args.fps}")
    as_frames = args.frames or not rendering.suits_video
    outputs = Outputs(args.out, rendering.suffix, as_frames, args.overwrite)
    if videos := passed_over(args.inputs):
        print(
            "A folder stands for its images. To work on its videos, name each, as "
            f"in {videos[0].parent / f'*{videos[0].suffix}'}",
            file=sys.stderr,
        )
    jobs = plan_jobs(args.inputs, outputs, args.frames or args.fps is not None)
    if args.fps is not None and not any(job.source.is_dir() for job in jobs):
        raise ValueError("--fps is for a folder of frames; a video keeps its own rate")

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
    outcomes = detect_files(open_predictor, jobs, rendering, args.fps)
    failures = _count_failures(outcomes, len(jobs))
    if aside := [job.output for job in jobs if job.steps_aside]:
        print(
            f"Kept earlier results of other images, and chose new names for {len(aside)}, such as "
            f"{aside[0]}. --overwrite would replace them.",
            file=sys.stderr,
        )
    if failures:
        others = f"; the others are in {args.out}" if failures < len(jobs) else ""
        raise ValueError(f"{failures} of {len(jobs)} inputs failed{others}")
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
