"""Train on generated scenes, and show the scores and a picture."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..extras import import_training_extra
from .startup import heavy_imports


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, default=Path("work_dirs/demo"), help="default: %(default)s"
    )


def run(args: Namespace) -> None:
    with heavy_imports():
        import_training_extra()
        from ..apis.demo import run_demo

    result = run_demo(args.out)
    print("\nOn unseen scenes   ODS    OIS    AP")
    for name, scores in ("before training", result.before), ("after training", result.after):
        print(f"{name:17}", *(f"{scores[f'edge/{key}']:6.3f}" for key in ("ods", "ois", "ap")))
    print(f"\nImage, labels, edge map and detected edges: {result.picture}")
