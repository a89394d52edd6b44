"""Every way to a map gives the same one."""

import copy
import json
import shutil
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
import onnxruntime
import pytest
import torch
from commands import QUICK
from downloads import read_edge_map, save
from mmengine.config import Config
from mmengine.runner import Runner
from mmseg.apis import inference_model, init_model

from mmseg_edge.apis import EdgeInferencer, export_model
from mmseg_edge.cli import main
from mmseg_edge.drawing import draw
from mmseg_edge.io.photos import read_photo
from mmseg_edge.paths import configs_folder, packaged
from mmseg_edge.prediction import sizes
from mmseg_edge.prepare.scenes import _scene

CRISP = configs_folder() / "ranked/ranked_pico_crisp_bsds500.py"
AFPN = configs_folder() / "afpn/afpn_vgg16_1xb10-40k_bsds-320x320.py"
SWIN = configs_folder() / "ranked/ranked_swin-b_1xb1-200k_bsds-320x320.py"
LARGE = configs_folder() / "pretrained/large_val_bsds500.py"
WINDOWS = {"mode": "slide", "crop_size": (64, 96), "stride": (40, 50)}
# A config, its `test_cfg`, and the factor of a `Resize` in its pipelines.
CASES = {
    "enlarged and flipped": (QUICK, {}, None),
    "shrunk by its pipeline": (QUICK, {}, 0.4),
    "flipped windows": (QUICK, WINDOWS, 1.5),
    "sharpened": (CRISP, {}, None),
    "sharpened small": (CRISP, {"scale": 0.6}, None),
    "frozen encoders and levels of detail": (LARGE, {}, None),
    "an NMS layer": (AFPN, {}, None),
    "Swin's windows": (SWIN, WINDOWS, None),
}


def assert_same(maps, expected):
    for name, each in maps.items():
        # Rounding to 8 bits takes up to 0.002 of its own.
        tolerance = 0.002 + 0.002 * name.endswith("--out")
        np.testing.assert_allclose(each, expected, atol=tolerance, rtol=0, err_msg=name)


def assert_same_lines(found, expected):
    assert np.mean(np.abs(found - expected) > 0.004) < 0.003


def soft_maps_of_loop(config, loop):
    runner = Runner.from_cfg(config)
    runner.call_hook("before_run")
    runner.load_or_resume()
    step = getattr(runner.model.eval(), f"{loop}_step")
    (sample,) = step(next(iter(getattr(runner, f"{loop}_dataloader"))))
    return sample.pred_soft_map.data[0].numpy()


def detected(photo, model, *flags):
    assert main(["detect", str(photo), f"--model={model}", "--out=out", "--bits=16", *flags]) == 0
    return read_edge_map(Path("out", photo.name))


@pytest.mark.parametrize("case", CASES)
def test_validation_testing_detect_python_and_onnx_agree(
    shrunk, data_root, tmp_path, monkeypatch, case
):
    monkeypatch.chdir(tmp_path)
    path, settings, factor = CASES[case]
    config = shrunk(path)
    config.default_hooks.calibration.images = 2
    config.model.test_cfg.update(settings)
    if factor:
        resize = {"type": "Resize", "scale_factor": factor, "keep_ratio": True}
        pipelines = config.val_dataloader.dataset, config.test_dataloader.dataset
        config.test_pipeline = [config.test_pipeline[0], resize, config.test_pipeline[1]]
        for dataset in pipelines:
            dataset.pipeline = config.test_pipeline
    config.dump("config.py")
    Runner.from_cfg(Config.fromfile("config.py")).train()
    files = ["iter_2.pth", "model.safetensors", "model.onnx"]
    for file in files[1:]:
        export_model(files[0], file)
    config.load_from, config.test_evaluator.output_dir = files[0], "maps"
    config.update(val_dataloader=config.test_dataloader, val_evaluator=[], val_cfg={})
    built = init_model("config.py", files[0], "cpu")
    models = {**{file: file for file in files}, "built": built}

    photo = data_root / "bsds500/images/test/0009.png"
    expected = soft_maps_of_loop(config, "test")
    assert np.ptp(expected) > 0.1
    session = onnxruntime.InferenceSession("model.onnx")
    maps = {name: EdgeInferencer(each, "cpu")(photo, soft=True) for name, each in models.items()}
    maps["validation"] = soft_maps_of_loop(config, "val")
    maps["detect"] = detected(photo, files[0], "--soft")
    maps["onnxruntime"] = session.run(["soft"], {"image": read_photo(photo)})[0]
    if not factor:
        maps["inference_model"] = inference_model(built, str(photo)).pred_soft_map.data[0]
    Runner.from_cfg(config).test()
    if built.applies_nms:
        assert_same_lines(read_edge_map(Path("maps/0009.png")), detected(photo, files[2]))
    else:
        maps["mim test --out"] = read_edge_map(Path("maps/0009.png"))
    assert_same(maps, expected)

    inferencer = EdgeInferencer(files[0], "cpu")
    assert float(session.get_modelmeta().custom_metadata_map["threshold"]) == inferencer.threshold
    for shape in (2, 2), (41, 700), (203, 97):
        image = _scene(np.random.default_rng(0), (203, 700))[0][: shape[0], : shape[1]].copy()
        edges, soft = session.run(None, {"image": image})
        assert_same({"onnxruntime": soft}, inferencer(image, soft=True))
        if inferencer.network.traits.scale >= 1:
            assert_same_lines(edges, inferencer(image))

    # As MMSegmentation's script applies `--tta`.
    averaging = copy.deepcopy(config)
    averaging.test_dataloader.dataset.pipeline = config.tta_pipeline
    averaging.model = {**config.tta_model, "module": averaging.model}
    maps = {
        name: EdgeInferencer(each, "cpu", scales=(0.5, 1, 1.5))(photo, soft=True)
        for name, each in models.items()
    }
    maps["--multi-scale"] = detected(photo, files[2], "--soft", "--multi-scale")
    assert_same(maps, soft_maps_of_loop(averaging, "test"))

    # A photo past the working size.
    monkeypatch.setattr(sizes, "_SMALL_PHOTO", 0)
    monkeypatch.setattr(sizes, "_SLACK", 0.4)
    with pytest.warns(UserWarning, match="are shrunk"):
        shrunk_map = soft_maps_of_loop(config, "test")
    assert np.abs(shrunk_map - expected).max() > 0.01
    assert_same({file: detected(photo, file, "--soft") for file in files}, shrunk_map)
    averaged = detected(photo, files[2], "--soft", "--multi-scale")
    assert_same({"--multi-scale": averaged}, soft_maps_of_loop(averaging, "test"))


@pytest.mark.gpu
def test_the_bundled_models_two_files_agree():
    image, _ = _scene(np.random.default_rng(0), (321, 481))
    light, in_pytorch = EdgeInferencer(device="cpu"), EdgeInferencer(packaged("bundled"))
    assert_same({"onnxruntime": light(image, soft=True)}, in_pytorch(image, soft=True))
    assert_same_lines(light(image), in_pytorch(image))
    assert light.threshold == in_pytorch.threshold


def test_every_interface_draws_the_same_detail(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(Path("a.png"), image := _scene(np.random.default_rng(0), (97, 129))[0])
    export_model("bundled", "a.onnx")
    session, maps = onnxruntime.InferenceSession("a.onnx"), []
    thresholds = json.loads(session.get_modelmeta().custom_metadata_map["thresholds"])
    for detail in 0, 0.3, 0.5, 1:
        inferencer = EdgeInferencer(packaged("bundled"), "cpu", detail=detail)
        edges, soft = session.run(None, {"image": image, "detail": np.array(detail, np.float32)})
        flags = "--soft", f"--detail={detail}"
        found = {each: detected(Path("a.png"), each, *flags) for each in ("bundled", "a.onnx")}
        assert_same({"onnxruntime": soft, **found}, inferencer(image, soft=True))
        assert_same_lines(edges, inferencer(image))
        assert inferencer.threshold == pytest.approx(np.interp(detail, (0, 0.5, 1), thresholds))
        is_drawn = detected(Path("a.png"), "bundled", "--binary", flags[1]) > 0
        assert np.mean(is_drawn != (draw(inferencer.strokes(image)) > 0)) < 0.001
        maps.append(soft)
    assert all(np.abs(first - second).max() > 0.02 for first, second in pairwise(maps))
    for flags in ["--detail=1.5"], ["--detail=1", "--model=pico"]:
        assert main(["detect", "a.png", "--out=never", *flags]) == 1


@pytest.mark.skipif(int(cv2.__version__[0]) < 5, reason="earlier dnn modules need fixed sizes")
@pytest.mark.parametrize("model", ["bundled", "plain", "crisp"])
def test_opencv_runs_an_exported_file(tmp_path, model):
    if model != "bundled":
        model = shutil.copy(Path(__file__).parents[1] / f"released/{model}.safetensors", tmp_path)
    export_model(model, tmp_path / "a.onnx")
    network, inferencer = cv2.dnn.readNetFromONNX(str(tmp_path / "a.onnx")), EdgeInferencer(model)
    for shape in (321, 481), (75, 50):
        image, _ = _scene(np.random.default_rng(0), shape)
        # Unwrapped, its last axis would count as channels.
        network.setInput(cv2.Mat(image, wrap_channels=False))
        edges, soft = network.forward(["edges", "soft"])
        assert_same({"OpenCV": soft}, inferencer(image, soft=True))
        assert_same_lines(edges, inferencer(image))


def test_a_built_model_is_left_as_it_was():
    model = init_model(QUICK, device="cpu").train()
    before = copy.deepcopy(model)
    EdgeInferencer(model, "cpu")(np.zeros((40, 40), np.uint8))
    assert model.training
    assert model.test_cfg == before.test_cfg
    for now, then in zip(model.state_dict().values(), before.state_dict().values(), strict=True):
        assert torch.equal(now, then)
        assert now.stride() == then.stride()
