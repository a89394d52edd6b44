"""Every shipped config, shrunk."""

import pytest
import yaml
from mmengine.config import Config
from mmengine.runner import Runner

from mmseg_edge.benchmark import read_result
from mmseg_edge.paths import configs_folder

CONFIGS = sorted(configs_folder().glob("[!_]*/*.py"))


@pytest.mark.parametrize("path", CONFIGS, ids=lambda path: path.stem)
def test_every_config_trains_and_is_scored_at_its_datasets_tolerance(shrunk, tmp_path, path):
    config = shrunk(path)
    config.default_hooks.calibration.images = 2
    config.test_evaluator.result_file = str(tmp_path / "result.json")
    if "hha_checkpoint" in config.model:
        hha = shrunk(path.with_name(path.name.replace("rgb-hha", "hha")), steps=1)
        hha.work_dir = str(tmp_path / "hha")
        Runner.from_cfg(hha).train()
        config.model.hha_checkpoint = str(tmp_path / "hha/iter_1.pth")
    runner = Runner.from_cfg(config)
    runner.train()
    runner.load_checkpoint(str(tmp_path / "iter_2.pth"))
    scores = runner.test()
    assert all(0 < scores[f"edge/{name}"] < 1 for name in ("ods", "ois", "ap"))
    tolerance = read_result(tmp_path / "result.json").settings.max_dist
    assert tolerance == (0.011 if "nyud" in path.name else 0.0075)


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
