"""Draw the precision-recall curves of several results."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "results",
        type=Path,
        nargs="+",
        help="results of `eval --json`, MATLAB's eval_bdry_thr.txt files, or folders with one",
    )
    parser.add_argument("--out", type=Path, required=True, help="a .png, .pdf or .svg file")
    parser.add_argument("--names", nargs="+", help="one for each result (default: its file's)")
    parser.add_argument("--title")
    parser.add_argument("--mixed", action="store_true", help="allow results of different datasets")


def run(args: Namespace) -> None:
    from ..benchmark import plots

    if args.out.suffix.lower() not in plots.FIGURE_SUFFIXES:
        raise ValueError(f"--out must end in {' or '.join(plots.FIGURE_SUFFIXES)}, not {args.out}")
    names = args.names or [None] * len(args.results)
    if len(names) != len(args.results):
        raise ValueError(f"there are {len(args.results)} results, but {len(names)} names")
    curves = list(map(plots.read_curve, args.results, names))
    if not args.mixed:
        try:
            plots.check_one_benchmark(args.results)
        except ValueError as error:
            raise ValueError(f"{error}; to draw them together anyway, add --mixed") from error
    plots.save_figure(plots.plot_curves(curves, args.title), args.out)
    print(args.out)
