"""Detect the edges of images, and save them as PNG files."""

import sys
import warnings
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..memory import reuse_freed_memory
from ..paths import BUNDLED
from .startup import heavy_imports


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("images", nargs="+", type=Path, metavar="IMAGE_OR_FOLDER")
    add("--out", type=Path, required=True, metavar="FOLDER", help="gets a STEM.png for each image")
    add("--model", default=BUNDLED, help="a checkpoint or .safetensors file (default: bundled)")
    add("--device", help="such as cpu or cuda:1 (default: a GPU, if there is one)")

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

    scales = parser.add_argument_group("scale").add_mutually_exclusive_group()
    scales.add_argument(
        "--scales", type=float, nargs="+", default=[1.0], help="run at these sizes, and average"
    )
    scales.add_argument(
        "--multi-scale", dest="scales", action="store_const", const=[0.5, 1, 1.5], help="0.5 1 1.5"
    )


def run(args: Namespace) -> None:
    with heavy_imports():
        from tqdm import tqdm

        from ..apis.detect import detect_files, plan_outputs
        from ..apis.inferencer import EdgeInferencer
        from ..apis.rendering import Rendering

    # Our own limit on pixels applies.
    warnings.filterwarnings("ignore", ".*decompression bomb")
    rendering = Rendering(args.kind or "thin", args.threshold, args.dark, args.bits)
    outputs = plan_outputs(args.images, args.out)
    inferencer = EdgeInferencer(args.model, args.device, args.scales)
    reuse_freed_memory(megabytes=400)
    failures = 0
    outcomes = detect_files(inferencer, outputs, rendering)
    for failure in tqdm(outcomes, total=len(outputs), unit="image", leave=False, disable=None):
        if failure:
            failures += 1
            tqdm.write(failure, file=sys.stderr)
    if failures:
        raise ValueError(
            f"{failures} of {len(outputs)} images failed; any others are in {args.out}"
        )
    (first, *others) = outputs.values()
    print(f"Wrote {len(outputs)} files to {args.out}" if others else f"Wrote {first}")
