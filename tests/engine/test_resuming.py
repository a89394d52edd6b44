"""Runs that are killed, at the worst moments."""

import os
import shutil
import signal
import subprocess
import sys
import time
from itertools import count

import pytest
import torch
from commands import QUICK, REPOSITORY
from mmengine.config import Config
from mmengine.hooks import Hook
from mmengine.runner import Runner

from mmseg_edge.engine import EdgeMetric

HED = REPOSITORY / "configs/hed/hed_vgg16_1xb10-40k_bsds-320x320.py"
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


def short(shrunk, path=QUICK, **settings):
    config = shrunk(path, settings.pop("steps"))
    config.model.backbone.model_name = "test_resnet"
    config.default_hooks.calibration.images = 1
    config.merge_from_dict(settings)
    return config


def rates(config):
    """Trains, and gives the first layer's rate at each step."""
    runner, seen = Runner.from_cfg(config), {}

    class Record(Hook):
        def before_train_iter(self, runner, *_, **__):
            seen[runner.iter] = runner.optim_wrapper.param_groups[0]["lr"]

    runner.register_hook(Record())
    runner.train()
    return seen


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (QUICK, lambda step: 0.15 * 2e-3 * (0.02 + 0.98 * step / 99) * (1 - step / 9)),
        (HED, lambda step: 1e-6 if step < 5 else 1e-7),
    ],
    ids=["adamw", "sgd"],
)
def test_a_longer_resume_follows_the_new_length(shrunk, tmp_path, path, expected):
    settings = {"default_hooks.checkpoint.interval": 2, "resume": True}
    rates(short(shrunk, path, steps=4, **settings))
    finished = (tmp_path / "iter_4.pth").read_bytes()
    resumed = rates(short(shrunk, path, steps=10, **settings))
    assert resumed == pytest.approx({step: expected(step) for step in range(4, 10)})
    assert sorted(p.stem for p in tmp_path.glob("iter_*")) == ["iter_10", "iter_4", "iter_8"]
    assert (tmp_path / "iter_4.pth").read_bytes() == finished
    with pytest.raises(ValueError, match="past max_iters=6"):
        rates(short(shrunk, path, steps=6, **settings))


def test_a_resume_takes_the_configs_optimiser_and_its_own_checkpoint(shrunk, tmp_path):
    rates(short(shrunk, HED, steps=1, work_dir=str(tmp_path / "start")))
    rates(short(shrunk, HED, steps=2))
    settings = {"optim_wrapper.optimizer.lr": 1e-4, "load_from": str(tmp_path / "start/iter_1.pth")}
    resumed = rates(short(shrunk, HED, steps=6, resume=True, **settings))
    assert resumed == pytest.approx({2: 1e-4, 3: 1e-5, 4: 1e-5, 5: 1e-5})


@pytest.mark.parametrize("how", ["moved", "copied", "by its saved config", "with no pointer"])
def test_a_folder_resumes_from_its_own_checkpoint(shrunk, tmp_path, monkeypatch, how):
    scores = count()
    monkeypatch.setattr(EdgeMetric, "compute_metrics", lambda *_: {"ods": next(scores)})
    first, second = tmp_path / "first", tmp_path / "second"
    rates(short(shrunk, steps=2, work_dir=str(first)))
    shutil.copytree(first, second)
    if how == "moved":
        shutil.rmtree(first)
    else:
        rates(short(shrunk, steps=3, work_dir=str(first), resume=True))
    if how == "with no pointer":
        (second / "last_checkpoint").unlink()
    before = contents(first)

    config = short(shrunk, steps=4, work_dir=str(second), resume=True)
    if how == "by its saved config":
        config = Config.fromfile(second / QUICK.name)
        config.merge_from_dict({"resume": True, "train_cfg.max_iters": 4})
    assert list(rates(config)) == [2, 3]
    assert [path.name for path in second.glob("best_*")] == ["best_edge_ods_iter_4.pth"]
    assert contents(first) == before


def test_the_saved_config_of_a_resumed_run_still_tests(shrunk, tmp_path):
    rates(short(shrunk, steps=2, resume=True))
    config = Config.fromfile(tmp_path / QUICK.name)
    config.load_from = str(tmp_path / "iter_2.pth")
    scores = Runner.from_cfg(config).test()
    config.resume = False
    assert scores == Runner.from_cfg(config).test()


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_forgetting_to_resume_changes_nothing(shrunk, tmp_path):
    rates(short(shrunk, steps=1))
    before = contents(tmp_path)
    with pytest.raises(FileExistsError, match="--resume"):
        rates(short(shrunk, steps=2))
    assert contents(tmp_path) == before


def test_overwriting_leaves_nothing_of_the_earlier_run_and_holds_only_once(shrunk, tmp_path):
    rates(short(shrunk, steps=2))
    rates(short(shrunk, steps=1, **{"default_hooks.checkpoint.overwrite": True}))
    assert sorted(p.stem for p in tmp_path.glob("*.pth")) == ["best_edge_ods_iter_1", "iter_1"]
    copy = shutil.copytree(tmp_path, tmp_path.with_name(f"{tmp_path.name} copy"))
    with pytest.raises(FileExistsError, match="copy holds the checkpoints"):
        rates(Config.fromfile(copy / QUICK.name))


def test_a_score_on_other_images_does_not_displace_the_best(shrunk, tmp_path, monkeypatch):
    scores = iter([0.9, 0.5])
    monkeypatch.setattr(EdgeMetric, "compute_metrics", lambda *_: {"ods": next(scores)})
    rates(short(shrunk, steps=1))
    best = (tmp_path / "best_edge_ods_iter_1.pth").read_bytes()
    rates(short(shrunk, steps=2, resume=True, **{"val_dataloader.dataset.indices": 1}))
    assert (tmp_path / "earlier_best_edge_ods_iter_1.pth").read_bytes() == best
    assert [path.name for path in tmp_path.glob("best_*")] == ["best_edge_ods_iter_2.pth"]


def test_neither_a_test_nor_a_training_replaces_a_config_of_anothers(shrunk, tmp_path):
    rates(short(shrunk, steps=1))
    saved = (tmp_path / QUICK.name).read_text()
    Runner.from_cfg(short(shrunk, steps=7, load_from=str(tmp_path / "iter_1.pth"))).test()
    assert (tmp_path / QUICK.name).read_text() == saved

    (own := tmp_path / "mine.py").write_text(text := f"# Mine\n_base_ = [{str(QUICK)!r}]\n")
    rates(short(shrunk, own, steps=2, resume=True))
    assert own.read_text() == text


def test_a_second_run_is_refused_while_the_first_lives_but_not_once_it_is_killed(shrunk, tmp_path):
    folder = tmp_path / "run"
    config = short(shrunk, steps=10**6, work_dir=str(folder), resume=True)
    config.train_dataloader.num_workers, config.default_hooks.checkpoint.interval = 1, 2
    config.dump(tmp_path / "long.py")
    command = sys.executable, REPOSITORY / "tools/train.py", tmp_path / "long.py"
    first = subprocess.Popen(command, stdout=subprocess.DEVNULL, start_new_session=True)
    try:
        while not (folder / "last_checkpoint").exists():
            assert first.poll() is None
            time.sleep(0.05)
        os.killpg(first.pid, signal.SIGSTOP)
        before = contents(folder)
        with pytest.raises(FileExistsError, match="in use by another training"):
            Runner.from_cfg(config).train()
        assert contents(folder) == before

        # Its loader, a fork of it, lives on.
        first.kill()
        first.wait()
        config.train_cfg.max_iters = (
            int((folder / "last_checkpoint").read_text()[:-4].split("_")[-1]) + 1
        )
        assert len(rates(config)) == 1
        assert not list(folder.glob(".*"))
    finally:
        os.killpg(first.pid, signal.SIGKILL)
