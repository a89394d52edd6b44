import numpy as np
import pytest
import references
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from mmseg_edge.ops import rank_sort_loss

DEVICES = [
    "cpu",
    pytest.param(
        "cuda",
        marks=[pytest.mark.gpu, pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")],
    ),
]


def value_and_gradient(scores, certainty, *args, device="cpu", **kwargs):
    scores = torch.as_tensor(scores).to(device).clone().requires_grad_()
    loss = rank_sort_loss(scores, torch.as_tensor(certainty).to(device), *args, **kwargs)
    loss.backward()
    return loss.item(), scores.grad.cpu().double().numpy()


def assert_close(actual, expected, tolerance=1e-5):
    assert actual[0] == pytest.approx(expected[0], rel=tolerance, abs=1e-10)
    slack = tolerance * np.abs(expected[1]).max() + 1e-10
    np.testing.assert_allclose(actual[1], expected[1], rtol=0, atol=slack)


@pytest.mark.parametrize("device", DEVICES)
@settings(max_examples=300)
@given(
    seed=st.integers(0, 2**31),
    size=st.integers(1, 60),
    positive_share=st.sampled_from([0.0, 0.1, 0.5, 1.0]),
    levels=st.sampled_from([1, 2, 5, 9, 10**6]),
    score_step=st.sampled_from([1e-7, 0.05, 0.5]),
    spread=st.sampled_from([0.001, 0.2, 50.0]),
    delta=st.sampled_from([1e-4, 0.1, 0.4]),
    sort_delta=st.sampled_from([1e-4, 0.1, 0.25]),
    sort_weight=st.sampled_from([0.0, 2.0]),
    interpolated=st.booleans(),
    weight_by_uncertainty=st.booleans(),
)
def test_equals_the_pairwise_definition(
    device, seed, size, positive_share, levels, score_step, spread, **options
):
    rng = np.random.default_rng(seed)
    scores = (np.rint(rng.normal(0.5, spread, size) / score_step) * score_step).astype(np.float32)
    certainty = (rng.random(size) < positive_share) * rng.integers(1, levels + 1, size) / levels
    expected = references.rank_sort(scores.astype(float), certainty, **options)
    assert_close(value_and_gradient(scores, certainty, device=device, **options), expected)


@pytest.mark.parametrize("case", ["five_levels", "batch", "binary", "continuous", "ties"])
@pytest.mark.parametrize("weight", [0.0, 2.0])
def test_equals_the_authors_code(real_data, case, weight):
    with np.load(real_data / "results" / "ranked-loss.npz") as file:
        got = {key.split(".")[1]: file[key] for key in file if key.startswith(f"{case}.")}
    actual = value_and_gradient(got["scores"], got["certainty"], float(got["delta"]), weight)
    expected = [got[f"rank_{part}"] + weight * got[f"sort_{part}"] for part in ("loss", "grad")]
    assert_close(actual, expected)


def test_interpolated_precision_equals_the_authors_code():
    actual = value_and_gradient(
        [0.6, 0.7, 0.3, 0.65, 0.35, 0.1], [1.0, 1, 1, 0, 0, 0], 0.4, 0, interpolated=True
    )
    assert_close(actual, (0.315015, [-0.1, -0.088889, -0.126126, 0.220345, 0.076652, 0.018018]))


def test_stays_exact_on_a_million_pixels_with_outliers():
    rng = np.random.default_rng(0)
    scores = rng.random(1_000_000).astype(np.float32)
    scores[-2:] = -1e30, 1e30
    certainty = np.zeros_like(scores)
    certainty[:20] = 1
    ramps = np.clip((scores[None].astype(float) - scores[:20, None]) / 2e-4 + 0.5, 0, 1)
    errors = ramps[:, 20:].sum(1) / ramps.sum(1)
    gradient = np.concatenate([-errors, (ramps[:, 20:] / ramps.sum(1)[:, None]).sum(0)]) / 20
    value, actual = value_and_gradient(scores, certainty, 1e-4)
    assert value == pytest.approx(errors.mean(), rel=1e-6)
    np.testing.assert_allclose(actual, gradient, rtol=1e-5, atol=1e-14)


@pytest.fixture
def batch():
    scores = torch.rand(2, 1, 12, 9)
    return scores, torch.randint(-4, 5, scores.shape).clamp(min=0) / 4


def test_ignored_pixels_might_as_well_be_absent(batch):
    scores, certainty = batch
    ignore = torch.rand(scores.shape) < 0.3
    value, gradient = value_and_gradient(scores, certainty.masked_fill(ignore, 255), ignore=ignore)
    assert_close(
        (value, gradient[~ignore]), value_and_gradient(scores[~ignore], certainty[~ignore])
    )
    assert not gradient[ignore].any()


def test_nothing_but_ignored_pixels_costs_nothing(batch):
    value, gradient = value_and_gradient(*batch, ignore=torch.ones(batch[0].shape, dtype=bool))
    assert value == 0
    assert not gradient.any()


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_half_precision_is_rounded_only_after_loss_scaling(batch, dtype, device):
    scores, certainty = (tensor.to(device, dtype) for tensor in batch)
    value, gradient = value_and_gradient(scores.float(), certainty.float(), device=device)
    loss = rank_sort_loss(scores.requires_grad_(), certainty)
    (1024 * loss).backward()
    assert loss.item() == value
    assert torch.equal(scores.grad.cpu(), torch.tensor(1024 * gradient).to(dtype))


def test_takes_boolean_labels_and_strided_tensors(batch):
    scores, edges = batch[0].mT, batch[1].mT > 0
    assert rank_sort_loss(scores, edges) == rank_sort_loss(scores.contiguous(), edges.float())


@pytest.mark.parametrize(
    ("scores", "certainty", "options", "message"),
    [
        ([0.5, np.nan], [1.0, 0], {}, "NaN"),
        ([0.5, np.inf], [1.0, 0], {}, "infinity"),
        ([0.5, 0.2], [255.0, 0], {}, r"\[0, 1\].*255"),
        ([0.5, 0.2], [-1.0, 0], {}, r"\[0, 1\]"),
        ([0.5, 0.2], [np.nan, 0], {}, r"\[0, 1\]"),
        ([0.5, 0.2], [1.0], {}, "shape"),
        ([0.5, 0.2], [1.0, 0], {"delta": 0}, "positive"),
        ([0.5, 0.2], [1.0, 0], {"sort_weight": -1}, "sort_weight"),
    ],
)
def test_bad_input_is_named(scores, certainty, options, message):
    with pytest.raises(ValueError, match=message):
        rank_sort_loss(torch.tensor(scores), torch.tensor(certainty), **options)
