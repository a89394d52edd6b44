import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage
from scipy.spatial import KDTree

from mmseg_edge.apis import EdgeInferencer
from mmseg_edge.apis.rendering import strokes_of
from mmseg_edge.benchmark import evaluate
from mmseg_edge.crests import find_crests
from mmseg_edge.drawing import Strokes, draw, trace
from mmseg_edge.io import read_annotations
from mmseg_edge.io.photos import list_photos, read_photo
from mmseg_edge.prediction import Predictor, Sizing
from mmseg_edge.ridges import fade_border

ROWS, COLUMNS = np.mgrid[:100, :120]


@pytest.fixture(scope="module")
def inferencer():
    return EdgeInferencer(device="cpu")


def ridge(distances):
    return (0.9 * np.exp(-(distances**2) / 4)).astype(np.float32)


def pieces(mask):
    return np.bincount(ndimage.label(mask, np.ones((3, 3)))[0].ravel())[1:]


def polyline(*points, shape=(40, 60)):
    return Strokes(np.array(points, float), np.array([len(points)]), np.ones(1), shape)


@given(st.floats(50, 70), st.floats(45, 55), st.floats(8, 35))
@settings(max_examples=25)
def test_a_circle_is_one_loop_within_a_fifth_of_a_pixel(x, y, radius):
    soft = ridge(np.hypot(COLUMNS - x, ROWS - y) - radius)
    (stroke,) = trace(find_crests(soft, soft, 0.3), 0.3)
    assert (stroke.points[0] == stroke.points[-1]).all()
    assert abs(np.hypot(*(stroke.points - (x, y)).T) - radius).max() < 0.2
    assert stroke.strength == pytest.approx(0.88, abs=0.02)


@pytest.mark.parametrize("angle", [0, 0.3, np.pi / 4, 1.2])
def test_crossing_lines_run_through_each_other_to_the_border(angle):
    normals = np.array([[np.cos(each), np.sin(each)] for each in (angle, angle + np.pi / 2)])
    soft = ridge(np.dstack([COLUMNS - 60.3, ROWS - 50.2]) @ normals.T).max(axis=2)
    strokes = trace(find_crests(fade_border(soft.copy()), soft, 0.3), 0.3)
    assert len(strokes) == 2
    for stroke in strokes:
        assert abs((stroke.points - (60.3, 50.2)) @ normals.T).max(axis=0).min() < 1
        assert all(x in (0, 119) or y in (0, 99) for x, y in stroke.points[[0, -1]])


def test_a_stem_is_led_up_to_its_bar_and_a_spur_is_dropped():
    thin = np.zeros((100, 120))
    thin[30, 20:100] = thin[34:80, 60] = thin[27:30, 40] = 0.8
    strokes = trace(thin, 0.5)
    expected = np.zeros_like(thin, bool)
    expected[30, 20:100] = expected[30:80, 60] = True
    assert len(strokes) == 2
    np.testing.assert_array_equal(draw(strokes) > 0, expected)


def test_a_line_at_the_threshold_is_kept_only_with_a_stronger_part():
    thin = np.zeros((100, 120))
    thin[30, 20:100] = thin[60, 20:100] = 0.42
    thin[60, 50:55] = 0.6
    (stroke,) = trace(thin, 0.4)
    assert stroke.points[[0, -1]].tolist() == [[20, 60], [99, 60]]
    assert len(trace(np.sign(thin), 1)) == 2


def test_a_wide_gap_and_a_parallel_line_are_not_bridged():
    thin = np.zeros((100, 120))
    thin[30, 20:50] = thin[30, 60:100] = thin[35, 20:50] = 0.8
    np.testing.assert_array_equal(draw(trace(thin, 0.5)) > 0, thin > 0)


@given(st.integers(0, 999), st.integers(2, 70), st.integers(2, 70), st.floats(0, 2))
@settings(max_examples=60)
def test_any_map_gives_whole_strokes_inside_it(seed, height, width, blur):
    noise = ndimage.gaussian_filter(np.random.default_rng(seed).random((height, width)), blur)
    strokes = trace(noise, 0.45)
    assert ((strokes.points >= 0) & (strokes.points <= (width - 1, height - 1))).all()
    assert all(np.hypot(*np.diff(each.points, axis=0).T).max() <= 1.5 for each in strokes)
    assert len(pieces(draw(strokes))) <= len(strokes)


def test_strokes_are_a_sequence():
    thin = np.zeros((100, 120))
    thin[30, 20:50], thin[50, 20:70], thin[70, 20:90] = 0.6, 0.9, 0.7
    strokes = trace(thin, 0.5)
    assert [len(each.points) for each in strokes] == [30, 50, 70]
    np.testing.assert_array_equal(strokes[-1].points, list(strokes)[2].points)
    np.testing.assert_array_equal(draw(strokes[strokes.strengths > 0.65]) > 0, thin > 0.65)
    assert len(strokes[:0]) == len(list(strokes[:0])) == draw(strokes[:0], 2).max() == 0


@pytest.mark.parametrize("width", [0.4, 1, 2.5, 9])
def test_a_wide_line_covers_each_pixel_by_its_share_of_area(width):
    start, stop = 12.3 + 10.8j, 47.6 + 28.1j
    rows, columns = (np.mgrid[:640, :960] + 0.5) / 16 - 0.5
    along = (columns + 1j * rows - start) / (stop - start)
    is_inked = abs(along - along.real.clip(0, 1)) * abs(stop - start) <= width / 2
    expected = is_inked.reshape(40, 16, 60, 16).mean(axis=(1, 3))
    picture = draw(polyline((12.3, 10.8), (47.6, 28.1)), width) / 255
    assert abs(picture - expected).max() < 0.12
    assert picture.sum() == pytest.approx(expected.sum(), rel=0.02)


def test_drawing_in_parts_leaves_no_gap(monkeypatch):
    strokes = polyline(*((x, 20) for x in range(5, 55, 5)))
    whole = draw(strokes, 3) > 200
    monkeypatch.setattr("mmseg_edge.drawing.raster._POINTS_AT_ONCE", 2)
    assert (draw(strokes, 3)[whole] > 200).all()


def test_a_large_photos_stroke_lies_on_its_contour(inferencer):
    rows, columns = np.ogrid[:1500, :2000]
    photo = np.where(np.hypot(rows - 700, columns - 900) < 500, 200, 60).astype(np.uint8)
    (stroke,) = inferencer.strokes(photo)
    assert abs(np.hypot(*(stroke.points - (900, 700)).T) - 500).max() < 1
    assert KDTree(stroke.points).query(stroke.points, 2)[0].max() <= 1.5


def test_on_real_photos_strokes_are_long_and_score_as_well_as_a_threshold(inferencer, real_data):
    root = real_data / "BSR/BSDS500/data"
    paths = list_photos(root / "images/val")
    labels = [read_annotations(root / f"groundTruth/val/{each.stem}.mat") for each in paths]
    predictor = Predictor(inferencer.network, Sizing())
    predictions = [predictor.predict([read_photo(each)])[0] for each in paths]
    plain = [each.thin() >= each.threshold for each in predictions]
    drawn = [draw(strokes_of(each)) > 0 for each in predictions]
    before, after = (np.concatenate([*map(pieces, masks)]) for masks in (plain, drawn))
    assert np.mean(after <= 5) <= 0.02
    assert after.mean() >= 3 * before.mean()
    scores = [evaluate(masks, labels, nms=False, thresholds=1).ods for masks in (plain, drawn)]
    assert scores[1] >= scores[0]
