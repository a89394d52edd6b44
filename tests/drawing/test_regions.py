import re
from collections import Counter
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from scipy import ndimage
from scipy.io import savemat
from skimage.measure import label
from skimage.metrics import variation_of_information
from skimage.segmentation import find_boundaries

from mmseg_edge.apis import EdgeInferencer
from mmseg_edge.benchmark.region_scores import evaluate_region_folders, evaluate_regions
from mmseg_edge.cli import main
from mmseg_edge.drawing.basins import merge_basins
from mmseg_edge.drawing.regions import Regions

seeds = st.integers(0, 9999)


def hills(seed, shape):
    noise = ndimage.gaussian_filter(np.random.default_rng(seed).random(shape), 0.8)
    return noise.astype(np.float32)


def refines(fine, coarse):
    return len(set(zip(fine.ravel(), coarse.ravel(), strict=True))) == len(np.unique(fine))


@given(seeds, st.integers(1, 30), st.integers(1, 30), st.floats(0.1, 0.6))
@settings(max_examples=40)
def test_cuts_are_connected_nested_and_those_of_the_ucm2(seed, height, width, threshold):
    regions = Regions(hills(seed, (height, width)))
    cut = regions.cut(threshold)
    assert label(cut, connectivity=1).max() == cut.max()
    assert (np.diff(np.bincount(cut.ravel())[1:]) <= 0).all()
    assert refines(cut, regions.cut(threshold + 0.05))
    # As the benchmark's own code cuts.
    theirs = label(regions.ucm2() <= threshold, connectivity=2)[1::2, 1::2]
    assert refines(cut, theirs)
    assert refines(theirs, cut)


def test_strips_leave_no_trace(monkeypatch):
    whole = Regions(hills(0, (90, 20))).ucm2()
    monkeypatch.setattr("mmseg_edge.drawing.regions._STRIP", 1)
    np.testing.assert_array_equal(Regions(hills(0, (90, 20))).ucm2(), whole)


def test_a_count_gives_that_many_regions_or_all_there_are():
    regions = Regions(hills(0, (40, 40)))
    assert [regions.cut(count=each).max() for each in (1, 2, 17)] == [1, 2, 17]
    np.testing.assert_array_equal(regions.cut(count=10**6), regions.cut(1e-9))
    with pytest.raises(ValueError, match="or else a count"):
        regions.cut(0.5, 3)


@given(seeds, st.integers(2, 12))
@settings(max_examples=30)
def test_merging_is_that_of_searching_all_borders_each_time(seed, count):
    random = np.random.default_rng(seed)
    sides = np.array(
        [(a, b) for a, b in combinations(range(count), 2) if random.random() < 1 / (b - a)]
    )
    lengths, areas = random.integers(1, 9, len(sides)), random.integers(1, 8, count) ** 6
    totals = random.random(len(sides)) * lengths
    floors = random.random(count) * (totals / lengths).min()
    owners, expected = np.arange(count), []

    def level(pair):
        is_between = (np.sort(owners[sides]) == pair).all(axis=1)
        share = min(areas[owners == each].sum() for each in pair) / areas.sum()
        mean = totals[is_between].sum() / lengths[is_between].sum()
        depth = mean - max(floors[owners == each].min() for each in pair)
        return min(mean, 3 * depth) * min(share / 0.02, 1) ** 0.08 * min(share / 1e-4, 1)

    while pairs := {(a, b) for a, b in np.sort(owners[sides]).tolist() if a != b}:
        expected.append(level(weakest := min(pairs, key=level)))
        owners[owners == weakest[0]] = weakest[1]
    _, levels, _ = merge_basins(*map(np.copy, (sides, totals, lengths, areas, floors)))
    np.testing.assert_allclose(levels, np.maximum.accumulate(expected), atol=2e-4)


def test_the_strip_between_two_close_lines_is_not_chopped_into_cells():
    rows, columns = np.mgrid[:90, :90]
    radius = np.hypot(rows - 44.6, columns - 45.3)
    soft = sum(0.8 * np.exp(-((radius - each) ** 2) / 5) for each in (26, 35))
    assert Regions(soft).cut(0.31).max() <= 5


def test_a_large_photos_regions_follow_its_contours():
    rows, columns = np.ogrid[:1500, :2000]
    radius = np.hypot(rows - 700, columns - 900)
    cut = EdgeInferencer().regions(np.where(radius < 500, 200, 60).astype(np.uint8)).cut()
    assert cut.max() == 2
    assert abs(radius[find_boundaries(cut)] - 500).max() < 2.5


@given(seeds)
@settings(max_examples=15)
def test_the_measures_are_their_definitions(seed):
    ours, *truths = np.random.default_rng(seed).integers(1, [[[5]], [[3]], [[6]]], (3, 4, 6))
    scores = evaluate_regions([ours], [truths])
    covered = sum(
        (truth == a).sum()
        * max(
            ((truth == a) & (ours == b)).sum() / ((truth == a) | (ours == b)).sum()
            for b in range(5)
        )
        for truth in truths
        for a in np.unique(truth)
    )
    agreed = Counter(
        (ours.flat[i] == ours.flat[j]) == (truth.flat[i] == truth.flat[j])
        for truth in truths
        for i, j in combinations(range(24), 2)
    )
    vi = np.mean([variation_of_information(ours, truth).sum() for truth in truths])
    expected = covered / 48, agreed[True] / agreed.total(), vi
    assert [each.ods for each in scores] == pytest.approx(expected)


def test_gpb_has_its_published_scores(real_data):
    labels = real_data / "BSR/BSDS500/data/groundTruth/test"
    scores = evaluate_region_folders(real_data / "results/gpb-ucm/maps", labels)
    assert [each.ods for each in scores] == pytest.approx([0.588372, 0.827263, 1.68955], rel=1e-6)


def test_detected_regions_and_hierarchies_are_scored_by_eval(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    rows, columns = np.mgrid[:240, :320]
    truth = 1 + (np.hypot(rows - 120, columns - 150) < 70).astype(np.uint8)
    Image.fromarray(100 * truth).save("a.png")
    Path("labels").mkdir()
    drawn = {"Segmentation": truth, "Boundaries": find_boundaries(truth, mode="inner")}
    savemat("labels/a.mat", {"groundTruth": np.array([[drawn]])})
    for kind in "regions", "hierarchy":
        for _ in range(2):
            assert main(["detect", "a.png", f"--{kind}", f"--out={kind}"]) == 0
        assert main(["eval", kind, "labels", "--regions", "--thick-labels=thin"]) == 0
        scores = re.findall(r"(?m)^(?:ODS|covering|PRI) +([\d.]+)", capsys.readouterr().out)
        assert [float(each) > 0.95 for each in scores] == [True] * 3
    assert main(["detect", "a.png", "--out=edges"]) == 0
    assert main(["eval", "edges", "labels", "--regions"]) == 1
    assert "holds edges" in capsys.readouterr().err
