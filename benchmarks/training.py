"""an optimiser step on real batches, beside its loading and its losses."""

from argparse import Namespace
from pathlib import Path

from mmengine.runner import Runner

import mmseg_edge.plugin  # noqa: F401
from mmseg_edge.paths import configs_folder

from .measuring import peak_megabytes, report
from .runners import quiet_runner

CONFIGS = "ranked/ranked_r18_quick", "ranked/ranked_pico_val", "ranked/ranked_pico_crisp"


def time_step(title: str, runner: Runner) -> None:
    model, optimizer = runner.model, runner.build_optim_wrapper(runner.optim_wrapper)
    loader = iter(runner.train_dataloader)
    batches, calls = [next(loader)], []
    for loss in *model.decode_head.loss_decode, *model.decode_head.loss_after_nms:
        loss.register_forward_pre_hook(lambda *call: calls.append(call))

    def losses_alone() -> None:
        for loss, (scores, *labels) in list(calls):
            loss(scores.detach().requires_grad_(), *labels).backward()
        calls.clear()

    jobs = {
        "a step": lambda: model.train_step(batches.pop(), optimizer),
        "its losses": losses_alone,
        "loading a batch, in the first epoch": lambda: batches.append(next(loader)),
    }
    report(title, jobs, repeats=7)
    print(f"  peak memory so far: {peak_megabytes(model.data_preprocessor.device):.0f} MB")


def run(args: Namespace) -> None:
    for path in args.config or [configs_folder() / f"{each}_bsds500.py" for each in CONFIGS]:
        with quiet_runner(path) as runner:
            time_step(Path(path).stem, runner)
