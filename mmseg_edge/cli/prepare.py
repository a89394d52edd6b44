"""Download or unpack a dataset, and check every file of it."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..paths import default_data_root


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("dataset", type=str.lower, choices=["bsds500"])
    parser.add_argument(
        "--source", help="a tar or zip archive, an unpacked folder or a URL (default: download)"
    )
    parser.add_argument(
        "--sha256", help="the archive's checksum (default for downloads: the original archive's)"
    )
    parser.add_argument(
        "--data-root",
        type=Path,
        default=default_data_root(),
        help="where datasets go (default: $MMSEG_EDGE_DATA, or data)",
    )


def run(args: Namespace) -> None:
    from ..prepare.bsds500 import prepare_bsds500

    print(f"BSDS500 is ready in {prepare_bsds500(args.data_root, args.source, args.sha256)}")
    if args.data_root.resolve() != default_data_root().resolve():
        print(f"For the configs to find it, set MMSEG_EDGE_DATA to {args.data_root.resolve()}")
