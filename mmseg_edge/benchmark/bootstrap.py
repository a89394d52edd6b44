"""How much scores, and differences between them, owe to the choice of images and of seeds."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .results import Result, check_same_benchmark, check_same_settings
from .scores import Scores, counts_at_best, scores_of_totals

_SCORES = ("ods", "ois", "ap")
_RESAMPLES = 2000


class Estimate(NamedTuple):
    """A value, and its 95% interval."""

    value: float
    low: float
    high: float


def intervals(result: Result) -> dict[str, Estimate]:
    """The percentile bootstrap intervals of `ods`, `ois` and `ap`, the same each time."""
    return _estimates(_values(result), _resampled(result))


def compare(first: Result, second: Result) -> dict[str, Estimate]:
    """`first` minus `second` in `ods`, `ois` and `ap`, drawing the same images for both."""
    return _estimates(*_differences(first, second))


def compare_runs(firsts: Sequence[Result], seconds: Sequence[Result]) -> dict[str, Estimate]:
    """`compare` for two methods that were each trained several times, paired by seed.

    A few seeds are too few to resample. So the mean difference gets a t interval, whose variance
    is that over the images plus that over the seeds, with Satterthwaite's degrees of freedom.
    """
    from scipy.special import stdtrit

    pairs = [_differences(*pair) for pair in zip(firsts, seconds, strict=True)]
    values, resampled = (np.array(each) for each in zip(*pairs, strict=True))
    seed_freedom, image_freedom = max(len(pairs) - 1, 1), len(firsts[0].names) - 1
    of_images = resampled.mean(axis=0).var(axis=0)
    of_seeds = values.var(axis=0) / seed_freedom
    variance = of_images + of_seeds
    share = of_seeds / np.maximum(variance, np.finfo(float).tiny)
    freedom = 1 / (share**2 / seed_freedom + (1 - share) ** 2 / image_freedom)
    mean, margin = values.mean(axis=0), stdtrit(freedom, 0.975) * np.sqrt(variance)
    return _named(mean, mean - margin, mean + margin)


def _values(scores: Scores) -> NDArray[np.float64]:
    return np.array([getattr(scores, name) for name in _SCORES])


def _differences(first: Result, second: Result) -> tuple[NDArray, NDArray]:
    """As measured, and in each resample."""
    _check_comparable(first, second)
    return _values(first) - _values(second), _resampled(first) - _resampled(second)


def _by_name(result: Result) -> NDArray[np.int64]:
    return result.counts[np.argsort(result.names, kind="stable")]


def _resampled(result: Result) -> NDArray[np.float64]:
    """The three scores of each resample; the draws depend only on the number of images."""
    counts = _by_name(result).astype(float)
    size, random = len(counts), np.random.default_rng(0)
    draws = (random.integers(size, size=size) for _ in range(_RESAMPLES))
    times_drawn = np.array([np.bincount(each, minlength=size) for each in draws], float)
    totals = np.tensordot(times_drawn, counts, 1), times_drawn @ counts_at_best(counts)
    return np.array([_values(each) for each in map(scores_of_totals, *totals)])


def _estimates(values: NDArray, resampled: NDArray) -> dict[str, Estimate]:
    return _named(values, *np.quantile(resampled, [0.025, 0.975], axis=0))


def _named(*columns: NDArray) -> dict[str, Estimate]:
    return dict(zip(_SCORES, map(Estimate._make, np.transpose(columns).tolist()), strict=True))


def _check_comparable(first: Result, second: Result) -> None:
    check_same_benchmark(first, second)
    check_same_settings(first, second, "thresholds", "thinning")
    # Some maps are thin already, so one result may have no suppression.
    if first.settings.nms and second.settings.nms:
        check_same_settings(first, second, "nms_radius")
    if len(first.names) < 2:
        raise ValueError("one image cannot tell a difference from noise")
