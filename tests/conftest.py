import gc
import os
from pathlib import Path

import numpy as np
import pytest
import torch
from downloads import DOWNLOADS, write_own_data
from hypothesis import settings

from mmseg_edge.prepare import RECIPES
from mmseg_edge.prepare.assembly import prepare
from mmseg_edge.prepare.scenes import write_scenes

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    # Each dataset runs the collector, which would otherwise walk all that torch has imported.
    gc.freeze()


@pytest.fixture(autouse=True)
def _isolated(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cache"))
    monkeypatch.delenv("MMSEG_EDGE_DATA", raising=False)
    # A runner prettifies its config several times, which takes longer than a shrunk training.
    for module in "yapf.yapflib.yapf_api", "mmengine.config.config":
        monkeypatch.setattr(f"{module}.FormatCode", lambda text, **_: (text, False), raising=False)
    np.random.seed(0)
    torch.manual_seed(0)


@pytest.fixture(scope="session")
def real_data():
    if not os.environ.get("MMSEG_EDGE_TEST_DATA"):
        pytest.skip("MMSEG_EDGE_TEST_DATA is not set")
    return Path(os.environ["MMSEG_EDGE_TEST_DATA"])


@pytest.fixture(scope="session")
def data_root(tmp_path_factory):
    """Every dataset, prepared from a few generated scenes."""
    root = tmp_path_factory.mktemp("data")
    write_scenes(root / "bsds500", {"train": 6, "val": 3, "test": 3}, shape=(97, 129))
    write_own_data(root / "own")
    for name, write in DOWNLOADS.items():
        folder = tmp_path_factory.mktemp(name)
        write(folder)
        prepare(RECIPES[name], root, [str(folder)], any_size=True)
    return root


@pytest.fixture
def shrunk(data_root, tmp_path, monkeypatch):
    """Loads a config with its own architecture, but narrow, and with small crops."""
    from mmengine.config import Config

    from mmseg_edge.apis.reproduce.scales import leaf_datasets

    monkeypatch.setenv("MMSEG_EDGE_DATA", str(data_root))

    def load(path, steps=2):
        config = Config.fromfile(path)
        config.work_dir = str(tmp_path)
        config.train_cfg.max_iters = steps
        backbone = config.model.backbone
        backbone.update({"pretrained": False} if "encoders" in backbone else {"weights": None})
        if "encoders" in backbone or "work_dirs" in str(config.model.get("weights")):
            config.model.weights = None
        if "encoders" in backbone:
            backbone.encoders[1].update(size="small", blocks=(0,))
            config.default_hooks.feature_cache.bfloat16 = False
            config.optim_wrapper.type = "OptimWrapper"
            config.train_dataloader.batch_size = 2
        elif config.model.backbone.type == "SwinEncoder":
            config.model.backbone.update(embed_dims=8, depths=(2, 2, 2, 2), num_heads=(1, 1, 1, 1))
            config.model.decode_head.channels = 8
        elif backbone.model_name not in ("resnet18", "convnext_pico"):
            config.model.backbone.model_name = "test_resnet"
        for name in filter(config.get, ["train_dataloader", "val_dataloader", "test_dataloader"]):
            config[name].update(num_workers=0, batch_size=min(config[name].batch_size, 10))
            for dataset in leaf_datasets(config[name].dataset):
                if dataset.type == "GraphicsDataset":
                    dataset.update(count=2, side=64)
                if dataset.type == "TaughtDataset":
                    dataset.update(teacher="bundled", folders="own/train/images")
                if "data_root" in dataset:
                    dataset.data_root = str(
                        data_root / ("own" if "images" in dataset else "bsds500")
                    )
                for transform in dataset.pipeline:
                    if "crop_size" in transform:
                        transform.crop_size = (64, 64)
        return config

    return load


@pytest.fixture
def plugin():
    from mmengine.registry import init_default_scope

    import mmseg_edge.plugin  # noqa: F401

    init_default_scope("mmseg")
