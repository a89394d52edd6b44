"""the bundled model through a runner's validation loop, beside predicting alone."""

from argparse import Namespace

import torch

import mmseg_edge.plugin  # noqa: F401
from mmseg_edge.paths import configs_folder

from .inputs import COUNTS
from .measuring import report
from .runners import quiet_runner

CONFIG = configs_folder() / "ranked/ranked_pico_val_bsds500.py"


@torch.no_grad()
def time_validation(count: int) -> None:
    options = {
        "model.weights": "bundled",
        "val_dataloader.dataset.indices": count,
        "default_hooks.checkpoint.save_best": None,
    }
    with quiet_runner(CONFIG, **options) as runner:
        model, loop = runner.model.eval(), runner.val_loop
        jobs = {
            "predicting": lambda: sum(len(model.val_step(each)) for each in loop.dataloader),
            "with EdgeMetric": loop.run,
        }
        report(f"{count} images", jobs, repeats=1)


def run(args: Namespace) -> None:
    for count in COUNTS:
        time_validation(count)
