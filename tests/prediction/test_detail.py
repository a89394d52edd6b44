import runpy
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from commands import REPOSITORY
from hypothesis import given
from hypothesis import strategies as st

from mmseg_edge.models.calibration import Calibration
from mmseg_edge.prediction import Traits, View
from mmseg_edge.prediction.detail import blend

thresholds = st.lists(st.floats(0.1, 0.7), min_size=3, max_size=3)


def levels(seed, thresholds):
    """Unrelated (3, H, W) scores on three scales, each one's calibration, and the joint traits."""
    rng = np.random.default_rng(seed)
    scores = rng.uniform(0.1, 0.4, (3, 1, 1)) + rng.uniform(0.2, 0.5, (3, 1, 1)) * (
        rng.random((3, 20, 30)) ** 3
    )
    coarse, middle, fine = fitted = [Calibration() for _ in scores]
    for calibration, own, threshold in zip(fitted, scores, thresholds, strict=True):
        calibration.fit(own)
        calibration.threshold.fill_(threshold)
    middle.join(coarse, fine)
    outer_levels, outer_thresholds = middle.outer_levels()
    traits = Traits(
        curve=(middle.scores.tolist(), middle.strengths.tolist()),
        threshold=thresholds[1],
        outer_levels=outer_levels,
        outer_thresholds=outer_thresholds,
    )
    return scores, fitted, traits


def margin(scores, traits, detail):
    return View(scores, traits).strength(scores.shape[1:], detail) - traits.threshold_at(detail)


@given(st.integers(0, 1000), thresholds)
def test_more_detail_only_adds_edges(seed, thresholds):
    scores, _, traits = levels(seed, thresholds)
    margins = np.array([margin(scores, traits, each) for each in np.linspace(0, 1, 11)])
    was_edge = np.maximum.accumulate(margins > 1e-5)
    assert (margins[was_edge] > -1e-5).all()


@given(st.integers(0, 1000), thresholds)
def test_each_level_is_cut_at_its_own_threshold(seed, thresholds):
    scores, fitted, traits = levels(seed, thresholds)
    coarse, middle, fine = (
        (each(torch.tensor(own)) - each.threshold).numpy()
        for each, own in zip(fitted, scores, strict=True)
    )
    expected = {0: np.minimum(coarse, middle), 0.5: middle, 1: np.maximum(fine, middle)}
    for detail, own in expected.items():
        is_clear = np.abs(own) > 1e-4
        assert ((margin(scores, traits, detail) > 0) == (own > 0))[is_clear].all()


@given(st.integers(0, 1000), thresholds)
def test_less_detail_is_never_brighter(seed, thresholds):
    scores, _, traits = levels(seed, thresholds)
    coarse, middle = (View(scores, traits).strength(scores.shape[1:], each) for each in (0, 0.5))
    assert (coarse <= np.maximum(middle, 0.02) + 1e-6).all()


@given(st.integers(0, 1000), st.floats(0, 1))
def test_an_exported_graph_blends_alike(seed, detail):
    scores, _, traits = levels(seed, [0.5, 0.3, 0.4])
    in_torch = blend(torch.tensor(scores), torch.tensor(detail), traits.outer_levels, torch)
    np.testing.assert_allclose(in_torch, blend(scores, detail, traits.outer_levels), atol=1e-6)


@pytest.mark.parametrize(
    ("detail", "message"), [(1.5, "between"), (float("nan"), "between"), (1, "no levels")]
)
def test_a_detail_that_cannot_be_drawn_is_refused(detail, message):
    with pytest.raises(ValueError, match=message):
        Traits().threshold_at(detail)


def test_the_best_of_several_levels_is_chosen_for_each_image_and_threshold():
    best_of = runpy.run_path(str(REPOSITORY / "tools/score_model.py"))["best_of"]
    # Recalled, labelled, correct and predicted pixels, at one threshold.
    good, poor = [[9], [10], [9], [10]], [[2], [10], [2], [10]]
    levels = [SimpleNamespace(counts=np.array(each)) for each in ([good, poor], [poor, good])]
    assert best_of(levels) == pytest.approx(0.9)
    assert best_of(levels[:1]) == pytest.approx(0.55)
