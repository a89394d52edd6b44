"""The scorer's flags, which `eval` and `compare` share."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from dataclasses import fields
from pathlib import Path
from typing import Any


def add_settings(parser: ArgumentParser) -> None:
    parser.add_argument("--workers", type=int, help="threads (default: one for each core)")
    parser.add_argument(
        "--only", type=Path, metavar="LIST", help="score just the images that this file names"
    )
    # Left unset, these take the scorer's own defaults.
    add = parser.add_argument_group("protocol", argument_default=SUPPRESS).add_argument
    add("--protocol", metavar="NAME", help="bsds (the default), nyud or multicue")
    add("--max-dist", type=float, help="tolerance, as a share of the diagonal (bsds: 0.0075)")
    add("--thresholds", type=int, help="how many to try (default: 99)")
    add("--no-nms", dest="nms", action="store_false", help="the maps are thin already")
    add("--nms-radius", type=int, help="in pixels (bsds: 1, nyud: 2)")
    add("--no-thinning", dest="thinning", action="store_false", help="keep each map's thickness")

    add = parser.add_argument_group("unusual files", argument_default=SUPPRESS).add_argument
    add("--map-polarity", choices=["bright", "dark"], help="what edges are in the maps")
    add("--label-polarity", choices=["bright", "dark"], help="what edges are in the labels")
    add("--map-scale", type=float, help="the maps' value of full strength, such as 1 or 255")
    add(
        "--thick-labels",
        choices=["thin", "keep"],
        help="score labels wider than a pixel by their centre lines, or as they are",
    )


def given_settings(args: Namespace) -> dict[str, Any]:
    """The flags that were given, as keyword arguments of `evaluate_folders`."""
    from ..benchmark import Protocol
    from ..io import Encoding, read_names

    names = ["protocol", *(each.name for each in (*fields(Protocol), *fields(Encoding)))]
    settings = {name: getattr(args, name) for name in names if name in args}
    return settings | ({"only": read_names(args.only)} if args.only else {})
