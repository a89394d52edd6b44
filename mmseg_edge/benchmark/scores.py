"""ODS, OIS and AP from the counts of many images.

Shapes: N images, T thresholds. Counts are (4, T), as `edge_counts` returns them.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .protocol import threshold_values


@dataclass(frozen=True)
class Scores:
    """The benchmark's results, each in [0, 1].

    Attributes:
        ods: The best F-measure with one threshold for the whole dataset.
        ois: The F-measure with the best threshold for each image.
        ap: The area under the precision-recall curve, which is 0 at recalls never reached.
        threshold: The threshold that gives `ods`.
        max_recall: The highest recall reached, which bounds `ap`.
        recall: The dataset's recall at each threshold, lowest threshold first.
        precision: The dataset's precision at each threshold.
    """

    ods: float
    ois: float
    ap: float
    threshold: float
    max_recall: float
    recall: tuple[float, ...] = field(repr=False)
    precision: tuple[float, ...] = field(repr=False)


class Point(NamedTuple):
    """A point on a precision-recall curve."""

    threshold: float
    recall: float
    precision: float
    f: float


def summarize(image_counts: Iterable[NDArray[np.int64]]) -> Scores:
    """Pool what `edge_counts` returned for each image."""
    counts = np.array(list(image_counts))
    if not len(counts):
        raise ValueError("there are no images to score")
    return scores_of_totals(counts.sum(axis=0), counts_at_best(counts).sum(axis=0))


def scores_of_totals(counts: NDArray, at_best: NDArray) -> Scores:
    """The scores for the images' summed (4, T) counts, and summed (4,) `counts_at_best`."""
    recall, precision = recall_precision(counts)
    best = best_point(recall, precision)
    return Scores(
        ods=best.f,
        ois=float(f_measure(*recall_precision(at_best))),
        ap=_average_precision(recall, precision),
        threshold=best.threshold,
        max_recall=float(recall.max()),
        recall=tuple(recall.tolist()),
        precision=tuple(precision.tolist()),
    )


def counts_at_best(counts: NDArray) -> NDArray:
    """Of (N, 4, T) counts, the (N, 4) at each image's best threshold, or the first such."""
    best = f_measure(*recall_precision(counts.swapaxes(0, 1))).argmax(axis=1)
    return counts[np.arange(len(counts)), :, best]


def recall_precision(counts: NDArray) -> tuple[NDArray, NDArray]:
    """Both are 0 where there is nothing to find, or nothing found."""
    recalled, labelled, correct, predicted = counts
    return recalled / np.maximum(labelled, 1), correct / np.maximum(predicted, 1)


def f_measure(recall: NDArray, precision: NDArray) -> NDArray:
    """Their harmonic mean."""
    return 2 * recall * precision / np.maximum(recall + precision, np.finfo(float).tiny)


def best_point(recall: NDArray, precision: NDArray) -> Point:
    """The best F on a (T,) curve, among 100 points from each threshold to the next."""
    knots = np.arange(len(recall))
    # F rises with both, so most stretches cannot reach the best threshold's even at their highest.
    following = np.minimum(knots + 1, knots[-1])
    ceiling = f_measure(*(np.maximum(each, each[following]) for each in (recall, precision)))
    hopeful = knots[ceiling >= f_measure(recall, precision).max() - 1e-12]
    points = np.arange(99 * hopeful[0], 99 * following[hopeful[-1]] + 1) / 99
    recall, precision = np.interp(points, knots, recall), np.interp(points, knots, precision)
    f_measures = f_measure(recall, precision)
    best = f_measures.argmax()
    threshold = np.interp(points[best], knots, threshold_values(len(knots)))
    return Point(*map(float, (threshold, recall[best], precision[best], f_measures[best])))


def _average_precision(recall: NDArray, precision: NDArray) -> float:
    distinct, first = np.unique(recall, return_index=True)
    if len(distinct) < 2:
        return 0.0
    samples = np.interp(np.arange(101) / 100, distinct, precision[first], left=0, right=0)
    return float(samples.sum() / 100)
