"""One image's hits and misses at every threshold.

Shapes: H rows by W columns, K annotators, T thresholds. N pixels are ever predicted, and M are
labelled, summed over the annotators. S of the thresholds give different sets of pixels.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..io import ThinMap, as_annotations, as_edge_map, check_sizes_agree
from .matching import match_subsets
from .pair_limit import check_pairs
from .pixels import unravel
from .protocol import Protocol, lowest_values_on
from .suppression import suppress
from .thinning import thin_prefixes


@dataclass(frozen=True)
class Hits:
    """Which pixels of a map, and of its labels, were matched.

    Attributes:
        pixels: The rows (N,) and the columns (N,) of the predicted pixels.
        predicted: (S, N), which of those are on.
        correct: (S, N), which of those any annotator matched.
        recalled: (S, M), which labelled pixels were matched.
        steps: (T,), each threshold's row of those.
    """

    pixels: tuple[NDArray, NDArray]
    predicted: NDArray[np.bool_]
    correct: NDArray[np.bool_]
    recalled: NDArray[np.bool_]
    steps: NDArray[np.intp]

    def counts(self, wanted: NDArray[np.bool_] | None = None) -> NDArray[np.int64]:
        """What `edge_counts` returns, with recall over just the (M,) `wanted` labels."""
        recalled = self.recalled if wanted is None else self.recalled.compress(wanted, axis=1)
        hits, correct, predicted = (
            [np.count_nonzero(row) for row in each]
            for each in (recalled, self.correct, self.predicted)
        )
        labelled = [recalled.shape[1]] * len(hits)
        return np.array([hits, labelled, correct, predicted], np.int64)[:, self.steps]


def edge_counts(
    edge_map: ArrayLike, annotators: Iterable[ArrayLike], protocol: Protocol
) -> NDArray[np.int64]:
    """Count one image's pixels at each threshold.

    Returns:
        (4, T): labelled pixels that were matched, and all labelled pixels, both summed over the
        annotators; then predicted pixels that any annotator matched, and all predicted pixels.
    """
    protocol = protocol.for_map(isinstance(edge_map, ThinMap))
    return find_hits(as_edge_map(edge_map), as_annotations(annotators), protocol).counts()


def find_hits(
    edge_map: NDArray[np.float32],
    annotations: NDArray[np.bool_],
    protocol: Protocol,
    thresholds: NDArray[np.float32] | None = None,
) -> Hits:
    """Match an (H, W) map with (K, H, W) labels at rising `thresholds`, or the protocol's."""
    check_sizes_agree("map", edge_map.shape, annotations)
    if thresholds is None:
        check_matchable(edge_map, annotations, protocol)
    pixels, predicted, steps = _predictions(edge_map, protocol, thresholds)

    recalled = []
    # The spare last column takes the -1 of unmatched labels.
    correct = np.zeros((len(predicted), predicted.shape[1] + 1), bool)
    for annotator in annotations:
        matches = match_subsets(pixels, predicted, annotator, protocol.max_dist)
        recalled.append(matches >= 0)
        np.put_along_axis(correct, matches, True, axis=1)
    return Hits(pixels, predicted, correct[:, :-1], np.hstack(recalled), steps)


def check_matchable(
    edge_map: NDArray[np.float32], annotations: NDArray[np.bool_], protocol: Protocol
) -> None:
    """Refuse quickly a map that is past the limit on pairs, in any of the protocol's scores."""
    # The crisp scores leave no pixel out.
    fullest = protocol.for_crisp_scores() if protocol.crisp else protocol
    check_pairs(
        edge_map, annotations, protocol.max_dist, lambda part: _predictions(part, fullest)[0]
    )


def _predictions(
    edge_map: NDArray[np.float32], protocol: Protocol, thresholds: NDArray[np.float32] | None = None
) -> tuple[tuple[NDArray, NDArray], NDArray[np.bool_], NDArray[np.intp]]:
    """The `pixels`, `predicted` and `steps` of `Hits`."""
    if protocol.nms:
        edge_map = as_edge_map(suppress(edge_map, protocol.nms_radius))
    if thresholds is None:
        thresholds = lowest_values_on(protocol.thresholds)

    # With the strongest pixels first, each threshold keeps a prefix of them.
    values = edge_map.ravel()
    order = np.flatnonzero(values >= thresholds[0])
    order = order[np.argsort(-values[order], kind="stable")]
    lengths = np.searchsorted(-values[order], -thresholds, side="right")
    lengths, steps = np.unique(lengths, return_inverse=True)

    rows, columns = unravel(order, edge_map.shape[1])
    if protocol.thinning:
        predicted = thin_prefixes(rows, columns, lengths)
        ever_predicted = predicted.any(axis=0)
        pixels = rows[ever_predicted], columns[ever_predicted]
        predicted = predicted.compress(ever_predicted, axis=1)
    else:
        pixels, predicted = (rows, columns), np.arange(len(order)) < lengths[:, None]
    return pixels, predicted, steps
