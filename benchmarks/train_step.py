"""A config's optimiser step on real batches: its time, its peak memory, and the loss's share."""

import argparse
import tempfile

import torch
from memory import peak_megabytes
from mmengine.config import Config, DictAction
from mmengine.runner import Runner

from mmseg_edge.apis.timing import median_seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config")
    parser.add_argument("--steps", type=int, default=10)
    parser.add_argument("--cfg-options", nargs="+", action=DictAction, default={})
    args = parser.parse_args()
    config = Config.fromfile(args.config)
    config.merge_from_dict(
        {**args.cfg_options, "log_level": "ERROR", "train_dataloader.num_workers": 0}
    )

    with tempfile.TemporaryDirectory() as config.work_dir:
        runner = Runner.from_cfg(config)
        model, optimizer = runner.model, runner.build_optim_wrapper(config.optim_wrapper)
        model.init_weights()
        loader = iter(runner.train_dataloader)
        batches, calls = [], []
        for loss in *model.decode_head.loss_decode, *model.decode_head.loss_after_nms:
            loss.register_forward_pre_hook(lambda *call: calls.append(call))

        def losses_alone() -> None:
            for loss, (scores, *labels) in list(calls):
                loss(scores.detach().requires_grad_(), *labels).backward()
            calls.clear()

        jobs = {
            "loading": lambda: batches.append(next(loader)),
            "step": lambda: model.train_step(batches.pop(), optimizer),
            "loss": losses_alone,
        }
        seconds = median_seconds(jobs, args.steps)

    print(*(f"{name} {1e3 * each:.1f} ms" for name, each in seconds.items()), sep=", ")
    print(f"the loss is {seconds['loss'] / seconds['step']:.2%} of a step")
    print(f"peak memory {peak_megabytes(torch.device(model.data_preprocessor.device)):.0f} MB")


if __name__ == "__main__":
    main()
