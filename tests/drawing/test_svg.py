"""vpype's reader stands for the programs that take the files."""

import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage
from scipy.spatial import KDTree
from skimage import data

from mmseg_edge.apis import EdgeInferencer
from mmseg_edge.drawing import to_svg, trace

vpype = pytest.importorskip("vpype")


@pytest.fixture(scope="module")
def strokes():
    return EdgeInferencer(device="cpu").strokes(data.coffee())


def read(svg):
    return vpype.read_svg(io.StringIO(svg), quantization=0.3)


def farthest(svg, strokes):
    """The greatest distance from either drawing to the other."""
    ours = [vpype.interpolate(each.points @ (1, 1j), 0.1) + 0.5 + 0.5j for each in strokes]
    theirs = [vpype.interpolate(each, 0.1) for each in read(svg)[0]]
    one, other = (np.concatenate(each).view(float).reshape(-1, 2) for each in (ours, theirs))
    return max(KDTree(one).query(other)[0].max(), KDTree(other).query(one)[0].max())


def test_a_photos_paths_are_few_points_close_to_its_strokes(strokes):
    svg = to_svg(strokes)
    assert read(svg)[1:] == (600, 400)
    assert svg.count("<path") == len(strokes)
    assert svg.count(",") <= len(strokes.points) / 5
    assert farthest(svg, strokes) < 1


@given(st.integers(0, 999), st.floats(0.5, 3))
@settings(max_examples=12)
def test_so_close_are_those_of_any_scribble(seed, blur):
    noise = ndimage.gaussian_filter(np.random.default_rng(seed).random((50, 60)), blur)
    strokes = trace(noise, 0.4)
    assert farthest(to_svg(strokes), strokes) < 1


def test_the_pen_travels_about_as_little_as_after_vpypes_own_sorting(strokes):
    from vpype_cli import execute

    drawn = read(to_svg(strokes))[0]
    unsorted = vpype.LineCollection(each.points @ (1, 1j) for each in strokes)
    best = execute("linesort", vpype.Document(unsorted)).layers[1]
    assert drawn.pen_up_length()[0] < 1.2 * best.pen_up_length()[0]
    assert drawn.pen_up_length()[0] < 0.4 * unsorted.pen_up_length()[0]


def test_bands_hold_every_stroke_once(strokes, monkeypatch):
    monkeypatch.setattr("mmseg_edge.drawing.svg._BAND", 7)
    assert to_svg(strokes).count("<path") == len(strokes)
    assert farthest(to_svg(strokes), strokes) < 1


def test_no_strokes_give_an_empty_page(strokes):
    lines, *size = read(to_svg(strokes[:0]))
    assert (len(lines), size) == (0, [600, 400])
