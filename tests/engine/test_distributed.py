"""Two processes through the shipped scripts: over gloo, or over NCCL where there are two GPUs."""

import json
import sys
import warnings

import pytest
import torch
from commands import QUICK, REPOSITORY, run
from detectors import BACKBONES, CUT_BACKBONES
from mmengine.config import Config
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
        run("bash", REPOSITORY / "tools" / script, *arguments)

    return start


@pytest.mark.gpu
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

    (log,) = tmp_path.glob("2*/2*.log")
    backend = "nccl" if torch.cuda.device_count() > 1 else "gloo"
    assert f"Running 2 processes over {backend}" in log.read_text()
    assert f"dist_cfg: {{'backend': '{backend}'}}" in log.read_text()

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


@pytest.mark.gpu
def test_two_processes_share_a_feature_cache_and_a_teacher(shrunk, launch, tmp_path, monkeypatch):
    if torch.cuda.device_count() == 1:
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    config = shrunk(REPOSITORY / "configs/pretrained/large_bsds500.py")
    config.default_hooks.calibration.images = 1
    config.default_hooks.feature_cache.folder = "features"
    config.custom_imports.imports.append("each_rank")
    config.custom_hooks.append({"type": "SaveEachRank"})
    *_, crop, pack = config.train_dataloader.dataset.datasets[-1].pipeline
    taught = {"type": "TaughtDataset", "teacher": "bundled", "folders": "own/train/images"}
    taught |= {"cache_dir": "lessons", "pipeline": [{"type": "LoadLesson"}, crop, pack]}
    config.train_dataloader.dataset.datasets.append(taught)
    config.dump("config.py")

    launch("dist_train.sh", "config.py", "2")
    first, second = (torch.load(f"rank{rank}.pt", map_location="cpu") for rank in (0, 1))
    torch.testing.assert_close(first, second, rtol=0, atol=0)
    assert sum(each.numel() for each in first.values()) < 1_000_000
    assert len(list(tmp_path.glob("lessons/*"))) == 3
    assert {each.suffix for each in tmp_path.glob("features/*")} == {".features"}


@pytest.mark.gpu
def test_every_backbone_and_head_takes_steps_in_two_processes(tmp_path, monkeypatch):
    if torch.cuda.device_count() == 1:
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    torchrun = "-m", "torch.distributed.run", "--standalone", "--nproc_per_node=2"
    printed = run(sys.executable, *torchrun, REPOSITORY / "tests/two_processes.py", tmp_path)
    assert printed.count("stayed alike") == 4 * (len(BACKBONES) + len(CUT_BACKBONES)) + 1


@pytest.mark.skipif(torch.cuda.is_available(), reason="this GPU works")
@pytest.mark.parametrize("launcher", ["none", "pytorch"])
@pytest.mark.parametrize(
    ("warning", "error", "count", "cause"),
    [
        ("CUDA initialization: The NVIDIA driver is too old", "Error 35", 0, "too old"),
        ("", "Error 804: forward compatibility was attempted", 0, "Error 804"),
        ("", "No CUDA GPUs are available", 2, "No CUDA GPUs"),
    ],
)
def test_an_unusable_gpu_stops_the_run_unless_it_is_hidden(
    shrunk, monkeypatch, launcher, warning, error, count, cause
):
    def init():
        raise RuntimeError(error)

    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    monkeypatch.setattr(torch.cuda, "init", init)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: count)
    monkeypatch.setattr(
        torch.cuda, "is_available", lambda: bool(warnings.warn(warning, stacklevel=1))
    )
    config = shrunk(QUICK)
    with pytest.raises(OSError, match=f"cannot use it: .*{cause}"):
        Runner.from_cfg(Config({**config, "launcher": launcher}))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert isinstance(Runner.from_cfg(config).model, torch.nn.Module)


def test_the_log_says_that_gpus_needs_a_launcher(shrunk, tmp_path):
    Runner.from_cfg(shrunk(QUICK))
    (log,) = tmp_path.glob("2*/2*.log")
    assert "Running one process on" in log.read_text()
    assert "mim ignores --gpus" in log.read_text()


needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")


@pytest.mark.gpu
@needs_cuda
def test_mixed_precision_trains_over_nccl(shrunk, launch, tmp_path):
    shrunk(QUICK, steps=50).dump("config.py")
    launch("dist_train.sh", "config.py", str(torch.cuda.device_count()), "--amp")
    (log,) = tmp_path.glob("*/vis_data/scalars.json")
    assert 0 < json.loads(log.read_text().splitlines()[0])["loss"] < 3


@pytest.mark.gpu
@needs_cuda
def test_swin_b_trains_within_8_gb(shrunk):
    path = REPOSITORY / "configs/ranked/ranked_swin-b_1xb1-200k_bsds-320x320.py"
    config = shrunk(path)
    config.model = Config.fromfile(path).model
    config.model.backbone.weights = None
    config.train_dataloader.dataset.pipeline[3].crop_size = (320, 320)
    torch.cuda.empty_cache()
    torch.cuda.reset_peak_memory_stats()
    Runner.from_cfg(config).train()
    assert torch.cuda.max_memory_reserved() < 8e9
