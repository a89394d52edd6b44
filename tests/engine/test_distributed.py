"""Two processes through the shipped scripts: over gloo, or over NCCL where there are two GPUs."""

import json
import socket

import pytest
import torch
from commands import QUICK, REPOSITORY, run
from mmengine.runner import Runner

from mmseg_edge.benchmark import evaluate_folders, read_result

SAVE_EACH_RANK = """
import torch
from mmengine.hooks import Hook
from mmseg.registry import HOOKS

@HOOKS.register_module()
class SaveEachRank(Hook):
    def after_run(self, runner):
        torch.save(runner.model.module.state_dict(), f"rank{runner.rank}.pt")
"""


@pytest.fixture
def launch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    (tmp_path / "each_rank.py").write_text(SAVE_EACH_RANK)

    def start(script, *arguments):
        with socket.create_server(("127.0.0.1", 0)) as free:
            monkeypatch.setenv("PORT", str(free.getsockname()[1]))
        run("bash", REPOSITORY / "tools" / script, *arguments)

    return start


def test_two_processes_train_alike_and_score_as_one(
    shrunk, launch, data_root, tmp_path, monkeypatch
):
    if torch.cuda.device_count() == 1:
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    # Several threads would add up in another order than the launcher's one.
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    config = shrunk(QUICK, steps=4)
    config.optim_wrapper.accumulative_counts = 2
    config.custom_imports.imports.append("each_rank")
    config.custom_hooks.append({"type": "SaveEachRank"})
    config.test_dataloader.dataset.split = "val"
    config.val_evaluator.result_file = "validated.json"
    config.dump("config.py")

    launch("dist_train.sh", "config.py", "2")
    first, second = (torch.load(f"rank{rank}.pt", map_location="cpu") for rank in (0, 1))
    torch.testing.assert_close(first, second, rtol=0, atol=0)

    (best,) = tmp_path.glob("best_*.pth")
    options = ["--cfg-options", "custom_hooks=[]"]
    launch(
        "dist_test.sh",
        "config.py",
        best,
        "2",
        "--out=maps",
        *options,
        "test_evaluator.result_file=two.json",
    )
    run(
        "python",
        REPOSITORY / "tools/test.py",
        "config.py",
        best,
        *options,
        "test_evaluator.result_file=one.json",
    )
    results = [read_result(f"{name}.json") for name in ("one", "two", "validated")]
    saved = evaluate_folders("maps", data_root / "bsds500/groundTruth/val", map_polarity="bright")
    assert len(saved.names) == 3
    assert results == [saved] * 3


needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")


@needs_cuda
def test_mixed_precision_trains_over_nccl(shrunk, launch, tmp_path):
    shrunk(QUICK, steps=50).dump("config.py")
    launch("dist_train.sh", "config.py", str(torch.cuda.device_count()), "--amp")
    (log,) = tmp_path.glob("*/vis_data/scalars.json")
    assert 0 < json.loads(log.read_text().splitlines()[0])["loss"] < 3


@needs_cuda
def test_swin_b_trains_within_8_gb(shrunk):
    from mmengine.config import Config

    path = REPOSITORY / "configs/ranked/ranked_swin-b_1xb1-200k_bsds-320x320.py"
    config = shrunk(path)
    config.model = Config.fromfile(path).model
    config.model.backbone.weights = None
    config.train_dataloader.dataset.pipeline[3].crop_size = (320, 320)
    torch.cuda.empty_cache()
    Runner.from_cfg(config).train()
    assert torch.cuda.max_memory_reserved() < 8e9
