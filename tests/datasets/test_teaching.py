"""Levels of detail, views, drawn pictures and teachers, as training sees them."""

import shutil

import numpy as np
import pytest
import torch
from detectors import build
from downloads import save, scene
from hypothesis import given, settings
from hypothesis import strategies as st
from mmseg.registry import DATASETS
from scipy import ndimage

from mmseg_edge.apis import EdgeInferencer
from mmseg_edge.datasets import PackEdgeInputs, RandomViewCrop, Strokes, teaching
from mmseg_edge.datasets.loading import with_strokes
from mmseg_edge.io import read_annotations
from mmseg_edge.models.losses.labels import BatchLabels
from mmseg_edge.paths import packaged
from mmseg_edge.prediction import Predictor, Sizing
from mmseg_edge.prepare import graphics

pytestmark = pytest.mark.usefixtures("plugin")


def sample_of(image, masks, **more):
    results = {"img": image, "img_path": "a.png", "ori_shape": image.shape[:2], **more}
    return with_strokes(results, Strokes.of(masks.astype(np.float32)))


@given(st.integers(0, 1000), st.integers(20, 150), st.sampled_from([0.5, 1.0, 1.5]))
def test_a_views_crop_and_labels_lie_where_its_surroundings_say(seed, side, scale):
    np.random.seed(seed)
    image, masks = np.zeros((side, 101, 3), np.uint8), np.zeros((1, side, 101), bool)
    image[:, 27:30], masks[0, :, 28] = 255, True
    results = RandomViewCrop((48, 64), [scale])(sample_of(image, masks))
    whole, (top, left) = results["surroundings"]
    expected = whole.permute(1, 2, 0).numpy()[top : top + 48, left : left + 64]
    assert (top % 16, left % 16, results["img"].shape) == (0, 0, (48, 64, 3))
    np.testing.assert_array_equal(results["img"][: len(expected), : expected.shape[1]], expected)
    assert (results["img"][results["strokes"].masks()[0] & ~results["outside"]] > 100).all()


def test_a_view_past_a_megapixel_is_refused():
    with pytest.raises(ValueError, match="shrink your images"):
        RandomViewCrop((48, 48))(sample_of(np.zeros((900, 1200, 3)), np.zeros((1, 900, 1200))))


def packed(details):
    masks = np.zeros((3, 32, 32), bool)
    masks[0, [4, 9]], masks[1, 4], masks[2, [4, 14, 20]] = True, True, True
    results = sample_of(np.zeros((32, 32, 3), np.uint8), masks, details=details)
    return PackEdgeInputs()(results)["data_samples"]


@pytest.mark.parametrize(("detail", "rows"), [(0, [4]), (0.5, [4, 9, 14, 20]), (1, [4, 14, 20])])
def test_each_level_learns_from_its_own_annotators_and_datasets(detail, rows):
    sample = packed((detail,))
    assert (
        BatchLabels([sample], 255, detail).certainty[0, 0, :, 0].nonzero().ravel().tolist() == rows
    )
    model = build(type="FPNEdgeHead", with_detail=True, upscale=1)
    sum(model.loss(torch.randn(2, 3, 32, 32), [sample, sample]).values()).backward()
    learns = model.decode_head.conv_seg.weight.grad.flatten(1).any(dim=1)
    assert learns.tolist() == [each == detail for each in (0, 0.5, 1)]


@settings(max_examples=15)
@given(st.integers(0, 10_000))
def test_a_drawn_picture_changes_at_its_labels_and_nowhere_else(seed):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(graphics, "worn", lambda _, picture: picture)
        picture, (_, everything, *_) = graphics.draw_graphic(seed, 64)
    grey = picture.mean(axis=2)
    change = ndimage.maximum_filter(grey, 3) - ndimage.minimum_filter(grey, 3)
    assert (change[everything] > 1).sum() >= 0.98 * everything.sum()
    is_far = ~ndimage.binary_dilation(everything, iterations=4)[4:-4, 4:-4]
    assert (change[4:-4, 4:-4][is_far] > 60).sum() <= 10


def test_brind_gives_bsds500s_splits_their_own_labels(data_root):
    dataset = DATASETS.build(
        {"type": "BRINDDataset", "data_root": data_root / "brind", "split": "val"}
    )
    infos = list(map(dataset.get_data_info, range(len(dataset))))
    assert [each["source"] for each in infos] == [f"bsds500/000{n}" for n in (6, 7, 8)]
    stored = read_annotations(data_root / "brind/groundTruth/trainval/0006.mat")
    assert stored.shape == (1, 97, 129)
    assert 0 < stored.mean() < 0.1
    np.testing.assert_array_equal(infos[0]["labels"].annotations(), stored)
    assert infos[0]["details"] == (1,)


@pytest.mark.parametrize("teacher", ["bundled", "pico"])
def test_a_teacher_labels_each_photo_once_with_its_own_maps(tmp_path, monkeypatch, teacher):
    save(tmp_path / "photos/a.png", photo := scene("a")[0])
    settings = {"type": "TaughtDataset", "folders": str(tmp_path / "photos"), "teacher": teacher}
    settings |= {"cache_dir": tmp_path / "kept", "pipeline": [{"type": "LoadLesson"}]}
    first = DATASETS.build(settings)[0]
    network = EdgeInferencer(teacher).network
    for level, detail in enumerate([0, 0.5, 1] if teacher == "bundled" else 3 * [0.5]):
        expected = (
            Predictor(network, Sizing(), detail).predict([photo])[0].strength(photo.shape[:2])
        )
        np.testing.assert_allclose(first["taught"][..., level] / 255, expected, atol=0.0021)
    np.testing.assert_array_equal(first["img"][..., ::-1], photo)

    with monkeypatch.context() as patch:
        patch.setattr(teaching, "open_network", None)
        np.testing.assert_array_equal(DATASETS.build(settings)[0]["taught"], first["taught"])
    save(tmp_path / "photos/a.png", photo[::-1])
    assert (DATASETS.build(settings)[0]["taught"] != first["taught"]).any()
    assert DATASETS.build({**settings, "size": 45})[0]["img"].shape == (35, 45, 3)


def test_a_teacher_that_was_trained_again_labels_again(tmp_path):
    save(tmp_path / "photos/a.png", scene("a")[0])
    maps = []
    for name in "bundled", "pico":
        teacher = shutil.copy(packaged(name), tmp_path / "teacher.safetensors")
        dataset = teaching.TaughtDataset(str(tmp_path / "photos"), str(teacher))
        maps.append(teaching.LoadLesson()(dataset.get_data_info(0))["taught"])
    assert (maps[0] != maps[1]).any()


def test_a_student_learns_the_taught_maps_but_not_beyond_the_image():
    model = build(type="FPNEdgeHead", with_detail=True, upscale=4).train()
    taught = np.full((32, 32, 3), [25, 102, 204], np.uint8)
    outside = np.arange(32)[:, None].repeat(32, 1) >= 16
    images, optimizer = torch.randn(2, 3, 32, 32), torch.optim.Adam(model.parameters(), 0.02)

    def cost(beyond, details=(0, 0.5, 1)):
        taught[outside] = beyond
        results = sample_of(
            taught, np.zeros((1, 32, 32)), details=details, taught=taught, outside=outside
        )
        return model.loss(images, 2 * [PackEdgeInputs()(results)["data_samples"]])[
            "decode.loss_taught"
        ]

    assert cost(0) == cost(255)
    (gradient,) = torch.autograd.grad(cost(0, [1]), model.decode_head.conv_seg.bias)
    assert gradient.view(3, 16).any(dim=1).tolist() == [False, False, True]
    for _ in range(40):
        optimizer.zero_grad()
        cost(255).backward()
        optimizer.step()
    means = model.inference(images, [{}])[:, :, :14].mean(dim=(0, 2, 3))
    assert means.tolist() == pytest.approx([0.1, 0.4, 0.8], abs=0.05)


def test_a_sharpener_does_not_take_a_taught_photo_for_one_with_no_edges():
    model = build(type="FPNEdgeHead", sharpener={"type": "Sharpener"})
    taught = np.full((32, 32, 3), 200, np.uint8)
    results = sample_of(taught, np.zeros((1, 32, 32)), details=(0.5,), taught=taught)
    losses = model.loss(torch.randn(1, 3, 32, 32), [PackEdgeInputs()(results)["data_samples"]])
    assert losses["decode.loss_sharpener"] == 0 < losses["decode.loss_taught"]
