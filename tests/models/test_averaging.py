"""Scales, flips, windows and modalities, through the test pipelines."""

import numpy as np
import pytest
import torch
from detectors import SLIDE, build
from downloads import save
from mmengine.config import Config
from mmengine.dataset import Compose, pseudo_collate
from mmengine.runner import Runner
from mmseg.registry import MODELS
from torch import nn

from mmseg_edge.ops import edge_nms
from mmseg_edge.paths import configs_folder

pytestmark = pytest.mark.usefixtures("plugin")
PIPELINES = Config.fromfile(configs_folder() / "_base_/datasets/edges.py")


class Brightness(nn.Module):
    """A network with a stride of 4 whose score is the image's own brightness."""

    def forward(self, images):
        return [nn.functional.avg_pool2d(images[:, :1], 4).div(255).clamp(0.01, 0.99).logit()]


def predict(image, tmp_path, tta, **test_cfg):
    model = build(test_cfg=test_cfg)
    model.backbone, model.decode_head.forward = Brightness(), lambda levels: levels[0]
    if tta:
        model = MODELS.build({"type": "EdgeTTAModel", "module": model})
    save(tmp_path / "image.png", image)
    pipeline = Compose(PIPELINES.tta_pipeline if tta else PIPELINES.test_pipeline)
    (sample,) = model.test_step(
        pseudo_collate([pipeline({"img_path": str(tmp_path / "image.png")})])
    )
    return sample.pred_edge_map.data[0].numpy()


@pytest.mark.parametrize("shape", [(97, 129), (90, 71), (128, 128)])
@pytest.mark.parametrize("windows", [{}, SLIDE], ids=["whole", "slide"])
@pytest.mark.parametrize("flip", [False, True])
@pytest.mark.parametrize("tta", [False, True])
def test_a_centred_square_comes_back_centred_and_alone(tmp_path, shape, windows, flip, tta):
    distance = np.abs(np.indices(shape) - (np.array(shape)[:, None, None] - 1) / 2).max(axis=0)
    image = np.where(distance < 20, 204, 51).astype(np.uint8)
    scores = predict(image, tmp_path, tta, flip=flip, **windows)

    assert scores.shape == shape
    square = scores - 0.2
    centre = (np.indices(shape) * square).sum(axis=(1, 2)) / square.sum()
    assert centre == pytest.approx((np.array(shape) - 1) / 2, abs=0.2)
    np.testing.assert_allclose(scores[distance < 8], 0.8, atol=1e-5)
    np.testing.assert_allclose(scores[distance > 32], 0.2, atol=1e-5)


@pytest.mark.parametrize("tta", [False, True])
def test_rgb_and_hha_are_averaged_before_the_nms_layer(shrunk, tmp_path, tta):
    def config_of(modality):
        config = shrunk(
            configs_folder() / f"afpn/afpn_vgg16_1xb10-40k_nyud-{modality}-320x320.py", 1
        )
        config.work_dir, config.randomness.seed = str(tmp_path / modality), "rgb" in modality
        config.default_hooks.calibration.images = 1
        return config

    @torch.no_grad()
    def first_sample(modality, trained_on, **settings):
        config = config_of(modality)
        config.model.update(settings)
        if tta:
            config.test_dataloader.dataset.pipeline = config.tta_pipeline
            config.model = {**config.tta_model, "module": config.model}
        runner = Runner.from_cfg(config)
        runner.load_checkpoint(str(tmp_path / trained_on / "iter_1.pth"))
        return runner.model.eval().test_step(next(iter(runner.test_dataloader)))[0]

    for modality in "rgb", "hha":
        Runner.from_cfg(config_of(modality)).train()
    rgb, hha = (first_sample(each, each).pred_soft_map.data for each in ("rgb", "hha"))
    both = first_sample("rgb-hha", "rgb", hha_checkpoint=str(tmp_path / "hha/iter_1.pth"))
    assert (rgb - hha).abs().max() > 0.1
    torch.testing.assert_close(both.pred_soft_map.data, (rgb + hha) / 2, atol=2e-3, rtol=0)
    thinned = edge_nms(both.pred_soft_map.data[None])[0]
    assert (both.pred_edge_map.data != thinned).float().mean() < 0.002
    with pytest.raises(ValueError, match="trained on RGB"):
        first_sample("rgb-hha", "hha", hha_checkpoint=str(tmp_path / "rgb/iter_1.pth"))
    with pytest.raises(ValueError, match="hha_checkpoint=FILE"):
        first_sample("rgb-hha", "rgb")
