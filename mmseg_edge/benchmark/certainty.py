"""How far the annotators of an image agree on each of its edge pixels.

Shapes: K annotators, H rows by W columns.
"""

from collections.abc import Iterable
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..io import as_annotations
from .matching import check_max_dist, match_subsets
from .pixels import rows_and_columns


def annotator_certainties(
    annotators: Iterable[ArrayLike], max_dist: float = 0.0075
) -> NDArray[np.float32]:
    """Give each annotator's pixels the share of annotators who drew them, as (K, H, W).

    Another annotator agrees on a pixel if the benchmark's matching pairs it with one of theirs.
    With `max_dist=0` only the very same pixel counts, which is plain label averaging.
    """
    check_max_dist(max_dist)
    annotations = as_annotations(annotators)
    pixels = [rows_and_columns(edges) for edges in annotations]
    votes = [np.ones(len(rows), np.float32) for rows, _ in pixels]
    for first, second in combinations(range(len(annotations)), 2):
        matches = _match_all(pixels[first], annotations[second], max_dist)
        votes[first][matches[matches >= 0]] += 1
        votes[second][matches >= 0] += 1
    certainties = np.zeros(annotations.shape, np.float32)
    certainties[annotations] = np.concatenate(votes) / len(annotations)
    return certainties


def matched_certainty(
    edges: NDArray[np.bool_], annotations: NDArray[np.bool_], max_dist: float
) -> NDArray[np.float32]:
    """Give each pixel of an (H, W) mask the share of the K annotators who match it.

    >>> edges, annotations = np.zeros((100, 100), bool), np.zeros((2, 100, 100), bool)
    >>> edges[[10, 12]], annotations[0, 9], annotations[1, 50] = True, True, True
    >>> matched_certainty(edges, annotations, 0.03)[[9, 10, 12, 50], 0].tolist()
    [0.0, 0.5, 0.0, 0.0]
    """
    pixels = rows_and_columns(edges)
    votes = np.zeros(len(pixels[0]), np.float32)
    for annotator in annotations:
        matches = _match_all(pixels, annotator, max_dist)
        votes[matches[matches >= 0]] += 1
    certainty = np.zeros(edges.shape, np.float32)
    certainty[pixels] = votes / len(annotations)
    return certainty


def certainty_map(annotators: Iterable[ArrayLike], max_dist: float = 0.0075) -> NDArray[np.float32]:
    """Merge one image's (H, W) annotations into RankED's training target, in [0, 1].

    Strokes that lie within `max_dist` of the image's diagonal of each other support each other:

    >>> first, second = np.zeros((2, 100, 100), bool)
    >>> first[10], second[11], second[50] = True, True, True
    >>> certainty_map([first, second])[[10, 11, 50, 90], 0].tolist()
    [1.0, 1.0, 0.5, 0.0]
    """
    return annotator_certainties(annotators, max_dist).max(axis=0)


def _match_all(pixels: tuple[NDArray, NDArray], annotator: NDArray, max_dist: float) -> NDArray:
    return match_subsets(pixels, np.ones((1, len(pixels[0])), bool), annotator, max_dist)[0]
