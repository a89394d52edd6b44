import numpy as np
import pytest
from PIL import Image, ImageDraw

from mmseg_edge.apis import PillowDetector


@pytest.fixture(scope="module")
def detector():
    return PillowDetector.from_pretrained("bundled").to("cpu")


def disc(mode="RGB"):
    image = Image.new("RGB", (200, 200), "navy")
    ImageDraw.Draw(image).ellipse((40, 40, 159, 159), "orange")
    return image.convert(mode)


# As controlnet_aux 0.0.10 resizes: twice, each time by the shorter side and to multiples of 64.
@pytest.mark.parametrize(
    ("size", "resolutions", "expected"),
    [
        ((481, 321), (), (768, 512)),
        ((300, 500), (128, 512), (512, 768)),
        ((640, 360), (160, 100), (192, 128)),
    ],
)
def test_sizes_are_those_of_controlnet_aux(detector, size, resolutions, expected):
    result = detector(Image.new("RGB", size), *resolutions)
    assert (result.size, result.mode) == (expected, "RGB")


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "L", "P"])
def test_edges_are_white_on_black_in_either_type(detector, mode):
    result = np.array(detector(disc(mode), 192, 192))
    assert result[96, 35:42].max() > 150
    assert result[96, 80:110].max() < 20
    array = detector(
        input_image=disc(mode), detect_resolution=192, image_resolution=192, output_type="np"
    )
    assert array.dtype == np.uint8
    np.testing.assert_array_equal(array, result)


def test_a_scribble_is_a_hard_broad_line_at_the_results_size(detector):
    scribble = detector(disc(), 192, 512, scribble=True, output_type="np")[..., 0]
    radii = np.hypot(*(np.argwhere(scribble) - 255.5).T)
    assert np.unique(scribble).tolist() == [0, 255]
    assert radii.mean() == pytest.approx(0.3 * 512, abs=2)
    assert len(radii) / (2 * np.pi * radii.mean()) == pytest.approx(13, abs=1)


def test_safe_gives_three_levels(detector):
    assert np.unique(detector(disc(), 192, 192, safe=True)).tolist() == [0, 128, 255]


@pytest.mark.parametrize(
    "settings", [{"output_type": "pt"}, {"detect_resolution": 0}, {"image_resolution": 10**6}]
)
def test_bad_settings_are_refused(detector, settings):
    with pytest.raises(ValueError, match=r"output_type|resolution"):
        detector(disc(), **settings)
