import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw
from scipy.io import loadmat
from scipy.ndimage import distance_transform_edt, maximum_filter

from mmseg_edge.benchmark.label_widths import as_lines


@given(st.integers(2, 14), st.integers(50, 90), st.floats(0.7, 1))
def test_a_ring_at_any_pen_width_becomes_the_line_along_its_middle(pen, radius, flatness):
    angles, line = np.linspace(0, 2 * np.pi, 200), Image.new("1", (300, 250))
    points = np.column_stack(
        [150 + radius * np.cos(angles), 125 + flatness * radius * np.sin(angles)]
    )
    ImageDraw.Draw(line).line(points.round().ravel().tolist(), 1)
    line = np.array(line)
    (thinned,) = as_lines(maximum_filter(line, pen)[None], "thin")
    assert distance_transform_edt(~line)[thinned].max() < 2.3
    assert distance_transform_edt(~thinned)[line].max() < 2.3
    assert thinned.sum() == pytest.approx(line.sum(), rel=0.1)


def test_real_labels_stay_as_they_are_and_wide_pens_are_told_from_filled_regions(real_data):
    paths = sorted(real_data.glob("BSR/BSDS500/data/groundTruth/val/*.mat"))[::2]
    refused = 0
    for labels in (loadmat(path)["groundTruth"][0, 0][0, 0] for path in paths):
        lines, regions = labels["Boundaries"][None] > 0, labels["Segmentation"]
        np.testing.assert_array_equal(as_lines(lines, None), lines)
        assert as_lines(maximum_filter(lines, (1, 11, 11)), "thin").sum() < 1.05 * lines.sum()
        try:
            as_lines(regions[None] == np.argsort(np.bincount(regions.ravel()))[-2], "thin")
        except ValueError:
            refused += 1
    # A few regions are slivers, which a pen could have drawn.
    assert refused >= 0.95 * len(paths)
