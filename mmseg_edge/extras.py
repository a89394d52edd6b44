"""Importing what only the `train` extra installs."""

import io
import warnings
from contextlib import redirect_stdout
from importlib import import_module
from importlib.util import find_spec

_PACKAGES = ("torch", "mmengine", "mmcv", "mmseg", "timm", "safetensors")


def has_training_extra() -> bool:
    return all(map(find_spec, _PACKAGES))


def require_training_extra() -> None:
    """Say in one line how to get it."""
    if not has_training_extra():
        raise ModuleNotFoundError(
            'this needs PyTorch and MMSegmentation; run `pip install ".[train]"` in a clone of '
            "mmseg-edge"
        )


def import_training_extra() -> None:
    """Import OpenMMLab without its start-up messages."""
    require_training_extra()
    with warnings.catch_warnings(), redirect_stdout(io.StringIO()):
        warnings.simplefilter("ignore")
        import_module("mmseg.apis")
        import_module("mmseg.datasets")
