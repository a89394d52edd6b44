"""Choosing what runs a model: onnxruntime starts at once, and PyTorch opens everything."""

import platform
import shutil
import sys
from pathlib import Path
from typing import Any

from .extras import has_training_extra
from .paths import BUNDLED, is_onnx_file, model_path
from .prediction import Network

# NVIDIA's driver, AMD's, and either's under Windows' Linux.
_GPU_DRIVERS = ("/dev/nvidiactl", "/dev/kfd", "/dev/dxg")


def open_network(model: Any, device: Any = None, config: str | Path | None = None) -> Network:
    """The network of a model's name or file, or of a built detector, which is copied."""
    device = str(device) if device is not None else None
    is_onnx = is_onnx_file(model)
    if is_onnx and config:
        raise ValueError("an .onnx file holds its whole model, and takes no config")
    if is_onnx or (model == BUNDLED and not config and not _pytorch_has_gpu(device)):
        from .prediction.onnx_network import OnnxNetwork

        return OnnxNetwork(model, device)
    if isinstance(model, str | Path):
        # Before the seconds that PyTorch takes to import.
        model_path(model)
    from .models.loading import torch_network

    return torch_network(model, device, config)


def _pytorch_has_gpu(device: str | None) -> bool:
    if device == "cpu" or not has_training_extra():
        return False
    if device:
        return True
    # Importing PyTorch takes seconds, so it is asked only where a GPU is likely.
    is_apple = (sys.platform, platform.machine()) == ("darwin", "arm64")
    has_driver = any(Path(each).exists() for each in _GPU_DRIVERS) or shutil.which("nvidia-smi")
    if not (is_apple or has_driver or "torch" in sys.modules):
        return False
    import torch

    return torch.cuda.is_available() or torch.backends.mps.is_available()
