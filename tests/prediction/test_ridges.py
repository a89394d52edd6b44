"""Suppression in NumPy, held to its twin in PyTorch."""

import numpy as np
import pytest
import references
import torch
from hypothesis import given
from hypothesis import strategies as st

from mmseg_edge.ops.nms import edge_nms, near_ties
from mmseg_edge.ridges import NEAR_TIE, thin_out


@given(
    st.integers(0, 2**31), st.integers(3, 40), st.integers(3, 40), st.integers(1, 4), st.booleans()
)
def test_both_keep_the_same_pixels(seed, height, width, radius, smooths):
    edge_map = np.random.default_rng(seed).random((height, width), np.float32)
    twin = edge_nms(torch.tensor(edge_map)[None, None], radius=radius, as_scorer=smooths)[0, 0]
    _, margin = references.ridges(edge_map.astype(float), radius)
    assert (np.abs(thin_out(edge_map, radius, smooths) - twin.numpy()) < 1e-6)[margin > 1e-4].all()


@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (9, 1), (2, 2), (2, 30)])
def test_also_in_the_smallest_maps(shape):
    edge_map = np.random.default_rng(0).random(shape, np.float32)
    for smooths in False, True:
        twin = edge_nms(torch.tensor(edge_map)[None, None], radius=2, as_scorer=smooths)[0, 0]
        np.testing.assert_allclose(thin_out(edge_map, 2, smooths), twin, atol=1e-6)


@given(st.integers(0, 2**31), st.floats(0.2, 2))
def test_an_offset_dims_what_the_map_would_keep_on_that_background(seed, offset):
    edge_map = 0.2 * np.random.default_rng(seed).random((40, 50), np.float32)
    found, plain = thin_out(edge_map, offset=offset), thin_out(edge_map)
    lifted = thin_out(edge_map + np.float32(offset))
    assert np.mean((found > 0) != (lifted > 0)) < 0.005
    assert (found[plain > 0] == plain[plain > 0]).all()
    assert 0 < found[plain == 0].max() <= 0.2 * NEAR_TIE
    twin = near_ties(torch.tensor(edge_map)[None, None], offset, NEAR_TIE)[0, 0].numpy()
    assert np.mean(np.abs(found - twin) > 1e-6) < 0.002
