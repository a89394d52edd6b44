"""Runs that are killed, at the worst moments."""

import os

import pytest
import torch
from commands import QUICK
from mmengine.runner import Runner

from mmseg_edge.engine import EdgeMetric

SCORES = {2: 0.5, 4: 0.7, 6: 0.6}


class Killed(BaseException):
    pass


@pytest.fixture
def train(shrunk, tmp_path, monkeypatch):
    """Trains or resumes for six steps, with a validation and a checkpoint at every second."""

    def run():
        config = shrunk(QUICK, steps=6)
        config.model.backbone.model_name = "test_resnet"
        config.resume, config.train_cfg.val_interval = True, 2
        config.default_hooks.checkpoint.update(interval=2, max_keep_ckpts=1)
        config.default_hooks.calibration.images = 1
        runner = Runner.from_cfg(config)
        monkeypatch.setattr(EdgeMetric, "compute_metrics", lambda *_: {"ods": SCORES[runner.iter]})
        runner.train()
        return runner

    return run


# The writes: iter_2, its pointer, best_2, iter_2 and its pointer again, and so on for step 4.
@pytest.mark.parametrize("fatal_write", range(6, 13))
def test_a_kill_during_any_write_loses_nothing(train, tmp_path, monkeypatch, fatal_write):
    writes = []

    def cut_short(descriptor):
        writes.append(descriptor)
        if len(writes) == fatal_write:
            os.ftruncate(descriptor, 10)
            raise Killed

    monkeypatch.setattr(os, "fsync", cut_short)
    with pytest.raises(Killed):
        train()
    assert list(tmp_path.glob("best_*.pth"))
    for path in *tmp_path.glob("*.pth"), (tmp_path / "last_checkpoint").read_text():
        assert torch.load(path, weights_only=False)["meta"]["iter"] in SCORES

    runner = train()
    optimizer = runner.optim_wrapper.optimizer
    assert {state["step"].item() for state in optimizer.state.values()} == {6}
    assert [each.last_step for each in runner.param_schedulers] == [6, 5]
    assert runner.message_hub.get_info("best_score") == 0.7
    assert [path.name for path in tmp_path.glob("best_*")] == ["best_edge_ods_iter_4.pth"]


def test_forgetting_to_resume_replaces_nothing(shrunk, tmp_path):
    Runner.from_cfg(shrunk(QUICK)).train()
    before = {path: path.read_bytes() for path in tmp_path.glob("*.pth")}
    with pytest.raises(FileExistsError, match="--resume"):
        Runner.from_cfg(shrunk(QUICK)).train()
    assert {path: path.read_bytes() for path in tmp_path.glob("*.pth")} == before
