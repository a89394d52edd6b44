import os
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import settings

from mmseg_edge.prepare.scenes import write_scenes

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _isolated(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cache"))
    monkeypatch.delenv("MMSEG_EDGE_DATA", raising=False)
    np.random.seed(0)
    torch.manual_seed(0)


@pytest.fixture(scope="session")
def real_data():
    if not os.environ.get("MMSEG_EDGE_TEST_DATA"):
        pytest.skip("MMSEG_EDGE_TEST_DATA is not set")
    return Path(os.environ["MMSEG_EDGE_TEST_DATA"])


@pytest.fixture(scope="session")
def data_root(tmp_path_factory):
    """A few generated scenes where BSDS500 would be."""
    root = tmp_path_factory.mktemp("data")
    write_scenes(root / "bsds500", {"train": 6, "val": 3, "test": 3}, shape=(97, 129))
    return root


@pytest.fixture
def plugin():
    from mmengine.registry import init_default_scope

    import mmseg_edge.plugin  # noqa: F401

    init_default_scope("mmseg")
