"""ODS, OIS and AP from the counts of many images."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from .counts import threshold_values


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


def summarize(image_counts: Iterable[NDArray[np.int64]]) -> Scores:
    """Pool what `edge_counts` returned for each image."""
    pooled, pooled_at_best = [], []
    for counts in image_counts:
        pooled.append(counts)
        pooled_at_best.append(counts[:, _f_measure(*_recall_precision(counts)).argmax()])
    if not pooled:
        raise ValueError("there are no images to score")

    recall, precision = _recall_precision(np.sum(pooled, axis=0))
    ods, threshold = _best_f_measure(recall, precision)
    return Scores(
        ods=ods,
        ois=float(_f_measure(*_recall_precision(np.sum(pooled_at_best, axis=0)))),
        ap=_average_precision(recall, precision),
        threshold=threshold,
        max_recall=float(recall.max()),
        recall=tuple(recall.tolist()),
        precision=tuple(precision.tolist()),
    )


def _recall_precision(counts: NDArray) -> tuple[NDArray, NDArray]:
    recalled, labelled, correct, predicted = counts
    return recalled / np.maximum(labelled, 1), correct / np.maximum(predicted, 1)


def _f_measure(recall: NDArray, precision: NDArray) -> NDArray:
    return 2 * recall * precision / np.maximum(recall + precision, np.finfo(float).tiny)


def _best_f_measure(recall: NDArray, precision: NDArray) -> tuple[float, float]:
    """The best F and its threshold, among 100 points from each threshold to the next."""
    knots = np.arange(len(recall))
    points = np.linspace(0, knots[-1], 99 * knots[-1] + 1)
    f_measures = _f_measure(np.interp(points, knots, recall), np.interp(points, knots, precision))
    threshold = np.interp(points[f_measures.argmax()], knots, threshold_values(len(knots)))
    return float(f_measures.max()), float(threshold)


def _average_precision(recall: NDArray, precision: NDArray) -> float:
    distinct, first = np.unique(recall, return_index=True)
    if len(distinct) < 2:
        return 0.0
    samples = np.interp(np.arange(101) / 100, distinct, precision[first], left=0, right=0)
    return float(samples.sum() / 100)
