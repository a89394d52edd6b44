"""What the first release wrote still opens, and gives the same maps."""

import os
import shutil
import zlib
from pathlib import Path

import numpy as np
import pytest
from mmengine.config import Config
from mmengine.runner import Runner
from mmseg.apis import init_model
from onnxruntime import InferenceSession
from PIL import Image

from mmseg_edge.apis import EdgeInferencer
from mmseg_edge.benchmark import evaluate_folders, read_result
from mmseg_edge.cli import main
from mmseg_edge.io.source_marks import is_mark_of
from mmseg_edge.paths import configs_folder, packaged

RELEASED = Path(__file__).with_name("released")
PHOTO, MAPS = RELEASED / "photo.png", np.load(RELEASED / "maps.npz")
FILES = "run/iter_60.pth plain.safetensors plain.onnx crisp.pth crisp.safetensors crisp.onnx"


@pytest.mark.parametrize("file", [*FILES.split(), "built"])
def test_a_model_gives_the_same_maps(file):
    name, model = "crisp" if "crisp" in file else "plain", RELEASED / file
    if file == "built":
        model = init_model(RELEASED / "run/plain.py", str(RELEASED / "run/iter_60.pth"), "cpu")
    inferencer = EdgeInferencer(model, "cpu")
    thin, soft = MAPS[f"{name}.thin"], MAPS[f"{name}.soft"]
    if file.endswith(".onnx"):
        # That version's graphs resized a little differently from its `detect`.
        thin, soft = InferenceSession(model).run(None, {"image": np.asarray(Image.open(PHOTO))})
    np.testing.assert_allclose(inferencer(PHOTO, soft=True), soft, atol=1e-3)
    assert np.mean(np.abs(inferencer(PHOTO) - thin) > 1e-3) < 0.002
    if not file.endswith(".onnx"):
        averaged = EdgeInferencer(model, "cpu", scales=(0.5, 1, 1.5))(PHOTO, soft=True)
        np.testing.assert_allclose(averaged, MAPS[f"{name}.scales"], atol=1e-3)
    # It recorded no size, and so still sees a large photo whole.
    large = np.tile(Image.open(PHOTO), (12, 12, 1))
    np.testing.assert_array_equal(inferencer(large), inferencer(large, size="full"))


def test_a_marked_png_scores_as_its_result_file_says(tmp_path):
    for folder, file in ("maps", "detected.png"), ("labels", "label.png"):
        (tmp_path / folder).mkdir()
        shutil.copy(RELEASED / file, tmp_path / folder / "photo.png")
    now = evaluate_folders(tmp_path / "maps", tmp_path / "labels", max_dist=0.03, thresholds=9)
    then = read_result(RELEASED / "result.json")
    assert (now.settings, now.ods, now.ap) == (then.settings, then.ods, then.ap)
    assert not now.settings.nms


def test_a_marked_png_is_replaced_by_its_own_photo_alone(tmp_path):
    (out := tmp_path / "out").mkdir()
    earlier = Path(shutil.copy(RELEASED / "detected.png", out / "photo.png")).read_bytes()
    Image.open(PHOTO).rotate(180).save(tmp_path / "photo.png")
    assert main(["detect", str(tmp_path / "photo.png"), f"--out={out}"]) == 0
    assert (out / "photo.png").read_bytes() == earlier
    assert main(["detect", str(PHOTO), f"--out={out}"]) == 0
    assert (out / "photo.png").read_bytes() != earlier


def test_a_large_photo_needs_both_of_that_versions_checksums(tmp_path):
    (photo := tmp_path / "a.bmp").write_bytes(bytes(2 << 20))
    place, start = (zlib.crc32(each) for each in (os.fsencode(photo.resolve()), bytes(1 << 20)))
    assert is_mark_of(f"{place:08x} {start:08x}", photo)
    assert not is_mark_of(f"00000000 {start:08x}", photo)
    assert not is_mark_of(f"{place:08x} 00000000", photo)


def test_a_run_resumes_from_its_saved_config(data_root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(RELEASED / "run", "plain")
    Path("scenes").symlink_to(data_root / "bsds500")
    config = Config.fromfile("plain/plain.py")
    config.resume, config.train_cfg.max_iters = True, 62
    Runner.from_cfg(config).train()
    inferencer = EdgeInferencer("plain/iter_62.pth", "cpu")
    traits = inferencer.network.traits
    assert (traits.scale, traits.learned_size) == (1.25, [97, 129])
    before = EdgeInferencer(RELEASED / "run/iter_60.pth", "cpu").network
    photo = np.asarray(Image.open(PHOTO))[None]
    np.testing.assert_allclose(inferencer.network.score(photo), before.score(photo), atol=0.02)


@pytest.mark.parametrize(
    ("config", "name"),
    [
        ("ranked/ranked_pico_finetune_own.py", "pico"),
        ("pretrained/bundled_finetune_own.py", "bundled"),
    ],
)
def test_fine_tuning_from_bundled_starts_from_the_weights_that_its_config_was_written_for(
    shrunk, tmp_path, config, name
):
    config = shrunk(configs_folder() / config, steps=1)
    config.model.weights, config.optim_wrapper.optimizer.lr = "bundled", 0.0
    config.default_hooks.calibration.images = 1
    config.val_dataloader = config.val_evaluator = config.val_cfg = None
    config.default_hooks.checkpoint.save_best = None
    model = Runner.from_cfg(config).model
    model.init_weights()
    photo = np.asarray(Image.open(PHOTO))
    expected = EdgeInferencer(packaged(name), "cpu")(photo, soft=True)
    np.testing.assert_allclose(EdgeInferencer(model, "cpu")(photo, soft=True), expected, atol=1e-4)
    Runner.from_cfg(config).train()
    config.resume, config.train_cfg.max_iters = True, 2
    Runner.from_cfg(config).train()
    assert (tmp_path / "iter_2.pth").is_file()
