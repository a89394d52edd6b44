import numpy as np
import pytest
import references
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from mmseg_edge.benchmark import suppress
from mmseg_edge.ops import edge_nms, smooth


@given(st.integers(0, 2**31), st.integers(3, 30), st.integers(3, 30), st.integers(1, 3))
def test_equals_the_scipy_version(seed, height, width, radius):
    edge_map = np.random.default_rng(seed).random((height, width))
    expected, margin = references.ridges(edge_map, radius)
    actual = edge_nms(torch.tensor(edge_map)[None, None], radius=radius)[0, 0].numpy()
    assert (actual == edge_map * expected)[margin > 1e-4].all()


@pytest.mark.parametrize("height", [0.05, 1.0])
def test_horizontal_and_vertical_bands_keep_only_their_middle(height):
    band = height * torch.exp(-((torch.arange(31.0) - 15) ** 2) / 8).expand(1, 1, 31, 31)
    vertical = edge_nms(band)
    assert torch.equal(vertical, edge_nms(band.mT).mT)
    assert (vertical[..., 15] == height).all()
    assert vertical[..., 5:26].count_nonzero() == 31


@pytest.mark.parametrize("radius", [12, 25.5, 40])
def test_a_ring_keeps_its_ridge_at_every_angle(radius):
    y, x = np.indices((101, 101)) - 50
    off_ring = np.hypot(y, x) - radius
    ring = np.exp(-(off_ring**2) / 8)
    kept = edge_nms(torch.tensor(ring)[None, None])[0, 0].numpy() > 0.01
    on_ridge = kept & (np.abs(off_ring) < 1)
    # With no gap at any angle, the ridge cuts the ring's inside off from its outside.
    assert ndimage.label(~on_ridge)[1] == 2
    # The benchmark's normal is unsure where a tight curve's flank inflects, and leaves specks.
    assert on_ridge.sum() > 0.85 * kept.sum()
    assert kept.sum() < 1.3 * 2 * np.pi * radius


@pytest.mark.parametrize("alpha", [0, 0.4, 1])
def test_the_gradient_is_one_on_maxima_and_alpha_elsewhere(alpha):
    maps = torch.rand(2, 1, 20, 30, requires_grad=True)
    thin, incoming = edge_nms(maps, alpha), torch.randn(2, 1, 20, 30)
    thin.backward(incoming)
    assert 0 < thin.count_nonzero() < thin.numel()
    torch.testing.assert_close(maps.grad, incoming * torch.where(thin > 0, 1, alpha))


def test_images_of_a_batch_do_not_affect_each_other():
    maps = torch.rand(3, 1, 17, 23)
    assert torch.equal(edge_nms(maps), torch.cat([edge_nms(each[None]) for each in maps]))


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float64])
@pytest.mark.parametrize("size", [(1, 1), (1, 9), (9, 1), (2, 2), (9, 9)])
def test_any_size_and_float_type(size, dtype):
    maps = torch.rand(1, 1, *size).to(dtype)
    thin = edge_nms(maps)
    assert thin.dtype == dtype
    assert torch.equal(thin.float(), edge_nms(maps.float()))


def test_it_never_leaves_the_device():
    # A meta tensor has no values, so any transfer or branch on them would fail.
    maps = torch.empty(2, 1, 20, 30, device="meta", requires_grad=True)
    edge_nms(maps).sum().backward()
    assert maps.grad.is_meta


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
def test_cuda_agrees_with_the_cpu():
    maps = torch.rand(2, 1, 64, 64)
    assert (edge_nms(maps.cuda()).cpu() != edge_nms(maps)).float().mean() < 0.001


@pytest.mark.parametrize(
    ("maps", "settings", "message"),
    [
        (torch.rand(9, 9), {}, r"\(B, 1, H, W\)"),
        (torch.ones(1, 1, 9, 9, dtype=torch.uint8), {}, "floats"),
        (torch.rand(1, 1, 9, 9), {"alpha": 4}, "alpha"),
        (torch.rand(1, 1, 9, 9), {"radius": 0}, "radius"),
    ],
)
def test_bad_input_is_refused(maps, settings, message):
    with pytest.raises(ValueError, match=message):
        edge_nms(maps, **settings)


def test_as_the_scorer_it_gives_the_scorers_map_and_a_gradient():
    maps = smooth(torch.rand(1, 1, 30, 40), 2).requires_grad_()
    thin = edge_nms(maps, as_scorer=True)
    assert torch.equal(
        (255 * thin[0, 0]).round(), torch.tensor(suppress(maps.detach()[0, 0])).float()
    )
    thin[..., 8:-8, 8:-8].sum().backward()
    assert 0.4 - 1e-6 <= maps.grad[..., 10:-10, 10:-10].min() < maps.grad.max() <= 1 + 1e-6
