"""Tell whether one method's scores differ from another's by more than the choice of images."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from .settings import add_settings, given_settings

if TYPE_CHECKING:
    from ..benchmark import Result

_FEW_IMAGES = 20


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("first", type=Path, metavar="A", help="a result of `eval --json`, or maps")
    parser.add_argument("second", type=Path, metavar="B", help="another")
    parser.add_argument("ground_truth", type=Path, nargs="?", help="labels, for a folder of maps")
    add_settings(parser)


def run(args: Namespace) -> None:
    if given_settings(args) and not (args.first.is_dir() or args.second.is_dir()):
        raise ValueError("the settings apply only to folders of maps; result files have their own")
    if args.first.is_dir() and args.second.is_dir() and "map_scale" in args:
        raise ValueError("--map-scale would apply to both; compare their `eval --json` results")
    first, second = _result(args.first, args), _result(args.second, args)
    pairs = {"": (first, second)}
    if first.crisp_counts is not None and second.crisp_counts is not None:
        pairs["\nCrisp\n"] = first.as_crisp(), second.as_crisp()
    tables = [heading + _differences(*pair) for heading, pair in pairs.items()]
    print(f"A: {args.first}: {first.describe()}\nB: {args.second}: {second.describe()}")
    is_known = first.labels and second.labels
    print(
        "The same labels" if is_known else "A file has no hash of its labels; their sizes agree",
        end="\n\n",
    )
    print("         A       B    A - B  95% paired interval", *tables, sep="\n")
    if len(first.names) < _FEW_IMAGES:
        print(f"\nWith under {_FEW_IMAGES} images, these intervals are often too narrow.")


def _differences(first: "Result", second: "Result") -> str:
    from ..benchmark import compare

    lines = []
    for name, (value, low, high) in compare(first, second).items():
        verdict = "A is better" if low > 0 else "B is better" if high < 0 else "within noise"
        scores = f"{getattr(first, name):7.4f}{getattr(second, name):8.4f}{value:+9.4f}"
        lines.append(f"{name.upper():3}{scores}   [{low:+.4f}, {high:+.4f}]  {verdict}")
    return "\n".join(lines)


def _result(path: Path, args: Namespace) -> "Result":
    from ..benchmark import evaluate_folders, read_result

    if not path.is_dir():
        return read_result(path)
    if args.ground_truth is None:
        raise ValueError(f"{path} is a folder: name the folder of its labels after A and B")
    return evaluate_folders(path, args.ground_truth, workers=args.workers, **given_settings(args))
