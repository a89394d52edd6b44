import numpy as np
import pytest
import torch
from detectors import NMS, build, gradients, labelled
from hypothesis import given
from hypothesis import strategies as st
from mmengine.structures import PixelData
from mmseg.registry import MODELS
from mmseg.structures import SegDataSample
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from mmseg_edge.apis import EdgeInferencer
from mmseg_edge.benchmark.certainty import matched_certainty
from mmseg_edge.models import RidgeGate, Sharpener
from mmseg_edge.models.losses.labels import BatchLabels
from mmseg_edge.ops import edge_nms

pytestmark = pytest.mark.usefixtures("plugin")
SHARPENER = {"type": "Sharpener", "channels": 4}


@given(st.integers(0, 1000), st.floats(0, 0.2), st.integers(1, 4))
def test_the_targets_hold_as_many_matches_as_scipy_finds(seed, density, annotators):
    edges, *labels = np.random.default_rng(seed).random((1 + annotators, 30, 40)) < density
    certainty = matched_certainty(edges, np.array(labels), max_dist=0.05)
    matches = 0
    for each in labels:
        is_near = cdist(np.argwhere(edges), np.argwhere(each)) <= 2.5
        matches += is_near[linear_sum_assignment(is_near, maximize=True)].sum()
    assert certainty.sum() * annotators == pytest.approx(matches, abs=1e-3)
    assert not certainty[~edges].any()


def test_it_learns_one_line_from_annotators_who_draw_beside_it():
    rows = torch.arange(32.0)[:, None].expand(32, 32)

    def band(row):
        return torch.exp(-((rows - row) ** 2) / 8)[None, None]

    sharpener = Sharpener(channels=8, share=1)
    optimizer = torch.optim.Adam(sharpener.parameters(), lr=0.03)
    for row in torch.randint(8, 24, (120,)):
        annotations = torch.stack([rows == row + shift for shift in (-4, 0, 2)])
        sample = SegDataSample(
            gt_edge_map=PixelData(data=annotations.float().mean(dim=0, keepdim=True)),
            gt_annotations=PixelData(data=annotations),
        )
        optimizer.zero_grad()
        sharpener.loss(band(row) * 0.9, BatchLabels([sample], 255)).backward()
        optimizer.step()
    assert (band(15)[0, 0, :, 16] > 0.5).sum() == 5
    assert (sharpener.eval()(band(15))[0, 0, :, 16] > 0.5).nonzero().tolist() == [[15]]


def test_the_rest_of_the_model_trains_as_it_would_alone():
    plain, model = build(), build(sharpener=SHARPENER)
    model.load_state_dict(model.state_dict() | plain.state_dict())
    batch = [torch.randn(3, 30, 27)], [labelled((30, 27))]
    alone = dict(zip(dict(plain.named_parameters()), gradients(plain, *batch)[1], strict=True))
    for (name, _), grad in zip(model.named_parameters(), gradients(model, *batch)[1], strict=True):
        assert grad.any() if "sharpener" in name else torch.equal(grad, alone[name])


@pytest.mark.parametrize("labels", [{"edges": 0}, {"ignored": 1}, {"edges": 1}], ids=str)
def test_degenerate_crops_give_a_finite_gradient(labels):
    model = build(sharpener=SHARPENER).train()
    _, grads = gradients(model, [torch.randn(3, 32, 32)], [labelled((32, 32), **labels)])
    assert all(each.isfinite().all() for each in grads)


@torch.no_grad()
def test_views_are_averaged_first_then_sharpened_once_then_suppressed():
    model = build(sharpener=SHARPENER, nms=NMS)
    images = torch.randint(256, (2, 3, 32, 32), dtype=torch.uint8)
    views = {"inputs": images[:, None], "data_samples": [[SegDataSample()], [SegDataSample()]]}
    (merged,) = MODELS.build({"type": "EdgeTTAModel", "module": model}).test_step(views)
    maps = model.score_rgb(images.flip(1))
    soft = model.decode_head.sharpener(maps.mean(dim=0, keepdim=True))
    torch.testing.assert_close(merged.pred_soft_map.data, soft[0])
    assert ((merged.pred_edge_map.data - edge_nms(soft)[0]).abs() > 1e-5).float().mean() < 0.005


@pytest.mark.parametrize("setting", [{"share": 1.5}, {"tolerance": 0.0075}, {"channels": 0}])
def test_bad_settings_are_refused(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        Sharpener(**setting)


def test_a_gate_learns_to_keep_crests_and_dim_flanks_with_no_labels():
    grid = torch.stack(torch.meshgrid(torch.arange(48.0), torch.arange(48.0), indexing="ij"), 2)

    def ring(centre):
        from_crest = ((grid - centre).norm(dim=2) - 15).abs()
        return from_crest, 0.9 * torch.exp(-(from_crest**2) / 8)[None, None]

    gate = RidgeGate(channels=8, share=1)
    optimizer = torch.optim.Adam(gate.parameters(), lr=0.02)
    for centre in 20 + 8 * torch.rand(100, 2):
        optimizer.zero_grad()
        gate.loss(ring(centre)[1], None).backward()
        optimizer.step()
    from_crest, broad = ring(torch.tensor([23.3, 24.1]))
    is_bright = gate.eval()(broad)[0, 0] > 0.4
    assert (broad > 0.4).sum() > 400
    assert 70 < is_bright.sum() < 130
    assert from_crest[is_bright].max() < 1.2


def test_a_gate_leaves_the_thin_map_as_it_was():
    plain, model = build(), build(sharpener={"type": "RidgeGate"})
    model.load_state_dict(model.state_dict() | plain.state_dict())
    image = np.random.randint(256, size=(40, 50, 3), dtype=np.uint8)
    ours, theirs = (EdgeInferencer(each, "cpu") for each in (model, plain))
    np.testing.assert_array_equal(ours(image), theirs(image))
    assert (ours(image, soft=True) < theirs(image, soft=True)).all()
