"""Download or unpack a dataset, and check every file of it."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..paths import default_data_root

DATASETS = ("bsds500", "brind", "nyud", "multicue", "pascal", "hed-bsds")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("dataset", type=str.lower, choices=DATASETS)
    parser.add_argument(
        "--source",
        nargs="+",
        action="extend",
        default=[],
        help="tar or zip archives, unpacked folders or URLs (default for bsds500: download it)",
    )
    parser.add_argument(
        "--sha256", help="the archive's checksum (default for BSDS500's download: the original's)"
    )
    parser.add_argument(
        "--any-size", action="store_true", help="accept more or fewer images than were published"
    )
    parser.add_argument(
        "--data-root",
        type=Path,
        default=default_data_root(),
        help="where datasets go (default: $MMSEG_EDGE_DATA, or data)",
    )


def run(args: Namespace) -> None:
    from ..prepare import RECIPES
    from ..prepare.assembly import prepare

    recipe = RECIPES[args.dataset]
    root, added, missing = prepare(recipe, args.data_root, args.source, args.sha256, args.any_size)
    advice = "\n".join(recipe.advice(root, folder) for folder in missing)
    if args.source and not added:
        if missing:
            raise ValueError(f"the source has none of the missing parts.\n{advice}")
        print(f"{root} is prepared already, so the source was not read", file=sys.stderr)
    print(f"{recipe.title} is {'partly ' if missing else ''}ready in {root}")
    if missing:
        print(advice, file=sys.stderr)
    if args.data_root.resolve() != default_data_root().resolve():
        print(f"For the configs to find it, set MMSEG_EDGE_DATA to {args.data_root.resolve()}")
