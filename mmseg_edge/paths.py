"""Where datasets, the shipped configs and the bundled model are."""

import os
from pathlib import Path

BUNDLED = "bundled"


def default_data_root() -> Path:
    """The folder that holds prepared datasets: $MMSEG_EDGE_DATA, or ./data."""
    return Path(os.environ.get("MMSEG_EDGE_DATA") or "data")


def configs_folder() -> Path:
    """The shipped configs: inside an installed package, or beside it in a checkout."""
    package = Path(__file__).resolve().parent
    installed = package / ".mim" / "configs"
    return installed if installed.is_dir() else package.parent / "configs"


def bundled_model(suffix: str = ".safetensors") -> Path:
    """The file of the model that is named "bundled": PyTorch's, or with ".onnx" onnxruntime's."""
    return Path(__file__).resolve().with_name(BUNDLED + suffix)
