"""The precision-recall figure of edge detection papers."""

import io
from collections.abc import Sequence
from itertools import combinations, cycle, product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..io import naming
from ..io.writing import check_replaceable, write_whole
from .matlab_files import CURVE_FILE, IMAGES_FILE, read_matlab_curve
from .result_files import read_result
from .results import check_same_benchmark
from .scores import best_point

FIGURE_SUFFIXES = (".png", ".pdf", ".svg")
_MARK = "mmseg-edge plot"
# The precision of a threshold that keeps next to nothing is noise, or 0 / 0.
_LOWEST_RECALL = 0.01


class Curve(NamedTuple):
    """A method's recall and precision at each threshold."""

    name: str
    recall: ArrayLike
    precision: ArrayLike


def read_curve(path: str | Path, name: str | None = None) -> Curve:
    """Read our JSON, MATLAB's `eval_bdry_thr.txt`, or the folder that holds the latter."""
    path = _curve_file(Path(path))
    if path.suffix.lower() == ".json":
        result = read_result(path)
        return Curve(name or path.stem, result.recall, result.precision)
    # Published curves are called METHOD_bdry_thr.txt, or lie in the method's folder.
    stem = path.stem.removesuffix("_bdry_thr")
    default = path.absolute().parent.name if stem == "eval" else stem
    return Curve(name or default, *read_matlab_curve(path))


def check_one_benchmark(paths: Sequence[Path]) -> None:
    """Refuse curves of different datasets. MATLAB's files tell at most their number of images."""
    results = {path: read_result(path) for path in paths if path.suffix.lower() == ".json"}
    for first, second in combinations(results, 2):
        with naming(f"{first} and {second}"):
            check_same_benchmark(results[first], results[second])
    sizes = {len(result.names): path for path, result in results.items()}
    for path in map(_curve_file, paths):
        if path.name == CURVE_FILE and (images := path.with_name(IMAGES_FILE)).is_file():
            sizes[sum(bool(line.strip()) for line in images.read_bytes().splitlines())] = path
    if len(sizes) > 1:
        raise ValueError(", but ".join(f"{path} has {n} images" for n, path in sizes.items()))


def save_figure(figure: Figure, path: Path) -> None:
    """Write a figure whole, in place of nothing but an earlier one."""
    check_replaceable(path, _MARK, "figure of `plot`")
    kind, contents = path.suffix.lower()[1:], io.BytesIO()
    metadata = {"Software" if kind == "png" else "Creator": _MARK}
    figure.savefig(contents, format=kind, bbox_inches="tight", metadata=metadata)
    write_whole(path, contents.getvalue())


def plot_curves(curves: Sequence[Curve], title: str | None = None) -> Figure:
    """Draw the curves over lines of equal F, each with a dot at its ODS, the best listed first."""
    figure = Figure(figsize=(5.5, 5.5), dpi=200, layout="constrained")
    axes = figure.subplots()
    _draw_background(axes)
    axes.set_title(title or "", parse_math=False)

    styles = cycle(product(["-", "--", ":", "-."], colormaps["tab10"](range(10))))
    scored = [(best_point(np.array(c.recall), np.array(c.precision)), c) for c in curves]
    lines, labels = [], []
    for rank, (best, curve) in enumerate(sorted(scored, key=lambda each: -each[0].f)):
        dashes, colour = next(styles)
        recall, precision = np.array(curve.recall), np.array(curve.precision)
        shown = recall >= _LOWEST_RECALL
        style = {"color": colour, "zorder": 2 + len(curves) - rank}
        lines += axes.plot(recall[shown], precision[shown], dashes, linewidth=2, **style)
        axes.plot(best.recall, best.precision, "o", markeredgecolor="white", **style)
        labels.append(f"[F={best.f:.3f}] {curve.name}".replace("[F=0.", "[F=.", 1))
    legend = axes.legend(lines, labels, loc="lower left", fontsize=9, framealpha=0.95)
    legend.set_zorder(3 + len(curves))
    for text in legend.get_texts():
        text.set_parse_math(False)
    return figure


def _curve_file(path: Path) -> Path:
    return path / CURVE_FILE if path.is_dir() else path


def _draw_background(axes: Axes) -> None:
    ticks = np.arange(11) / 10
    axes.set(xlim=(0, 1), ylim=(0, 1), xticks=ticks, yticks=ticks, aspect="equal")
    axes.set(xlabel="Recall", ylabel="Precision")
    axes.grid(color="0.93", linewidth=0.6)
    for f in ticks[1:-1]:
        end = f / (2 - f)
        recall = np.geomspace(end, 1, 200)
        axes.plot(recall, f * recall / (2 * recall - f), color="#a5d0a5", linewidth=0.7)
        axes.text(1.01, end, f"F={f:g}".replace("0.", "."), color="#4e8f4e", size=7, va="center")
