"""Which devices a run uses, and several processes on any of them."""

import os
import warnings
from pathlib import Path
from typing import Any

import torch
from mmengine.device import get_device
from mmengine.dist import get_world_size, is_distributed
from mmengine.model import MMDistributedDataParallel
from mmengine.registry import MODEL_WRAPPERS
from mmengine.structures import PixelData
from mmseg.structures import SegDataSample
from torch import nn

# How PyTorch says that CUDA has nothing to start. Any other error is that of a GPU or its driver.
_NO_GPU = ("no NVIDIA driver", "No CUDA GPUs", "not compiled with CUDA", "stub library")


# The runner looks for wrappers only in the root registry.
@MODEL_WRAPPERS.register_module()
class DeviceNeutralDataParallel(MMDistributedDataParallel):
    """`MMDistributedDataParallel` that also takes a model on the CPU."""

    def __init__(self, module: nn.Module, device_ids: list[int], **kwargs: Any) -> None:
        on_cpu = next(module.parameters()).device.type == "cpu"
        kwargs.setdefault("broadcast_buffers", False)
        super().__init__(module, device_ids=None if on_cpu else device_ids, **kwargs)


def check_gpus_usable() -> None:
    """Refuse to fall back on the CPU beside a GPU that PyTorch cannot use, unless it is hidden."""
    if get_device() != "cpu" or os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1"):
        return
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        torch.cuda.is_available()
        causes = [str(each.message) for each in caught if "CUDA init" in str(each.message)]
        is_present = torch.cuda.device_count() > 0 or any(Path("/dev").glob("nvidia[0-9]*"))
        try:
            torch.cuda.init()
        except (AssertionError, RuntimeError) as error:
            causes.append(str(error))
    faults = [each for each in causes if not any(text in each for text in _NO_GPU)]
    if faults or (is_present and causes):
        raise OSError(
            f"this machine has a GPU, but PyTorch {torch.__version__} cannot use it: "
            f"{(faults or causes)[0]}\nInstall a PyTorch that suits the driver, or a newer driver. "
            'To run on the CPU on purpose, set CUDA_VISIBLE_DEVICES=""'
        )


def describe_processes() -> str:
    """What a run computes on, for its log."""
    device = "the CPU" if get_device() == "cpu" else "one GPU"
    if is_distributed():
        backend = torch.distributed.get_backend()
        return f"Running {get_world_size()} processes over {backend}, each on {device}."
    visible = f", of {torch.cuda.device_count()} visible" if get_device() == "cuda" else ""
    return (
        f"Running one process on {device}{visible}. Without --launcher pytorch or slurm, "
        "mim ignores --gpus."
    )


def has_unused_parameters(detector: Any) -> bool:
    """Whether a trial step leaves some weights without a gradient, as a cut backbone may.

    Several processes must then look for those in each step, which other models are spared.
    """
    size = detector.test_cfg.get("crop_size") or 2 * [4 * detector.test_cfg.size_divisor]
    blank = torch.zeros(1, *size)
    sample = SegDataSample(
        gt_edge_map=PixelData(data=blank), gt_annotations=PixelData(data=blank.bool())
    )
    data = {"inputs": [blank.repeat(3, 1, 1)], "data_samples": [sample]}
    # In this mode no statistics change, and no random numbers are drawn.
    detector.eval()
    losses = detector(**detector.data_preprocessor(data, training=True), mode="loss")
    detector.parse_losses(losses)[0].backward()
    is_unused = any(each.requires_grad and each.grad is None for each in detector.parameters())
    detector.train().zero_grad(set_to_none=True)
    return is_unused
