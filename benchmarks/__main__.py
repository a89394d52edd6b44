"""Time every feature through every interface. Most groups need a prepared BSDS500."""

import argparse
import subprocess
import sys
import warnings
from importlib import import_module

from mmseg_edge.cli.startup import heavy_imports
from mmseg_edge.paths import default_data_root

GROUPS = (
    *("startup", "losses", "thinning", "certainty", "loading", "leaks"),
    *("training", "validation", "scoring", "models", "detect", "export"),
    *("drawing", "video"),
)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("groups", nargs="*", default=GROUPS, help=f"of {', '.join(GROUPS)} (default: all)")
    add("--device", default="cpu", help="training and validation take a GPU if they see one")
    add("--config", action="append", help="for training, in place of the quick configs")
    args = parser.parse_args()
    if unknown := set(args.groups) - set(GROUPS):
        parser.error(f"there is no group {unknown.pop()!r}, only {', '.join(GROUPS)}")
    data = default_data_root() / "bsds500"
    if set(args.groups) - {"startup", "losses"} and not data.is_dir():
        parser.error(f"{data} is missing; run `mmseg-edge prepare bsds500`")
    if len(args.groups) == 1:
        warnings.simplefilter("ignore")
        with heavy_imports():
            group = import_module(f".{args.groups[0]}", __package__)
        print(f"\n## {args.groups[0]}: {group.__doc__}", flush=True)
        group.run(args)
        return
    options = [f"--device={args.device}", *(f"--config={each}" for each in args.config or [])]
    # A process each, so that none meets another's threads or peak of memory.
    runs = [subprocess.run([sys.executable, "-m", __package__, g, *options]) for g in args.groups]
    sys.exit(any(run.returncode for run in runs))


if __name__ == "__main__":
    main()
