"""The lines of MMSegmentation's own inference guide."""

import numpy as np
import pytest
import torch
from downloads import SHAPE, save, scene
from mmengine.config import Config
from mmseg.apis import MMSegInferencer, inference_model, init_model, show_result_pyplot

from mmseg_edge.apis import EdgeInferencer
from mmseg_edge.datasets import EdgeDataset
from mmseg_edge.io.model_files import read_model
from mmseg_edge.paths import configs_folder

CONFIG = str(configs_folder() / "ranked/ranked_pico_finetune_own.py")


def test_each_gives_the_inferencers_edges(tmp_path):
    image, photo, weights = scene("a")[0], str(tmp_path / "a.png"), str(tmp_path / "a.pth")
    save(tmp_path / "a.png", image)
    meta = {"dataset_meta": EdgeDataset.METAINFO}
    torch.save({"state_dict": read_model("pico").weights, "meta": meta}, weights)
    ours = EdgeInferencer(weights, "cpu", config=CONFIG)
    expected = ours(image) >= ours.threshold
    assert expected.any()

    model = init_model(CONFIG, weights, "cpu")
    result = inference_model(model, photo)
    np.testing.assert_array_equal(result.pred_sem_seg.data, expected[None])
    assert show_result_pyplot(model, photo, result, show=False).shape == image.shape
    bgr = image[..., ::-1].copy()
    np.testing.assert_array_equal(inference_model(model, bgr).pred_sem_seg.data[0], expected)

    theirs = MMSegInferencer(Config.fromfile(CONFIG), weights, device="cpu")
    for source in photo, bgr:
        np.testing.assert_array_equal(theirs(source)["predictions"], expected)
    shown = theirs(photo, return_vis=True, out_dir=str(tmp_path / "out"))["visualization"]
    assert shown.shape == (SHAPE[0], 3 * SHAPE[1], 3)
    assert len(list(tmp_path.glob("out/*/*.png"))) == 2


@pytest.mark.parametrize(
    ("setting", "refusal"),
    [
        ({"num_classes": 2, "out_channels": 1}, None),
        ({"num_classes": 1}, None),
        ({"num_classes": 19}, "num_classes=2"),
        ({"out_channels": 2}, "out_channels=1"),
        ({"threshold": 0.3}, "calibrated"),
    ],
)
def test_a_binary_heads_settings_build_or_are_refused_with_the_reason(setting, refusal):
    options = {f"model.decode_head.{key}": value for key, value in setting.items()}
    if refusal:
        with pytest.raises(ValueError, match=refusal):
            init_model(CONFIG, device="cpu", cfg_options=options)
    else:
        assert init_model(CONFIG, device="cpu", cfg_options=options).out_channels == 1
