import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy.stats import bootstrap, ttest_rel

from mmseg_edge.benchmark import (
    Protocol,
    compare,
    compare_runs,
    error_map,
    evaluate,
    evaluate_folders,
    intervals,
    read_result,
    summarize,
    write_matlab_files,
    write_result,
)
from mmseg_edge.benchmark.error_maps import FALSE_ALARM, HIT, MISS
from mmseg_edge.benchmark.plots import Curve, plot_curves, read_curve
from mmseg_edge.benchmark.scores import best_point


def scored(noise, seed=0, images=30, **settings):
    labels = np.random.default_rng(0).random((images, 2, 30, 40)) < 0.05
    rng = np.random.default_rng(seed)
    spread = noise * np.linspace(0.5, 1.5, images)[:, None, None]
    maps = (0.6 * labels[:, 0] + spread * rng.normal(size=(images, 30, 40))).clip(0, 1)
    return evaluate(maps, labels, **{"nms": False, "thresholds": 9, **settings})


@pytest.fixture(scope="module")
def result():
    return scored(0.2, by_certainty=True, crisp=True)


def test_intervals_agree_with_scipys_bootstrap(result):
    other = scored(0.22, seed=1)

    def statistic(drawn):
        first, second = (summarize(each.counts[drawn.astype(int)]) for each in (result, other))
        return np.array([first.ods, first.ois, first.ap, first.ods - second.ods])

    options = {"method": "percentile", "vectorized": False, "n_resamples": 2000, "random_state": 1}
    low, high = bootstrap([np.arange(30)], statistic, **options).confidence_interval
    ours = np.array([*intervals(result).values(), compare(result, other)["ods"]])
    np.testing.assert_allclose(ours[:, 0], statistic(np.arange(30)))
    assert (np.abs(ours[:, 1:].T - [low, high]) < 0.07 * (high - low)).all()


def test_compare_tells_a_gain_from_noise(result):
    assert compare(result, scored(0.25))["ods"].low > 0
    rerun = compare(result, scored(0.2, seed=1))["ods"]
    assert rerun.low < 0 < rerun.high


def test_with_identical_images_runs_get_scipys_paired_t_interval():
    def runs(noise):
        results = (scored(noise, seed, images=2) for seed in range(3))
        counts = (each.counts[[0, 0]] for each in results)
        base = scored(noise, images=2)
        return [replace(base, **vars(summarize(each)), counts=each) for each in counts]

    firsts, seconds = runs(0.2), runs(0.3)
    expected = ttest_rel(*([run.ods for run in each] for each in (firsts, seconds)))
    np.testing.assert_allclose(
        compare_runs(firsts, seconds)["ods"][1:], expected.confidence_interval(), atol=1e-9
    )


def test_with_identical_seeds_runs_get_about_the_interval_of_the_images(result):
    other = scored(0.22, seed=1)
    value, low, high = compare_runs([result] * 2, [other] * 2)["ods"]
    of_images = compare(result, other)["ods"]
    assert value == pytest.approx(of_images.value)
    assert high - low == pytest.approx(of_images.high - of_images.low, rel=0.12)
    assert set(compare_runs([result], [result]).values()) == {(0, 0, 0)}


@given(st.integers(0, 1000), st.integers(1, 30), st.sampled_from([1, 3, 1000]))
def test_the_best_point_is_that_of_a_search_along_the_whole_curve(seed, thresholds, levels):
    recall, precision = (
        np.random.default_rng(seed).integers(levels + 1, size=(2, thresholds)) / levels
    )
    points = np.linspace(0, thresholds - 1, 99 * (thresholds - 1) + 1)
    r, p = (np.interp(points, np.arange(thresholds), each) for each in (recall, precision))
    assert best_point(recall, precision).f == pytest.approx((2 * r * p / (r + p + 1e-30)).max())


def test_crisp_and_certain_scores_are_results_of_their_own(result, tmp_path):
    write_result(tmp_path / "a.json", result)
    read = read_result(tmp_path / "a.json")
    np.testing.assert_array_equal(read.as_crisp().counts, scored(0.2, thinning=False).counts)
    assert summarize(read.at_certainty(1.0).counts) == result.by_certainty[1.0]
    assert read.at_certainty(1.0).ods == result.by_certainty[1.0].ods != result.ods


def test_a_file_without_the_further_counts_opens_whole(result, tmp_path):
    write_result(
        tmp_path / "a.json", replace(result, crisp_counts=None, certainty_counts=None, labels=None)
    )
    read = read_result(tmp_path / "a.json")
    assert read == result
    assert compare(read, result)["ods"] == (0, 0, 0)
    with pytest.raises(ValueError, match="no crisp counts"):
        read.as_crisp()


def test_images_are_paired_by_name(result):
    shuffled = replace(result, names=result.names[::-1], counts=result.counts[::-1])
    assert set(compare(result, shuffled).values()) == {(0, 0, 0)}


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"images": 29}, "only one has 29"), ({"protocol": "nyud"}, "differ in max_dist")],
)
def test_unlike_results_are_not_compared(result, settings, message):
    with pytest.raises(ValueError, match=message):
        compare(result, scored(0.2, **settings))


def test_results_for_other_labels_are_not_compared(result):
    with pytest.raises(ValueError, match="different labels"):
        compare(result, replace(result, counts=2 * result.counts))


def test_a_result_survives_its_file(result, tmp_path):
    write_result(tmp_path / "a.json", result)
    read = read_result(tmp_path / "a.json")
    assert read == result
    np.testing.assert_array_equal(read.counts, result.counts)
    written = json.loads((tmp_path / "a.json").read_text())
    assert [each["level"] for each in written["by_certainty"]] == [0, 0.2, 0.4, 0.6, 0.8, 1]
    assert written["images"][3]["f"] == result.images["3"].f


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{", "cannot be read"),
        ('{"edge/ods": 0.8}', "is not a result"),
        ('{"format_version": 2}', "has format 2"),
        ('{"format_version": 1}', "cannot be read"),
    ],
)
def test_other_json_is_refused(tmp_path, text, message):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(ValueError, match=f"a.json: {message}"):
        read_result(tmp_path / "a.json")


def test_our_text_files_equal_matlabs(real_data, tmp_path):
    folder = real_data / "results/five-images"
    result = evaluate_folders(folder / "maps", folder / "groundTruth", nms=False, thresholds=5)
    write_matlab_files(tmp_path, result)
    for name in "eval_bdry.txt", "eval_bdry_thr.txt", "eval_bdry_img.txt":
        np.testing.assert_allclose(
            np.loadtxt(tmp_path / name), np.loadtxt(folder / name), atol=2e-3
        )


def test_a_curve_reads_the_same_from_every_file(result, tmp_path):
    write_result(tmp_path / "ours.json", result)
    write_matlab_files(tmp_path / "ours", result)
    table = np.loadtxt(tmp_path / "ours/eval_bdry_thr.txt")
    np.savetxt(tmp_path / "ours_bdry_thr.txt", table[:, 1:], newline="\r\n", encoding="utf-8-sig")
    for name in "ours.json", "ours", "ours/eval_bdry_thr.txt", "ours_bdry_thr.txt":
        curve = read_curve(tmp_path / name)
        assert curve.name == "ours"
        np.testing.assert_allclose(curve[1:], [result.recall, result.precision], atol=1e-6)
    for name in "eval_bdry.txt", "eval_bdry_img.txt":
        with pytest.raises(ValueError, match=r"is not an eval_bdry_thr\.txt"):
            read_curve(tmp_path / "ours" / name)


def test_the_legend_is_sorted_by_ods_and_names_stay_text(tmp_path):
    curves = [Curve(r"_a $\x$", [0.9, 0.5], [0.1, 0.5]), Curve("<b>", [0.8, 0], [0.8, 0])]
    figure = plot_curves(curves, title=r"$\y$")
    figure.savefig(tmp_path / "figure.png")
    legend = [text.get_text() for text in figure.axes[0].get_legend().get_texts()]
    assert legend == ["[F=.800] <b>", r"[F=.500] _a $\x$"]
    assert Image.open(tmp_path / "figure.png").size == (1100, 1100)


def test_an_error_map_shows_hits_false_alarms_and_misses():
    edge_map, labels = np.zeros((200, 200), np.float32), np.zeros((1, 200, 200), bool)
    edge_map[[51, 100, 150]], labels[0, [50, 150]] = [[0.9], [0.9], [0.2]], True
    picture = error_map(edge_map, labels, Protocol(nms=False), threshold=0.5)
    expected = np.full((200, 200, 3), 255)
    expected[51], expected[100], expected[150] = HIT, FALSE_ALARM, MISS
    np.testing.assert_array_equal(picture, expected)
