from argparse import Namespace

import numpy as np
import pytest
import torch
from detectors import NMS, SLIDE, build, labelled, predict
from hypothesis import given
from hypothesis import strategies as st
from mmseg.models import SegDataPreProcessor
from mmseg.models.segmentors import EncoderDecoder
from mmseg.structures import SegDataSample
from torch.nn.functional import interpolate

from mmseg_edge.models import EdgeTTAModel
from mmseg_edge.models.calibration import Calibration
from mmseg_edge.models.windows import in_windows
from mmseg_edge.ops import edge_nms, rank_sort_loss

pytestmark = pytest.mark.usefixtures("plugin")


@pytest.mark.parametrize("before", [True, False])
def test_training_and_prediction_apply_one_sigmoid(before):
    model, images = build(sigmoid_before_resize=before), torch.randn(1, 3, 32, 32)
    model.decode_head.conv_seg.weight.data *= 30
    logits = model(images, mode="tensor")
    expected = interpolate(logits.sigmoid() if before else logits, (32, 32), mode="bilinear")
    expected = expected if before else expected.sigmoid()
    torch.testing.assert_close(predict(model, images), expected[0])

    sample = labelled((32, 32))
    labels = sample.gt_edge_map.data[None]
    (loss,) = model(images, [sample], mode="loss").values()
    assert loss == rank_sort_loss(expected, labels, ignore=labels == 255)


def test_windows_are_averaged_where_they_overlap():
    images, model = torch.randn(1, 3, 32, 50), build(test_cfg=SLIDE)
    left, right = predict(model, images[..., :32]), predict(model, images[..., 18:])
    parts = [left[..., :18], (left[..., 18:] + right[..., :14]) / 2, right[..., 14:]]
    torch.testing.assert_close(predict(model, images), torch.cat(parts, dim=-1))


@given(st.integers(8, 40), st.integers(12, 40), st.integers(1, 8), st.integers(1, 12))
def test_the_windows_are_those_of_mmseg(height, width, down, across):
    def score(windows, *_):
        return windows[:, :1] * windows.mean(dim=(1, 2, 3), keepdim=True)

    images, settings = (
        torch.rand(2, 3, height, width),
        {"crop_size": (8, 12), "stride": (down, across)},
    )
    theirs = Namespace(test_cfg=Namespace(**settings), out_channels=1, encode_decode=score)
    expected = EncoderDecoder.slide_inference(theirs, images, [{}])
    torch.testing.assert_close(in_windows(score, images, *settings.values()), expected)


def test_the_pipelines_padding_flip_and_resize_are_undone():
    images, model = torch.randn(1, 3, 32, 64), build()
    meta = {"img_padding_size": (0, 4, 0, 2), "flip": True, "flip_direction": "horizontal"}
    expected = predict(model, images)[None, :, :30, :60].flip(-1)
    expected = interpolate(expected, (15, 30), mode="bilinear")[0]
    torch.testing.assert_close(predict(model, images, ori_shape=(15, 30), **meta), expected)


def test_a_preprocessor_of_ones_own_is_used_in_testing():
    class Inverting(SegDataPreProcessor):
        def forward(self, data, training=False):
            return super().forward({**data, "inputs": [255 - each for each in data["inputs"]]})

    model, image = build(), torch.randint(256, (3, 32, 32), dtype=torch.uint8)
    (expected,) = model.test_step({"inputs": [255 - image]})
    model.data_preprocessor = Inverting()
    (found,) = model.test_step({"inputs": [image]})
    torch.testing.assert_close(found.pred_soft_map.data, expected.pred_soft_map.data)


def test_flip_averages_with_the_mirrored_image():
    images, model = torch.randn(1, 3, 30, 45), build()
    expected = (predict(model, images) + predict(model, images.flip(3)).flip(2)) / 2
    model.test_cfg.flip = True
    torch.testing.assert_close(predict(model, images), expected)


@pytest.mark.parametrize("nms", [None, NMS])
def test_views_are_averaged_before_the_nms_layer(nms):
    model, image = build(nms=nms), torch.randint(256, (3, 32, 32), dtype=torch.uint8)
    flipped = SegDataSample(metainfo={"flip": True, "flip_direction": "horizontal"})
    views = {"inputs": [[image], [image.flip(2)]], "data_samples": [[SegDataSample()], [flipped]]}
    (merged,) = EdgeTTAModel(model).test_step(views)
    model.test_cfg.flip = True
    mean = model.test_step({"inputs": [image]})[0].pred_soft_map.data[None]
    torch.testing.assert_close(merged.pred_edge_map.data[None], edge_nms(mean) if nms else mean)


def test_the_nms_layer_comes_after_windows_flips_resizing_and_calibration():
    images, model = torch.randn(1, 3, 40, 50), build(test_cfg={**SLIDE, "flip": True}, nms=NMS)
    model.decode_head.conv_seg.weight.data *= 30
    model.calibration.scores.copy_(torch.tensor([0, 0.2, 0.4, 0.7, 1]))
    thin = predict(model, images, ori_shape=(60, 75))
    model.test_cfg.nms = False
    soft = predict(model, images, ori_shape=(60, 75))
    assert (thin != edge_nms(soft[None])[0]).float().mean() < 0.002
    assert not torch.equal(thin, soft)


def test_mmsegs_sigmoid_cross_entropy_takes_soft_labels():
    loss = {"type": "CrossEntropyLoss", "use_sigmoid": True, "avg_non_ignore": True}
    model, images, sample = build(loss_decode=loss), torch.randn(1, 3, 32, 32), labelled((32, 32))
    logits = interpolate(model(images, mode="tensor"), (32, 32), mode="bilinear")[0]
    labels = sample.gt_edge_map.data
    expected = torch.nn.BCEWithLogitsLoss()(logits[labels != 255], labels[labels != 255])
    torch.testing.assert_close(model(images, [sample], mode="loss")["decode.loss_ce"], expected)


@pytest.mark.parametrize("loss", ["CrossEntropyLoss", "DiceLoss", "OhemCrossEntropy"])
def test_a_softmax_loss_is_refused(loss):
    with pytest.raises(ValueError, match="softmax"):
        build(loss_decode={"type": loss})


def test_a_nan_score_is_refused():
    with pytest.raises(ValueError, match="NaN"):
        predict(build(), torch.full((1, 3, 32, 32), torch.nan))


@given(st.integers(0, 2**31), st.floats(0.2, 0.6), st.floats(0.002, 0.03))
def test_calibration_is_monotone_dark_and_spread_out(seed, background, spread):
    rng = np.random.default_rng(seed)
    votes = (rng.random(40_000) < 0.1) * rng.integers(1, 5, 40_000)
    scores = (background + spread * (rng.normal(size=votes.shape) + votes)).astype(np.float32)
    calibration = Calibration()
    calibration.fit(scores)

    strengths = calibration(torch.from_numpy(scores)).numpy()
    assert np.median(strengths[votes == 0]) < 0.02
    assert np.histogram(strengths[votes > 0], 70, (0.02, 0.72))[0].all()
    assert strengths.max() > 0.98
    curve = calibration(torch.linspace(0, 1, 200))
    assert (curve.diff() > 0).all()
    assert curve[[0, -1]].tolist() == pytest.approx([0, 1])


def test_scores_that_are_spread_out_already_stay_as_they_are():
    scores = torch.linspace(-40, 25, 1001).sigmoid()
    calibration = Calibration()
    calibration.fit(scores.numpy())
    torch.testing.assert_close(calibration(scores), scores)
    assert calibration.offset < 1e-6


def test_calibration_survives_a_constant_model():
    calibration = Calibration()
    calibration.fit(np.full(10, 0.5, np.float32))
    assert calibration(torch.tensor([0, 0.5, 1])).isfinite().all()
