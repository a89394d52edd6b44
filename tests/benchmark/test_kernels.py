import math

import numpy as np
import pytest
import references
import skimage.morphology
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

from mmseg_edge.benchmark import matching, thin

seeds = st.integers(0, 2**31)
densities = st.sampled_from([0.0, 0.05, 0.2, 0.5, 1.0])


@given(seeds, st.integers(1, 40), st.integers(1, 40), densities, st.sampled_from([0, 1, 3]))
def test_thinning_equals_scikit_image(seed, height, width, density, blur):
    noise = ndimage.gaussian_filter(np.random.default_rng(seed).random((height, width)), blur)
    mask = noise <= np.quantile(noise, density)
    np.testing.assert_array_equal(thin(mask), skimage.morphology.thin(mask))


@settings(max_examples=150)
@given(seeds, densities, densities, st.sampled_from([0.0, 0.04, 0.07, 0.1]))
def test_every_matching_is_as_good_as_scipys(seed, candidate_density, label_density, max_dist):
    rng = np.random.default_rng(seed)
    shape = (8, 30)
    candidates = np.argwhere(rng.random(shape) < candidate_density)
    annotator = rng.random(shape) < label_density
    labels = np.argwhere(annotator)
    # Subsets that mostly grow, with some coming and going, and then shrink.
    order = rng.random(len(candidates))
    subsets = np.array(
        [order + rng.normal(0, 0.1, len(order)) < share for share in (0.1, 0.3, 0.5, 2, 0.6, 0.2)]
    )
    radius = max_dist * math.hypot(*shape)

    all_matches = matching.match_subsets(tuple(candidates.T), subsets, annotator, max_dist)
    for present, matches in zip(subsets, all_matches, strict=True):
        chosen = matches[matches >= 0]
        distances = np.hypot(*(candidates[chosen] - labels[matches >= 0]).T)
        assert present[chosen].all()
        assert len(set(chosen)) == len(chosen)
        assert (distances <= radius).all()
        expected = references.best_matching(candidates[present], labels, radius)
        assert (len(chosen), np.rint(100 * distances).sum()) == expected


def test_too_many_pairs_are_refused():
    full = np.ones((500, 500), bool)
    with pytest.raises(ValueError, match="pairs of pixels"):
        matching.match_subsets(np.nonzero(full), full.reshape(1, -1), full, 0.1)
