"""The BSDS region benchmark: covering, probabilistic Rand index and variation of information.

Shapes: K annotators, H rows by W columns, T thresholds.
"""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ..io import check_sizes_agree, naming
from ..io.files import check_folders
from ..io.label_folders import pair_with_labels
from ..io.region_files import as_region_numbers, as_ucm2, read_regions, read_segmentations
from ..threads import in_threads

THRESHOLDS = np.arange(1, 100) / 100


class Best(NamedTuple):
    """A measure at its best `threshold` for all images, and with each image at its own."""

    ods: float
    threshold: float
    ois: float


class RegionScores(NamedTuple):
    """Higher is better for `covering` and `pri`, and lower for `vi`, which is in bits."""

    covering: Best
    pri: Best
    vi: Best


def evaluate_regions(
    regions: Iterable[ArrayLike],
    segmentations: Iterable[Iterable[ArrayLike]],
    workers: int | None = None,
) -> RegionScores:
    """Score each image's `ucm2`, or its (H, W) region numbers, against its annotators' numbers.

    >>> halves = np.arange(8).repeat(8).reshape(8, 8) // 4
    >>> [round(each.ods, 2) for each in evaluate_regions([0 * halves], [[halves]])]
    [0.5, 0.49, 1.0]
    """
    pairs = zip(regions, segmentations, strict=True)
    return _pooled(list(in_threads(lambda pair: _measure(*pair), pairs, workers)))


def evaluate_region_folders(
    regions: str | Path,
    labels: str | Path,
    only: Collection[str] | None = None,
    workers: int | None = None,
) -> RegionScores:
    """`evaluate_regions` for a folder of .mat or .png files, and one of BSDS-style .mat labels."""

    def measure(files: tuple[Path, list[Path]]) -> tuple[NDArray, int]:
        found = read_regions(files[0])
        drawn = [each for path in files[1] for each in read_segmentations(path)]
        with naming(files[0]):
            return _measure(found, drawn)

    check_folders(regions, labels)
    pairs = pair_with_labels(Path(regions), (".mat", ".png"), Path(labels), only)
    return _pooled(list(in_threads(measure, pairs, workers)))


def _pooled(images: list[tuple[NDArray, int]]) -> RegionScores:
    if not images:
        raise ValueError("there are no images to score")
    measures, pixels = map(np.array, zip(*images, strict=True))
    scores = []
    # Covering pools the annotated pixels of all images, and the others are means over images.
    for index, (weights, sign) in enumerate([(pixels, 1), (None, 1), (None, -1)]):
        values = sign * measures[..., index]
        curve = np.average(values, axis=0, weights=weights)
        ods, ois = curve.max(), np.average(values.max(axis=1), weights=weights)
        scores.append(Best(float(sign * ods), float(THRESHOLDS[curve.argmax()]), float(sign * ois)))
    return RegionScores(*scores)


def _measure(regions: ArrayLike, segmentations: Iterable[ArrayLike]) -> tuple[NDArray, int]:
    """The (T, 3) measures of one image, and how many pixels its annotators numbered."""
    truths, regions = (
        np.stack([as_region_numbers(each) for each in segmentations]),
        np.asarray(regions),
    )
    if regions.shape == tuple(2 * side + 1 for side in truths.shape[1:]):
        finest, groupings = _cuts(as_ucm2(regions))
    else:
        finest = as_region_numbers(regions)
        check_sizes_agree("map of regions", finest.shape, truths)
        groupings = iter([np.arange(finest.max() + 1)])

    # The annotators' regions, numbered through, and their overlaps with the finest ones.
    counts = truths.max(axis=(1, 2)) + 1
    truths += (counts.cumsum() - counts)[:, None, None]
    codes, overlaps = np.unique(finest * counts.sum() + truths, return_counts=True)
    own, drawn = np.divmod(codes, counts.sum())
    rows = [_compare(each[own], drawn, overlaps, len(truths)) for each in groupings]
    return np.broadcast_to(rows, (len(THRESHOLDS), 3)), truths.size


def _cuts(ucm: NDArray) -> tuple[NDArray, Iterator[NDArray]]:
    """The (H, W) regions at the lowest threshold, and for each threshold which of them are one."""
    pixels = np.arange(ucm[1::2, 1::2].size).reshape(ucm[1::2, 1::2].shape)
    cracks = np.r_[ucm[1::2, 2:-1:2].ravel(), ucm[2:-1:2, 1::2].ravel()]
    one = np.r_[pixels[:, :-1].ravel(), pixels[:-1].ravel()]
    other = np.r_[pixels[:, 1:].ravel(), pixels[1:].ravel()]

    def joined(pairs: NDArray, count: int) -> NDArray:
        links = coo_array((np.ones(pairs.shape[1], bool), tuple(pairs)), (count, count))
        return connected_components(links, directed=False)[1].astype(np.int64)

    is_open = cracks <= THRESHOLDS[0]
    finest = joined(np.stack([one[is_open], other[is_open]]), pixels.size)
    pairs, levels = finest[np.stack([one[~is_open], other[~is_open]])], cracks[~is_open]
    count = finest.max() + 1
    _, firsts = np.unique(pairs[0] * count + pairs[1] + 1j * levels, return_index=True)
    pairs, levels = pairs[:, firsts], levels[firsts]
    groupings = (joined(pairs[:, levels <= each], count) for each in THRESHOLDS)
    return finest.reshape(pixels.shape), groupings


def _compare(own: NDArray, drawn: NDArray, overlaps: NDArray, annotators: int) -> list:
    """The three measures from the overlaps of our regions with those of all annotators."""
    codes, cells = np.unique(own * (drawn.max() + 1) + drawn, return_inverse=True)
    own, drawn = np.divmod(codes, drawn.max() + 1)
    shared = np.bincount(cells, overlaps)
    own_areas, drawn_areas = np.bincount(own, shared) / annotators, np.bincount(drawn, shared)
    pixels = own_areas.sum()

    best = np.zeros(len(drawn_areas))
    np.maximum.at(best, drawn, shared / (own_areas[own] + drawn_areas[drawn] - shared))
    # Pairs of pixels that one side keeps together and the other parts.
    disputed = (
        own_areas @ own_areas + (drawn_areas @ drawn_areas - 2 * shared @ shared) / annotators
    )
    surprise = shared @ np.log2(own_areas[own] * drawn_areas[drawn] / shared**2)
    return [
        best @ drawn_areas / (annotators * pixels),
        1 - disputed / max(pixels * (pixels - 1), 1),
        surprise / (annotators * pixels),
    ]
