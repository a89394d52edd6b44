"""Checkpoints that survive a kill at any moment."""

import os
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from mmengine.dist import is_main_process
from mmengine.fileio import LocalBackend, register_backend
from mmengine.hooks import CheckpointHook
from mmengine.runner import Runner
from mmseg.registry import HOOKS

from ..io.writing import write_whole
from .samples import samples_of
from .work_folders import POINTER, remove_run

_BACKEND = "mmseg_edge_atomic"


@register_backend(_BACKEND)
class _AtomicBackend(LocalBackend):
    """A file appears whole or not at all, and `remove` only notes it as `superseded`."""

    def __init__(self, superseded: Iterable[str] = ()) -> None:
        self.superseded = list(superseded)

    def put(self, obj: bytes, filepath: str | Path) -> None:
        write_whole(Path(filepath), obj, durable=True)

    def remove(self, filepath: str) -> None:
        self.superseded.append(filepath)


@HOOKS.register_module()
class SafeCheckpointHook(CheckpointHook):
    """mmengine's `CheckpointHook` for a local folder, but it writes before it deletes.

    Args:
        overwrite: Start afresh in the folder of an earlier run, and remove its checkpoints.
        **kwargs: Those of `CheckpointHook`.
    """

    best_ckpt_path: Any

    def __init__(self, overwrite: bool = False, **kwargs: Any) -> None:
        super().__init__(backend_args={"backend": _BACKEND}, **kwargs)
        self.overwrite = overwrite

    def before_train(self, runner: Runner) -> None:
        super().before_train(runner)
        self.file_backend = _AtomicBackend(runner.message_hub.get_info("superseded") or ())
        # The best checkpoints so far have moved with the folder, and the originals are not ours.
        if getattr(self, "best_ckpt_path", None):
            self.best_ckpt_path = self._own(self.best_ckpt_path)
        for score, path in getattr(self, "best_ckpt_path_dict", {}).items():
            self.best_ckpt_path_dict[score] = path and self._own(path)
        if self.overwrite and runner.iter == 0 and is_main_process():
            remove_run(Path(runner.work_dir), Path(self.out_dir))
        if self.save_best and runner.val_loop:
            self._set_aside_if_scored_otherwise(runner)
        # With this set, a new best score goes into a checkpoint to resume from as well.
        self.last_ckpt = ""
        # A step's checkpoint comes before its validation, which the kill may have cut short.
        loop = runner.train_loop
        is_due = runner.iter % loop.val_interval == 0 or runner.iter == runner.max_iters
        if runner.iter >= loop.val_begin and is_due and self.save_best and not self.by_epoch:
            runner.val_loop.run()

    def before_save_checkpoint(self, runner: Runner, checkpoint: dict) -> None:
        # EMAHook leaves its weights on the GPU, where `torch.load` would then want to put them.
        for weights in checkpoint["state_dict"], checkpoint.get("ema_state_dict", {}):
            weights.update({name: value.cpu() for name, value in weights.items()})

    def _set_aside_if_scored_otherwise(self, runner: Runner) -> None:
        """A score on other images, or by other settings, must not displace the best so far."""
        samples, hub = samples_of(runner.val_dataloader.dataset), runner.message_hub
        checksum = zlib.crc32(repr(runner.cfg.get("val_evaluator")).encode())
        for path in (path for each in samples for path in each["labels"].paths):
            checksum = zlib.crc32(path.read_bytes(), checksum)
        if hub.get_info("val_checksum", checksum) != checksum:
            runner.logger.info("The validation has changed, so the best score starts afresh.")
            for key in [key for key in hub.runtime_info if key.startswith("best_")]:
                value = hub.pop_info(key)
                if key.startswith("best_ckpt") and is_main_process():
                    with suppress(FileNotFoundError):
                        best = Path(self._own(value))
                        best.rename(best.with_name(f"earlier_{best.name}"))
            self.best_ckpt_path, self.best_ckpt_path_dict = None, dict.fromkeys(self.key_indicators)
        hub.update_info("val_checksum", checksum)

    def _own(self, path: str) -> str:
        return os.path.join(self.out_dir, Path(path).name)

    def _save_checkpoint_with_step(self, runner: Runner, step: int, meta: dict) -> None:
        def path(step: int) -> str:
            return os.path.join(self.out_dir, self.filename_tmpl.format(step))

        superseded = self.file_backend.superseded
        if self.max_keep_ckpts > 0 and step not in self.keep_ckpt_ids:
            if len(self.keep_ckpt_ids) == self.max_keep_ckpts:
                superseded.append(path(self.keep_ckpt_ids[0]))
            self.keep_ckpt_ids.append(step)
            runner.message_hub.update_info("keep_ckpt_ids", list(self.keep_ckpt_ids))
        # A run that resumes from here can then finish the removals.
        runner.message_hub.update_info("superseded", list(superseded))
        self.last_ckpt = path(step)
        runner.save_checkpoint(
            *os.path.split(self.last_ckpt),
            save_optimizer=self.save_optimizer,
            save_param_scheduler=self.save_param_scheduler,
            meta=meta,
            by_epoch=self.by_epoch,
            backend_args=self.backend_args,
        )
        if is_main_process():
            self.file_backend.put(self.last_ckpt.encode(), Path(runner.work_dir, POINTER))
            for each in superseded:
                Path(self._own(each)).unlink(missing_ok=True)
        superseded.clear()
