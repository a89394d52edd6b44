import cv2
import numpy as np
import pytest
import skimage.draw
import skimage.morphology
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

from mmseg_edge.datasets import PackEdgeInputs, RandomEdgeCrop, Strokes

seeds = st.integers(0, 2**31)
scales = st.sampled_from([0.5, 0.75, 1.0, 1.25, 1.5])
EIGHT_WAY = np.ones((3, 3))


def crop(seed, image, certainties, size, is_merged=False, **options):
    np.random.seed(seed)
    sample = {"img": image, "strokes": Strokes.of(certainties, is_merged)}
    return RandomEdgeCrop(size, **options)(sample)


@settings(max_examples=300)
@given(seeds, scales, st.integers(8, 28), st.integers(8, 28), st.booleans())
def test_a_closed_contour_stays_closed_thin_and_in_place(seed, scale, a, b, four_connected):
    filled = np.zeros((64, 71), bool)
    filled[skimage.draw.ellipse(32, 35, a, b, rotation=seed)] = True
    contour = filled & ~ndimage.binary_erosion(filled, EIGHT_WAY if four_connected else None)
    values = contour * np.random.default_rng(seed).choice(np.float32([0.2, 0.6, 1]), filled.shape)
    result = crop(seed, filled.astype(np.float32), values[None], (128, 128), scales=[scale])

    (line,) = result["strokes"].masks()
    assert ndimage.label(line, EIGHT_WAY)[1] == 1
    assert ndimage.label(~line)[1] == 2
    np.testing.assert_array_equal(skimage.morphology.thin(line), line)
    assert set(np.unique(result["strokes"].highest())) <= set(np.unique(values))
    shape = (result["img"] > 0.5) & ~result["outside"]
    assert ndimage.distance_transform_edt(~shape)[line].max() <= 1.5
    assert ndimage.distance_transform_edt(shape)[line].max() <= 3


@given(seeds)
def test_flips_and_quarter_turns_copy_pixels_exactly(seed):
    values = np.zeros((40, 50), np.float32)
    values[skimage.draw.line(0, 3, 39, 30)] = np.linspace(0.1, 1, 40)
    result = crop(seed, values, values[None], (31, 36), scales=[1], rotations=4)
    np.testing.assert_allclose(result["strokes"].highest(), result["img"], atol=1e-6)
    assert not result["outside"].any()


@given(seeds, scales)
def test_what_lies_beyond_the_image_is_ignored(seed, scale):
    values = np.zeros((2, 40, 60), np.float32)
    values[0, 20], values[1, :, 30] = 1, 0.5
    result = crop(seed, np.zeros((40, 60, 3), np.uint8), values, (128, 128), scales=[scale])
    target = PackEdgeInputs()(result)["data_samples"].gt_edge_map.data[0].numpy()

    assert set(np.unique(target)) == {0, 0.5, 1, 255}
    _, sides, _ = cv2.minAreaRect(np.argwhere(target != 255).astype(np.float32))
    assert sorted(sides) == pytest.approx([40 * scale, 60 * scale], abs=2)


def test_every_angle_and_flip_occurs():
    augment = RandomEdgeCrop((8, 8), scales=[1])
    linears = {tuple(augment._random_matrix((50, 50))[:, :2].round(3).flat) for _ in range(500)}
    assert len(linears) == 32


@given(seeds)
def test_quarter_turns_copy_a_soft_label_whole(seed):
    rng = np.random.default_rng(seed)
    values = (rng.random((40, 50)) * (rng.random((40, 50)) < 0.4)).astype(np.float32)
    result = crop(seed, values, values[None], (31, 36), is_merged=True, scales=[1], rotations=4)
    np.testing.assert_allclose(result["strokes"].highest(), result["img"], atol=1e-6)


@given(seeds, scales)
def test_a_soft_labels_thin_ring_stays_closed(seed, scale):
    values = np.zeros((64, 64), np.float32)
    values[skimage.draw.circle_perimeter(32, 32, 20)] = 0.4
    result = crop(seed, values, values[None], (128, 128), is_merged=True, scales=[scale])
    regions, _ = ndimage.label(result["strokes"].highest() == 0)
    assert 0 != regions[64, 64] != regions[0, 0]
