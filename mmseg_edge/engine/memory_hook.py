"""Faster steps on a CPU."""

from mmengine.hooks import Hook
from mmengine.runner import Runner
from mmseg.registry import HOOKS

from ..memory import reuse_freed_memory


@HOOKS.register_module()
class MemoryReuseHook(Hook):
    """On a CPU, let each step reuse the memory of the one before, for the rest of the process.

    Args:
        enabled: False leaves the allocator as it is.
    """

    def __init__(self, enabled: bool = True) -> None:
        self.enabled = enabled

    def before_run(self, runner: Runner) -> None:
        if self.enabled and next(runner.model.parameters()).device.type == "cpu":
            reuse_freed_memory(megabytes=2000)
