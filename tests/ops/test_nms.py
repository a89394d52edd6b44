import numpy as np
import pytest
import references
import torch
from hypothesis import given
from hypothesis import strategies as st

from mmseg_edge.ops import ridge_mask


@given(st.integers(0, 2**31), st.integers(3, 30), st.integers(3, 30), st.integers(1, 3))
def test_equals_the_scipy_version(seed, height, width, radius):
    edge_map = np.random.default_rng(seed).random((height, width))
    expected, margin = references.ridges(edge_map, radius)
    actual = ridge_mask(torch.tensor(edge_map)[None, None], radius)[0, 0].numpy()
    assert (actual == expected)[margin > 1e-4].all()


@pytest.mark.parametrize("transposed", [False, True])
def test_a_straight_band_keeps_only_its_middle(transposed):
    band = torch.exp(-((torch.arange(31.0) - 15) ** 2) / 8).expand(1, 1, 31, 31)
    mask = ridge_mask(band.mT).mT if transposed else ridge_mask(band)
    assert mask[..., 15].all()
    assert mask[..., 10:21].sum() == 31
