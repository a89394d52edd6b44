"""Schedules that follow the length of the training, also when a resumed run changes it."""

import copy
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from mmengine.optim import MultiStepLR
from mmengine.runner import Runner
from mmseg.registry import PARAM_SCHEDULERS

_PROGRESS = ("last_step", "_global_step", "_last_value")


@PARAM_SCHEDULERS.register_module()
class RelativeStepLR(MultiStepLR):
    """`MultiStepLR` whose milestones are `shares` of the training, such as 0.5 for half way."""

    def __init__(
        self, optimizer: Any, shares: Sequence[float], end: int, begin: int = 0, **kwargs: Any
    ) -> None:
        if not all(0 < share < 1 for share in shares):
            raise ValueError(f"shares lie between 0 and 1, unlike {shares}")
        milestones = [max(round(share * (end - begin)), 1) for share in shares]
        super().__init__(optimizer, milestones=milestones, begin=begin, end=end, **kwargs)


@contextmanager
def keeping_schedule(runner: Runner) -> Iterator[None]:
    """Around a resume: end with the rates that this config would have had at the resumed step.

    mmengine restores the checkpoint's schedule and optimiser settings over the config's own.
    """
    # `Runner.train` has built these already, but `Runner.resume` may be called without it.
    runner.optim_wrapper = runner.build_optim_wrapper(runner.optim_wrapper)
    if runner.param_schedulers and runner.train_loop:
        runner.param_schedulers = runner.build_param_scheduler(runner.param_schedulers)
    schedulers = runner.param_schedulers or []
    states = [copy.deepcopy(each.state_dict()) for each in schedulers]
    groups = [
        {key: value for key, value in group.items() if key != "params"}
        for group in runner.optim_wrapper.param_groups
    ]
    yield
    scheduled = {"betas" if getattr(s, "use_betas", False) else s.param_name for s in schedulers}
    # Replaying a long schedule takes seconds, and one that reacts to scores cannot be replayed.
    is_kept = all(map(_continues, schedulers, states))
    for group, settings in zip(runner.optim_wrapper.param_groups, groups, strict=True):
        group.update({k: v for k, v in settings.items() if not (is_kept and k in scheduled)})
    if is_kept:
        return
    for scheduler, state in zip(schedulers, states, strict=True):
        scheduler.load_state_dict(state)
    for step in range(runner.iter):
        for scheduler in schedulers:
            if not scheduler.by_epoch or step < runner.epoch:
                scheduler.step()


def _continues(scheduler: Any, configured: dict) -> bool:
    """Whether a restored scheduler is the configured one, further on."""
    restored = scheduler.state_dict()
    if getattr(scheduler, "need_val_args", False):
        return True
    is_same = all(
        restored[key] == value for key, value in configured.items() if key not in _PROGRESS
    )
    return is_same and restored["_global_step"] > 0
