"""Run by torchrun: every backbone with every head, wrapped and stepped as in a training."""

import sys

import torch
from detectors import BACKBONES, CUT_BACKBONES, detector_config, labelled
from mmengine.config import Config
from mmengine.dist import all_gather, is_main_process
from mmengine.optim import OptimWrapper
from mmengine.runner import Runner
from mmseg.registry import MODELS

from mmseg_edge.paths import configs_folder


def runner_with(**settings):
    config = Config.fromfile(configs_folder() / "_base_/default_runtime.py")
    config.update(model=detector_config(), work_dir=sys.argv[1], launcher="pytorch", **settings)
    config.log_level = "ERROR"
    return Runner.from_cfg(config)


def take_steps(name, model):
    optimizer = OptimWrapper(torch.optim.SGD(model.parameters(), 0.01))
    before = torch.nn.utils.parameters_to_vector(model.parameters())
    for _ in range(3):
        batch = {
            "inputs": list(torch.randn(2, 3, 32, 32)),
            "data_samples": [labelled((32, 32)) for _ in "ab"],
        }
        model.train_step(batch, optimizer)
    first, second = all_gather(torch.nn.utils.parameters_to_vector(model.parameters()).detach())
    assert torch.equal(first, second), name
    assert not torch.equal(first, before), name
    if is_main_process():
        print(name, "stayed alike")


if __name__ == "__main__":
    runner = runner_with()
    for name, backbone in {**BACKBONES, **CUT_BACKBONES}.items():
        for head in "AFPN", "FPNEdgeHead", "HED", "UPerEdgeHead":
            detector = MODELS.build(detector_config(backbone, type=head))
            model = runner.wrap_model(runner.cfg.model_wrapper_cfg, detector)
            # The others are spared the search.
            assert model.find_unused_parameters == (name in CUT_BACKBONES), name
            take_steps(f"{name} with {head}", model)
    model = runner_with(find_unused_parameters=True).model
    assert model.find_unused_parameters
    take_steps("find_unused_parameters", model)
