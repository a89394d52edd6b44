import numpy as np
import pytest
import torch
from commands import QUICK
from downloads import read_edge_map, save, scene
from hypothesis import given, settings
from hypothesis import strategies as st
from mmengine.runner import Runner
from PIL import Image
from scipy.ndimage import gaussian_gradient_magnitude

from mmseg_edge.apis import EdgeInferencer, export_model, tiling
from mmseg_edge.benchmark import evaluate, suppress
from mmseg_edge.io import read_annotations
from mmseg_edge.models import EdgeTTAModel, NMSLayer
from mmseg_edge.paths import bundled_model, configs_folder
from mmseg_edge.prepare.scenes import _scene


@pytest.fixture(scope="module")
def bundled():
    return EdgeInferencer(device="cpu")


def test_the_bundled_model_is_small():
    assert bundled_model().stat().st_size <= 10_000_000


def test_the_bundled_model_finds_real_boundaries(bundled, real_data):
    """These are training images, so this guards the prediction path and is no score."""
    root = real_data / "BSR/BSDS500/data"
    images = sorted(root.glob("images/val/*.jpg"))[::5]
    labels = [read_annotations(root / f"groundTruth/val/{each.stem}.mat") for each in images]
    assert evaluate(bundled(images), labels, nms=False).ods > 0.78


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
    np.testing.assert_array_equal(np.rint(255 * expected), suppress(bundled(image, soft=True)))


@pytest.mark.parametrize("shape", [(38, 47), (1, 1), (1, 300), (3, 2)])
def test_tiny_images_work(bundled, shape):
    edge_map = bundled(np.random.randint(256, size=shape, dtype=np.uint8))
    assert edge_map.shape == shape
    assert ((edge_map >= 0) & (edge_map <= 1)).all()


@settings(max_examples=30)
@given(st.integers(1, 2500), st.integers(900, 2500))
def test_the_tiles_weights_add_up_to_one(height, width):
    image = torch.rand(1, 1, height, width)
    torch.testing.assert_close(tiling.in_tiles(torch.sqrt, image), image.sqrt())


def test_tiles_leave_no_seams(bundled, monkeypatch):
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


@pytest.mark.parametrize(
    "path",
    [
        QUICK,
        configs_folder() / "ranked/ranked_pico_crisp_bsds500.py",
        configs_folder() / "afpn/afpn_vgg16_1xb10-40k_bsds-320x320.py",
        configs_folder() / "ranked/ranked_swin-b_1xb1-200k_bsds-320x320.py",
    ],
    ids=lambda path: path.stem,
)
def test_a_checkpoint_and_its_export_predict_what_testing_does(shrunk, data_root, tmp_path, path):
    config = shrunk(path)
    config.default_hooks.calibration.images = 2
    config.test_evaluator.output_dir = str(tmp_path / "maps")
    Runner.from_cfg(config).train()
    config.load_from = str(tmp_path / "iter_2.pth")
    Runner.from_cfg(config).test()
    export_model(tmp_path / "iter_2.pth", tmp_path / "model.safetensors")

    image, tested = (
        data_root / "bsds500/images/test/0009.png",
        read_edge_map(tmp_path / "maps/0009.png"),
    )
    is_soft = "nms" not in config.model.decode_head
    for file in "iter_2.pth", "model.safetensors":
        edge_map = EdgeInferencer(tmp_path / file, "cpu")(image, soft=is_soft)
        assert np.mean(np.abs(edge_map - tested) > 1 / 255) < 0.002


def test_several_scales_are_averaged_as_tta_does(bundled, shrunk):
    config = shrunk(configs_folder() / "ranked/ranked_pico_bundled_bsds500.py")
    config.test_dataloader.dataset.pipeline = config.tta_pipeline
    batch = next(iter(Runner.from_cfg(config).test_dataloader))
    with torch.no_grad():
        (sample,) = EdgeTTAModel(bundled.detector).test_step(batch)
    ours = EdgeInferencer(device="cpu", scales=(0.5, 1, 1.5))(sample.img_path, soft=True)
    np.testing.assert_allclose(ours, sample.pred_soft_map.data[0], atol=1e-4)


class Squaring(torch.nn.Module):
    def forward(self, strength):
        self.seen = strength.shape[2:]
        return strength**2 / 2


@pytest.mark.parametrize("as_scorer", [False, True])
def test_a_shrunk_view_is_sharpened_at_its_own_size_and_keeps_its_strength(as_scorer):
    detector = EdgeInferencer(device="cpu").detector
    detector.decode_head.sharpener = Squaring()
    detector.decode_head.nms = NMSLayer(as_scorer=as_scorer)
    image = np.zeros((96, 128, 3), np.uint8)
    image[:, 64:] = 200
    small = EdgeInferencer(detector, "cpu")(image)
    large = EdgeInferencer(detector, "cpu", scales=1 / 3)(image.repeat(3, 0).repeat(3, 1))
    assert detector.decode_head.sharpener.seen == (96, 128)
    assert large[144].max() == pytest.approx(small[48].max(), rel=0.1)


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
