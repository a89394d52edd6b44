"""Training on generated scenes, with no dataset and no pretrained weights."""

from pathlib import Path
from typing import NamedTuple

import mmcv
import numpy as np
import torch
from mmengine.config import Config
from mmengine.runner import Runner

from ..engine.visualizer import side_by_side
from ..engine.work_folders import save_config
from ..io.writing import in_the_way
from ..paths import configs_folder
from ..prepare.scenes import write_scenes

_PICTURED_SCENES = 4


class DemoResult(NamedTuple):
    before: dict[str, float]
    after: dict[str, float]
    picture: Path


def run_demo(out: Path, steps: int | None = None) -> DemoResult:
    """Train RankED below `out`, and score it on unseen scenes before and after."""
    config = Config.fromfile(configs_folder() / "ranked" / "ranked_r18_demo_scenes.py")
    config.work_dir = str(out)
    scenes = out / "scenes"
    for loader in config.train_dataloader, config.val_dataloader, config.test_dataloader:
        loader.dataset.data_root = str(scenes)
    if steps is not None:
        config.train_cfg.max_iters = steps
    # The saved config tells a later demo that it may replace what is here.
    saved, picture = out / Path(config.filename).name, out / "demo.png"
    for path in () if saved.exists() else (scenes, picture, *out.glob("*.pth")):
        if path.exists():
            raise in_the_way(path, "demo's output")
    save_config(config, saved, replace=False)
    write_scenes(scenes, config.scene_counts)

    runner = Runner.from_cfg(config)
    before = runner.test()
    runner.train()
    after = runner.test()
    mmcv.imwrite(_picture(runner)[..., ::-1], str(picture))
    return DemoResult(before, after, picture)


@torch.no_grad()
def _picture(runner: Runner) -> np.ndarray:
    rows = []
    for _, batch in zip(range(_PICTURED_SCENES), runner.test_dataloader, strict=False):
        (sample,) = runner.model.test_step(batch)
        rows.append(side_by_side(mmcv.imread(sample.img_path, channel_order="rgb"), sample))
    return np.vstack(rows)
