"""Several processes without a GPU, which mmengine's launchers assume."""

import os
from typing import Any

import torch
from mmengine.device import get_device
from mmengine.model import MMDistributedDataParallel
from mmengine.registry import MODEL_WRAPPERS
from torch import nn


# The runner looks for wrappers only in the root registry.
@MODEL_WRAPPERS.register_module()
class DeviceNeutralDataParallel(MMDistributedDataParallel):
    """`MMDistributedDataParallel` that also takes a model on the CPU."""

    def __init__(self, module: nn.Module, device_ids: list[int], **kwargs: Any) -> None:
        on_cpu = next(module.parameters()).device.type == "cpu"
        kwargs.setdefault("broadcast_buffers", False)
        super().__init__(module, device_ids=None if on_cpu else device_ids, **kwargs)


def join_cpu_processes() -> None:
    """Under torchrun on a machine with no GPU, start the process group over gloo."""
    if "TORCHELASTIC_RUN_ID" in os.environ and get_device() == "cpu":
        torch.distributed.init_process_group("gloo")
