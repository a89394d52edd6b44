"""mmengine's runner, made to lose no work and to fall back on nothing in silence."""

import copy
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import torch
from mmengine.config import Config
from mmengine.device import get_device
from mmengine.dist import broadcast_object_list, is_distributed, is_main_process
from mmengine.runner import Runner
from torch import nn

from ..io.writing import clear_unfinished, locked
from .distributed import check_gpus_usable, describe_processes, has_unused_parameters
from .metric import EdgeMetric
from .scales import move_scales_to_model
from .schedules import keeping_schedule
from .work_folders import claim_log_folder, last_checkpoint, own_folder, save_config

_PLUGIN = "mmseg_edge.plugin"


class EdgeRunner(Runner):
    """What `Runner.from_cfg` gives for a config that imports the plugin.

    A training has its work folder to itself, resumes from that folder's own checkpoint, and then
    follows the schedule of its config.
    """

    _load_from: str | None

    def setup_env(self, env_cfg: dict) -> None:
        check_gpus_usable()
        if self.launcher == "pytorch" and get_device() == "cpu":
            # mmengine's launchers assume a GPU. The log prints these settings.
            env_cfg["dist_cfg"] = {"backend": "gloo"}
            if not is_distributed():
                torch.distributed.init_process_group("gloo")
        super().setup_env(env_cfg)
        timestamps = [claim_log_folder(Path(self.work_dir)) if is_main_process() else None]
        broadcast_object_list(timestamps)
        (self._timestamp,) = timestamps

    def wrap_model(self, model_wrapper_cfg: dict | None, model: nn.Module) -> nn.Module:
        self.logger.info(describe_processes())
        if self.distributed and model_wrapper_cfg and hasattr(model, "calibration"):
            # mmengine reads this setting only for its default wrapper.
            is_wanted = self.cfg.get("find_unused_parameters")
            is_wanted = is_wanted or has_unused_parameters(model.to(get_device()))
            model_wrapper_cfg = {"find_unused_parameters": is_wanted, **model_wrapper_cfg}
        return super().wrap_model(model_wrapper_cfg, model)

    def dump_config(self) -> None:
        """Not yet: the constructor calls this, when the run may still be refused."""

    def call_hook(self, fn_name: str, **kwargs: Any) -> None:
        super().call_hook(fn_name, **kwargs)
        if fn_name in ("before_train", "before_val", "before_test") and is_main_process():
            name = Path(self.cfg.filename or self.timestamp).with_suffix(".py").name
            save_config(self.cfg, Path(self.work_dir, name), replace=fn_name == "before_train")

    def build_val_loop(self, loop: Any) -> Any:
        return _with_checked_outputs(super().build_val_loop(loop))

    def build_test_loop(self, loop: Any) -> Any:
        return _with_checked_outputs(super().build_test_loop(loop))

    def train(self) -> nn.Module:
        with self._own_folders():
            if self._resume and (last := self._last_checkpoint()):
                # A config's `load_from` is only where the run began, unless it is one of its own.
                named = Path(self._load_from or "")
                is_own = named.is_file() and named.resolve().parent == last.resolve().parent
                self._load_from = str(named if is_own else last)
            return super().train()

    def resume(self, filename: str, *args: Any, **kwargs: Any) -> None:
        with keeping_schedule(self):
            super().resume(filename, *args, **kwargs)
        if self.iter > self.max_iters:
            raise ValueError(
                f"{filename} is at step {self.iter}, past max_iters={self.max_iters}; resume with "
                "the train_cfg.max_iters that the run had, or more"
            )
        hub = self.message_hub
        # A finished training's last checkpoint is a result, which a longer one must not rotate out.
        if hub.get_info("max_iters") == self.iter < self.max_iters:
            steps = hub.get_info("keep_ckpt_ids") or []
            hub.update_info("keep_ckpt_ids", [step for step in steps if step != self.iter])

    @contextmanager
    def _own_folders(self) -> Iterator[None]:
        """Hold the folders, or refuse in every process and leave no trace."""
        with ExitStack() as locks:
            errors: list[OSError | None] = [None]
            if is_main_process():
                try:
                    self._claim(locks)
                except OSError as error:
                    shutil.rmtree(self.log_dir, ignore_errors=True)
                    errors = [error]
            broadcast_object_list(errors)
            if errors[0]:
                raise errors[0]
            yield

    def _claim(self, locks: ExitStack) -> None:
        folders = {Path(self.work_dir).resolve(), self._checkpoint_folder().resolve()}
        for folder in folders:
            locks.enter_context(locked(folder, "training"))
        may_replace = any(getattr(hook, "overwrite", False) for hook in self.hooks)
        if self._last_checkpoint() and not (self._resume or self.iter or may_replace):
            raise FileExistsError(
                f"{self.work_dir} holds the checkpoints of an earlier run. Go on from them with "
                "--resume, choose another --work-dir, or remove that folder"
            )
        for folder in folders:
            clear_unfinished(folder)

    def _last_checkpoint(self) -> Path | None:
        return last_checkpoint(Path(self.work_dir), self._checkpoint_folder())

    def _checkpoint_folder(self) -> Path:
        """Where `CheckpointHook` saves, by its rule for `out_dir`."""
        out_dir = (self.cfg.get("default_hooks", {}).get("checkpoint") or {}).get("out_dir")
        work_dir = Path(self.work_dir)
        return Path(out_dir, work_dir.name) if out_dir and out_dir != self.work_dir else work_dir


def take_over_from_cfg() -> None:
    """Have `Runner.from_cfg` build an `EdgeRunner` for the configs that import the plugin.

    A `runner_type` would not do: MMSegmentation's test script ignores it, as does `from_cfg`.
    """
    build = Runner.from_cfg.__func__

    def from_cfg(cls: type[Runner], cfg: Any) -> Runner:
        if cls is Runner and _PLUGIN in cfg.get("custom_imports", {}).get("imports", ()):
            cls = EdgeRunner
            if isinstance(cfg, Config):
                cfg = copy.deepcopy(cfg)
                cfg.work_dir = own_folder(cfg)
                move_scales_to_model(cfg)
        return build(cls, cfg)

    Runner.from_cfg = classmethod(from_cfg)


def _with_checked_outputs(loop: Any) -> Any:
    for metric in loop.evaluator.metrics:
        if isinstance(metric, EdgeMetric):
            metric.check_outputs(loop.dataloader.dataset)
    return loop
