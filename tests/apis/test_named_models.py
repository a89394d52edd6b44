"""What the shipped weights draw. `large` runs only beside real data, as it downloads encoders."""

from itertools import pairwise

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from scipy.ndimage import distance_transform_edt as distance
from scipy.ndimage import gaussian_filter, rotate

from mmseg_edge.apis import EdgeInferencer
from mmseg_edge.benchmark import evaluate
from mmseg_edge.io import read_annotations
from mmseg_edge.io.photos import read_photo
from mmseg_edge.prediction import Predictor

FAULTS = {
    "clean": lambda picture: picture,
    "dark": lambda picture: picture / 5,
    "blurred": lambda picture: gaussian_filter(picture, 1.5),
    "noisy": lambda picture: picture + np.random.default_rng(0).normal(0, 10, picture.shape),
}


@pytest.fixture(scope="module", params=["bundled", "large"])
def model(request):
    if request.param == "large":
        request.getfixturevalue("real_data")
    return EdgeInferencer(request.param, "cpu")


def predict(model, picture):
    if picture.ndim == 2:
        picture = np.dstack(3 * [picture.clip(0, 255).astype(np.uint8)])
    return Predictor(model.network, model.sizing).predict([picture])[0]


def edges(prediction, detail=0.5):
    return prediction.at(detail).thin() >= prediction.at(detail).threshold


@pytest.mark.parametrize(("fault", "turn"), zip(FAULTS, (0, 0, 30, 45), strict=True))
@pytest.mark.parametrize("shift", [0, 5, 11])
def test_a_rectangle_gets_its_outline_and_nothing_else(model, shift, fault, turn):
    box = np.zeros((144, 176))
    box[40 + shift : 95 + shift, 44 + shift : 125 + shift] = 1
    box = rotate(box, turn, reshape=False, order=1)
    prediction = predict(model, FAULTS[fault](40 + 160 * box))
    from_outline = np.maximum(distance(box > 0.5), distance(box <= 0.5))
    for drawn in (edges(prediction, detail) for detail in (0, 0.5, 1)):
        assert (distance(~drawn)[from_outline <= 1] <= 3).mean() > 0.95
        assert not drawn[from_outline > 5].any()


@pytest.mark.parametrize("levels", [(40, 200), (140, 100)])
def test_a_shift_of_one_pixel_hardly_changes_a_steps_strength(model, levels):
    rows = np.arange(96)[:, None].repeat(96, 1)
    maps = [predict(model, np.where(rows < row, *levels)).thin() for row in range(40, 57)]
    strengths = [np.median(each[:, 10:-10].max(axis=0)) for each in maps]
    assert min(strengths) > model.threshold
    assert np.abs(np.diff(strengths)).max() <= 0.1


@pytest.mark.parametrize("level", [0, 128, 255])
def test_a_blank_page_stays_blank(model, level):
    assert not edges(predict(model, np.full((100, 150), level)), 1).any()


def test_the_finest_detail_draws_lettering(model):
    page = Image.new("L", (240, 80), 245)
    ImageDraw.Draw(page).text((12, 25), "Edges of 12 letters", 20, ImageFont.load_default(24))
    ink, drawn = np.array(page) < 128, edges(predict(model, np.array(page)), 1)
    assert (distance(~drawn)[ink] <= 2).mean() > 0.95
    assert not drawn[distance(~ink) > 3].any()


def test_on_photos_lines_are_crisp_and_more_detail_adds_to_them(model, real_data):
    """These are training images, so this guards the prediction path and is no score."""
    root = real_data / "BSR/BSDS500/data"
    images = sorted(root.glob("images/val/*.jpg"))[::17]
    labels = [read_annotations(root / f"groundTruth/val/{each.stem}.mat") for each in images]
    predictions = [predict(model, read_photo(each)) for each in images]
    standard = evaluate([each.thin() for each in predictions], labels).ods
    assert evaluate([each.soft() for each in predictions], labels, crisp=True).crisp.ods > (
        standard - 0.02
    )
    assert standard > 0.78
    drawn = [[edges(each, detail) for each in predictions] for detail in np.linspace(0, 1, 5)]
    counts = [sum(map(np.sum, each)) for each in drawn]
    assert counts == sorted(counts)
    assert counts[-1] > 1.5 * counts[0]
    for fewer, more in pairwise(drawn):
        moves = np.concatenate([distance(~b)[a] for a, b in zip(fewer, more, strict=True)])
        assert (moves < 1.5).mean() > 0.95
