import cv2
import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from scipy import ndimage

from mmseg_edge.apis import EdgeInferencer
from mmseg_edge.benchmark import evaluate, thin
from mmseg_edge.io import read_annotations
from mmseg_edge.prediction import Sizing, Traits
from mmseg_edge.prediction.lines import enlarged_lines
from mmseg_edge.prediction.resizing import resize_map, resize_photo, shrink_photo
from mmseg_edge.ridges import thin_out

shapes = st.tuples(st.integers(1, 90), st.integers(1, 90))
BSDS = Traits(learned_size=(321, 481))


@pytest.fixture(scope="module")
def bundled():
    return EdgeInferencer(device="cpu")


@given(shapes, shapes)
def test_photos_are_resized_as_by_opencv_and_maps_as_by_pytorch(old, new):
    rng = np.random.default_rng(0)
    photo, values = rng.integers(256, size=(*old, 3), dtype=np.uint8), rng.random(old, np.float32)
    difference = resize_photo(photo, new).astype(int) - cv2.resize(photo, new[::-1])
    assert np.abs(difference).max() <= 1
    assert np.count_nonzero(difference) <= 0.01 * difference.size + 3 * max(new)
    expected = torch.nn.functional.interpolate(
        torch.tensor(values)[None, None], new, mode="bilinear"
    )
    np.testing.assert_allclose(resize_map(values, new), expected[0, 0], atol=1e-4)


def test_fine_stripes_shrink_to_their_mean():
    stripes = np.zeros((600, 900, 3), np.uint8)
    stripes[::2, :, 0] = stripes[:, ::3, 1] = 240
    assert np.abs(shrink_photo(stripes, (61, 97)) - np.array([120, 80, 0])).max() <= 6


@pytest.mark.parametrize(
    ("sizing", "traits", "shape", "seen"),
    [
        (Sizing(), BSDS, (480, 640), (480, 640)),
        (Sizing(), BSDS, (3000, 4000), (480, 640)),
        (Sizing(), BSDS, (1000, 12000), (160, 1920)),
        (Sizing(), Traits(learned_size=(3000, 4000)), (4000, 3000), (4000, 3000)),
        (Sizing(), Traits(), (3000, 4000), (3000, 4000)),
        (Sizing(), Traits(1.25, learned_size=(321, 481)), (3000, 4000), (600, 800)),
        (Sizing("full"), BSDS, (3000, 4000), (3000, 4000)),
        (Sizing(1000), Traits(1.25), (3000, 4000), (750, 1000)),
        (Sizing(scales=[0.2]), BSDS, (3000, 4000), (600, 800)),
        (Sizing("auto", [0.5]), BSDS, (3000, 4000), (240, 320)),
    ],
)
def test_what_the_network_sees(sizing, traits, shape, seen):
    assert [view for view, _ in sizing.plan(shape, traits).views] == [seen]


@pytest.mark.parametrize("settings", [{}, {"size": 400}, {"scales": 0.2}], ids=str)
def test_a_large_disc_gets_one_closed_line_on_its_rim(settings):
    y, x = np.ogrid[:2000, :3000]
    off_rim = np.hypot(y - 941, x - 1563) - 620
    grain = np.random.default_rng(0).integers(12, size=(2000, 3000, 1), dtype=np.uint8)
    photo = np.where(off_rim[..., None] < 0, np.uint8([200, 150, 60]), np.uint8([40, 70, 110]))
    inferencer = EdgeInferencer(device="cpu", **settings)
    edges = inferencer(photo + grain) >= inferencer.threshold
    assert np.abs(off_rim[edges]).max() < 2
    assert ndimage.label(~edges)[1] == 2
    assert edges.sum() < 1.01 * thin(edges).sum()


@settings(max_examples=20)
@given(st.floats(0, np.pi), st.floats(-0.8, 0.8))
def test_a_ridge_that_is_a_little_off_moves_onto_the_contour(angle, error):
    def distance(zoom):
        y, x = (np.indices((40 * zoom, 40 * zoom)) + 0.5) / zoom - 20
        return y * np.cos(angle) + x * np.sin(angle)

    soft = np.exp(-((distance(1) - error) ** 2) / 3).astype(np.float32)
    photo = np.repeat(np.where(distance(9) > 0, 180, 60).astype(np.uint8)[..., None], 3, axis=2)
    lines = enlarged_lines(thin_out(soft), soft, photo)[60:-60, 60:-60] > 0.3
    assert 9 * np.abs(distance(9)[60:-60, 60:-60][lines]).max() < 1.6
    assert ndimage.label(~lines)[1] == 2


@pytest.mark.parametrize("shape", [(900, 1200), (20, 20_000), (3000, 2)])
def test_a_blank_or_narrow_photo_has_no_edges(bundled, shape):
    edge_map = bundled(np.full(shape, 128, np.uint8), size="auto" if min(shape) != 2 else 100)
    assert edge_map.shape == shape
    assert edge_map.max() < bundled.threshold


def test_photos_enlarged_seven_times_score_as_the_originals_do(bundled, real_data):
    """These are training images, so this compares two paths and is no score."""
    root = real_data / "BSR/BSDS500/data"
    paths = sorted(root.glob("images/val/*.jpg"))[::4]
    labels = [read_annotations(root / f"groundTruth/val/{each.stem}.mat") for each in paths]
    maps = []
    for image in map(Image.open, paths):
        lines = bundled(image.resize((7 * image.width, 7 * image.height)))
        maps.append(ndimage.maximum_filter1d(lines.reshape(image.height, 7, -1).max(1), 7)[:, 3::7])
    assert evaluate(maps, labels, nms=False).ods > evaluate(bundled(paths), labels).ods - 0.01
