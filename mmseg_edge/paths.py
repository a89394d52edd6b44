"""Where datasets, the shipped configs and the named models are."""

import os
from pathlib import Path

NAMED_MODELS = BUNDLED, LARGE, PICO = "bundled", "large", "pico"


def default_data_root() -> Path:
    """The folder that holds prepared datasets: $MMSEG_EDGE_DATA, or ./data."""
    return Path(os.environ.get("MMSEG_EDGE_DATA") or "data")


def configs_folder() -> Path:
    """The shipped configs: inside an installed package, or beside it in a checkout."""
    package = Path(__file__).resolve().parent
    installed = package / ".mim" / "configs"
    return installed if installed.is_dir() else package.parent / "configs"


def packaged(name: str, suffix: str = ".safetensors") -> Path:
    """A model's file in the package: PyTorch's, or with ".onnx" onnxruntime's."""
    return Path(__file__).resolve().with_name(name + suffix)


def is_onnx_file(model: object) -> bool:
    """Whether a model is given as the path of an exported graph."""
    return isinstance(model, str | Path) and Path(model).suffix.lower() == ".onnx"


def model_path(model: str | Path) -> Path:
    """The file of a model's name, or the file that is named. It must exist."""
    path = packaged(model) if model in NAMED_MODELS else Path(model).expanduser()
    if not path.is_file():
        raise FileNotFoundError(
            f"the model {model} is neither a file nor {', '.join(NAMED_MODELS)}"
        )
    return path
