import numpy as np
import pytest
from commands import QUICK
from disks import disk_full_after
from mmengine.runner import Runner

from mmseg_edge.apis import EdgeInferencer
from mmseg_edge.cli import main
from mmseg_edge.paths import bundled_model, configs_folder
from mmseg_edge.prepare.scenes import _scene

onnxruntime = pytest.importorskip("onnxruntime")
CONFIGS = {
    "bundled": None,
    "quick": QUICK,
    "crisp": configs_folder() / "ranked/ranked_pico_crisp_bsds500.py",
    "afpn": configs_folder() / "afpn/afpn_vgg16_1xb10-40k_bsds-320x320.py",
    "swin": configs_folder() / "ranked/ranked_swin-b_1xb1-200k_bsds-320x320.py",
}


@pytest.mark.parametrize("name", CONFIGS)
def test_onnx_gives_the_inferencers_maps_at_any_size(shrunk, tmp_path, name):
    model = "bundled"
    if CONFIGS[name]:
        config = shrunk(CONFIGS[name])
        config.default_hooks.calibration.images = 2
        Runner.from_cfg(config).train()
        model = str(tmp_path / "iter_2.pth")
    assert main(["export", model, "--out", str(tmp_path / "a.onnx")]) == 0
    session, inferencer = (
        onnxruntime.InferenceSession(tmp_path / "a.onnx"),
        EdgeInferencer(model, "cpu"),
    )
    assert float(session.get_modelmeta().custom_metadata_map["threshold"]) == inferencer.threshold
    tolerance = 2e-3
    for shape in (64, 64), (41, 700), (481, 321):
        image, _ = _scene(np.random.default_rng(0), shape)
        edges, soft = session.run(None, {"image": image})
        np.testing.assert_allclose(soft, inferencer(image, soft=True), atol=tolerance)
        assert np.mean(np.abs(edges - inferencer(image)) > tolerance) < tolerance


def test_exporting_never_replaces_a_file(tmp_path, capsys):
    copy = tmp_path / "a.safetensors"
    assert main(["export", "--out", str(copy)]) == 0
    assert copy.read_bytes() == bundled_model().read_bytes()
    assert main(["export", str(copy), "--out", str(copy)]) == 1
    assert "exists" in capsys.readouterr().err


def test_a_full_disk_leaves_nothing_behind(tmp_path):
    with disk_full_after(1_000_000):
        assert main(["export", "--out", str(tmp_path / "a.safetensors")]) == 1
    assert not any(tmp_path.iterdir())
