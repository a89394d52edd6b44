"""Every shipped config, shrunk."""

from contextlib import nullcontext

import numpy as np
import pytest
import torch
import yaml
from mmengine.config import Config
from mmengine.runner import Runner
from second_device import second_device

from mmseg_edge.benchmark import evaluate, read_result
from mmseg_edge.io import to_8bit
from mmseg_edge.paths import configs_folder

CONFIGS = sorted(configs_folder().glob("[!_]*/*.py"))


def papers_protocol(name):
    """RankED's is that of EDTER's scripts, and AFPN's that of RCF's."""
    is_nyud, is_rcf = "nyud" in name, name.startswith(("afpn", "hed")) and "quick" not in name
    return {"max_dist": 0.011 if is_nyud else 0.0075, "nms_radius": (1 + is_nyud) * (1 + is_rcf)}


@pytest.mark.gpu
@pytest.mark.parametrize("path", CONFIGS, ids=lambda path: path.stem)
def test_every_config_trains_off_the_cpu_and_is_scored_by_its_papers_protocol(
    shrunk, tmp_path, path
):
    config = shrunk(path)
    config.default_hooks.calibration.images = 2
    config.test_evaluator.result_file = str(tmp_path / "result.json")
    if "hha_checkpoint" in config.model:
        hha = shrunk(path.with_name(path.name.replace("rgb-hha", "hha")), steps=1)
        hha.work_dir = str(tmp_path / "hha")
        Runner.from_cfg(hha).train()
        config.model.hha_checkpoint = str(tmp_path / "hha/iter_1.pth")
    # The old PyTorch of the original stack keeps every config tested on the CPU itself.
    is_simulated = not torch.cuda.is_available() and torch.__version__ >= "2.4"
    with second_device() if is_simulated else nullcontext():
        runner = Runner.from_cfg(config)
        first_layer = next(runner.train().parameters())
        assert not (is_simulated and first_layer.device.type == "cpu")
        state = runner.optim_wrapper.optimizer.state[first_layer]
        assert state.get("exp_avg", state.get("momentum_buffer")).any()
        runner.load_checkpoint(str(tmp_path / "iter_2.pth"))
        scores = runner.test()
        with torch.no_grad():
            samples = [runner.model.test_step(batch)[0] for batch in runner.test_dataloader]
        maps = [to_8bit(each.pred_edge_map.data[0].cpu().numpy()) for each in samples]

    protocol = {**papers_protocol(path.name), "nms": not config.model.decode_head.get("nms")}
    labels = [each.labels.annotations() for each in samples]
    expected = evaluate(maps, labels, map_polarity="bright", map_scale=255, **protocol)
    np.testing.assert_array_equal(read_result(tmp_path / "result.json").counts, expected.counts)
    assert [scores[f"edge/{name}"] for name in ("ods", "ap")] == [expected.ods, expected.ap]
    assert expected.ods > 0
    (log,) = tmp_path.glob("2*/2*.log")
    assert f"Scored {expected.describe()}" in log.read_text()


@pytest.mark.parametrize("path", CONFIGS, ids=lambda path: path.stem)
def test_no_config_picks_a_checkpoint_on_test_images(path):
    config = Config.fromfile(path)
    if config.get("val_dataloader"):
        assert config.val_dataloader.dataset.split == "val"
    else:
        assert not config.default_hooks.checkpoint.get("save_best")


def test_the_metafiles_list_every_config():
    metafiles = (
        yaml.safe_load(each.read_bytes()) for each in configs_folder().glob("*/metafile.yaml")
    )
    listed = [model["Config"] for each in metafiles for model in each["Models"]]
    assert sorted(configs_folder().parent / each for each in listed) == CONFIGS
