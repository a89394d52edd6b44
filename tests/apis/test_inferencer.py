from dataclasses import replace

import numpy as np
import onnxruntime
import pytest
import torch
from downloads import save, scene
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from scipy.ndimage import gaussian_gradient_magnitude

from mmseg_edge.apis import EdgeInferencer
from mmseg_edge.benchmark import Protocol, edge_counts, evaluate, suppress
from mmseg_edge.io import read_annotations
from mmseg_edge.networks import open_network
from mmseg_edge.paths import packaged
from mmseg_edge.prediction import Predictor, tiling
from mmseg_edge.prepare.scenes import _scene


@pytest.fixture(scope="module")
def bundled():
    return EdgeInferencer(device="cpu")


def test_the_models_in_the_package_are_small():
    files = packaged("bundled"), packaged("bundled", ".onnx"), packaged("large")
    assert all(each.stat().st_size <= 10_000_000 for each in files)


@pytest.mark.parametrize("labelled_by", ["BSDS500", "BRIND"])
def test_the_calibration_costs_nothing_and_looks_clean(bundled, real_data, labelled_by):
    """These are training images, so this guards the prediction path and is no score."""
    root = real_data / "BSR/BSDS500/data"
    images = sorted(root.glob("images/val/*.jpg"))[::3]
    if labelled_by == "BRIND":
        files = (real_data / f"BRIND/train_gt/gt_all/{each.stem}.png" for each in images)
        labels = [[np.asarray(Image.open(each).convert("L")) > 127] for each in files]
    else:
        labels = [read_annotations(root / f"groundTruth/val/{each.stem}.mat") for each in images]
    maps = bundled(images)
    scores = [bundled.network.score(np.asarray(Image.open(each))[None])[0, 1] for each in images]
    ours, raw = evaluate(maps, labels), evaluate(scores, labels, map_polarity="bright")
    assert ours.ods > max(raw.ods - 0.002, 0.78 if labelled_by == "BSDS500" else 0.68)
    assert ours.ap > raw.ap - 0.005
    assert np.mean([np.mean(each > 0.1) for each in maps]) < 0.1


def test_a_thin_map_is_not_suppressed_again(bundled):
    rng = np.random.default_rng(0)
    images, labels = zip(*(_scene(rng, (97, 129)) for _ in range(3)), strict=True)
    maps = bundled(list(images))
    plain = [np.array(each) for each in maps]
    expected = evaluate(plain, labels, nms=False).counts
    assert (evaluate(plain, labels).counts != expected).any()
    for same in maps, bundled(np.stack(images)), np.stack(maps), [each.copy() for each in maps]:
        result = evaluate(same, labels)
        np.testing.assert_array_equal(result.counts, expected)
        assert not result.settings.nms
    np.testing.assert_array_equal(edge_counts(maps[0], labels[0], Protocol()), expected[0])
    assert evaluate(bundled(list(images), soft=True), labels).settings.nms
    with pytest.raises(ValueError, match="image 2 is not marked as thin"):
        evaluate([*maps[:2], plain[2]], labels)


def test_photos_of_one_size_run_as_a_batch_and_keep_their_order(monkeypatch):
    inferencer, rng = EdgeInferencer(packaged("bundled"), "cpu"), np.random.default_rng(0)
    images = [_scene(rng, shape)[0] for shape in [(64, 80)] * 3 + [(80, 64)] * 2]
    alone = [inferencer(each, soft=True) for each in images]
    batches, score = [], inferencer.network.score
    monkeypatch.setattr(inferencer.network, "score", lambda x: batches.append(len(x)) or score(x))
    for together, each in zip(inferencer(images, soft=True), alone, strict=True):
        np.testing.assert_allclose(together, each, atol=1e-4)
    assert sorted(batches) == [2, 3]


def test_a_generator_may_reuse_its_buffer(bundled):
    images = [scene(name)[0] for name in "abcdef"]

    def frames(buffer):
        for image in images:
            np.asarray(buffer)[:] = image
            yield buffer

    for buffer in images[0].copy(), torch.tensor(images[0]):
        np.testing.assert_array_equal(bundled(frames(buffer)), bundled(images))


def test_every_kind_of_input_gives_the_same_map(bundled, tmp_path):
    image = scene("a")[0]
    save(tmp_path / "a.png", image)
    expected = bundled(image)
    assert (expected.shape, expected.dtype) == (image.shape[:2], np.float32)
    maps = [
        *bundled([tmp_path / "a.png", str(tmp_path / "a.png"), Image.fromarray(image)]),
        *bundled(torch.tensor(np.stack([image / 255] * 2))),
        bundled(tmp_path)["a.png"],
        bundled(image[::-1].copy()[::-1]),
    ]
    np.testing.assert_array_equal(maps, [expected] * 7)
    (prediction,) = Predictor(bundled.network, bundled.sizing).predict([image])
    ridges = suppress(prediction.strength(prediction.shape))
    np.testing.assert_array_equal(np.rint(255 * expected)[ridges > 0], ridges[ridges > 0])
    assert expected[ridges == 0].max() <= 1 / 8


@pytest.mark.parametrize("shape", [(38, 47), (1, 1), (1, 300), (3, 2)])
def test_tiny_images_work(bundled, shape):
    edge_map = bundled(np.random.randint(256, size=shape, dtype=np.uint8))
    assert edge_map.shape == shape
    assert ((edge_map >= 0) & (edge_map <= 1)).all()


@settings(max_examples=30)
@given(st.integers(1, 2500), st.integers(900, 2500))
def test_the_tiles_weights_add_up_to_one(height, width):
    image = np.random.default_rng(0).random((1, height, width), np.float32)
    assert np.abs(tiling.in_tiles(np.sqrt, image) - np.sqrt(image)).max() < 1e-6


def test_tiles_leave_no_seams(monkeypatch):
    bundled = EdgeInferencer(device="cpu", size="full")
    image, _ = _scene(np.random.default_rng(0), (700, 900))
    whole, thin = bundled(image, soft=True), bundled(image)
    monkeypatch.setattr(tiling, "TILE", 512)
    difference = bundled(image, soft=True) - whole
    assert 0 < np.abs(difference).mean() < 0.002
    # A seam would be a step along a whole row or column.
    for axis in 0, 1:
        assert np.abs(np.diff(difference, axis=axis)).mean(axis=1 - axis).max() < 0.003
    edges = [each >= bundled.threshold for each in (thin, bundled(image))]
    assert (edges[0] != edges[1]).sum() < 0.03 * edges[0].sum()


def test_a_shrunk_view_is_sharpened_at_its_own_size_and_keeps_its_strength(monkeypatch):
    inferencer, seen = EdgeInferencer(device="cpu"), []
    network = inferencer.network
    network.traits = replace(network.traits, thins_sharpened=True)
    monkeypatch.setattr(network, "sharpen", lambda maps: seen.append(maps.shape) or maps**2 / 2)
    image, _ = _scene(np.random.default_rng(0), (96, 128))
    small, large = inferencer(image), inferencer(image.repeat(3, 0).repeat(3, 1), size=128)
    assert seen == [(1, 96, 128)] * 2
    assert large.max() == pytest.approx(small.max(), rel=0.1)


@pytest.mark.parametrize(
    ("has_extra", "has_gpu", "runner"),
    [(True, True, "PyTorch"), (True, False, "onnxruntime"), (False, True, "onnxruntime")],
)
def test_the_bundled_model_takes_a_gpu_if_pytorch_has_one(monkeypatch, has_extra, has_gpu, runner):
    monkeypatch.setattr("mmseg_edge.networks.has_training_extra", lambda: has_extra)
    monkeypatch.setattr("mmseg_edge.models.loading.torch_network", lambda *_: "PyTorch")
    monkeypatch.setattr("mmseg_edge.prediction.onnx_network.OnnxNetwork", lambda *_: "onnxruntime")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: has_gpu)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    assert open_network("bundled") == runner


def test_onnxruntime_is_given_its_gpu_provider(monkeypatch):
    asked, start = [], onnxruntime.InferenceSession
    providers = ["CUDAExecutionProvider", "CPUExecutionProvider"]
    monkeypatch.setattr("mmseg_edge.networks.has_training_extra", lambda: False)
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: providers)
    monkeypatch.setattr(
        onnxruntime,
        "InferenceSession",
        lambda model, _, wanted: asked.append(wanted[0]) or start(model, None, providers[1:]),
    )
    EdgeInferencer(), EdgeInferencer(device="cpu")
    with pytest.raises(ValueError, match="failed to start"):
        EdgeInferencer(device="cuda:1")
    assert [asked[0][0], asked[1], asked[2][1]["device_id"]] == [*providers, "1"]


@pytest.mark.gpu
def test_the_bundled_model_finds_the_outlines_of_generated_scenes():
    rng = np.random.default_rng(0)
    images, labels = zip(*(_scene(rng, (321, 481)) for _ in range(8)), strict=True)
    inferencer = EdgeInferencer()
    maps = inferencer(list(images))
    ods = evaluate(maps, labels, nms=False).ods
    at_own_threshold = evaluate(
        [each >= inferencer.threshold for each in maps], labels, nms=False
    ).ods
    assert ods > 0.98
    assert at_own_threshold > ods - 0.02
    # The scenes' stripes and noise are no outlines, and mislead a plain filter.
    gradients = [gaussian_gradient_magnitude(each.mean(axis=2), 2) for each in images]
    assert evaluate([each / np.max(gradients) for each in gradients], labels).ods < 0.6
