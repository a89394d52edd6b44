"""Importing what only an extra installs."""

import io
import warnings
from contextlib import redirect_stdout
from importlib import import_module
from importlib.util import find_spec
from typing import Any

_PACKAGES = ("torch", "mmengine", "mmcv", "mmseg", "timm", "safetensors")


def has_training_extra() -> bool:
    return all(map(find_spec, _PACKAGES))


def require_training_extra() -> None:
    """Say in one line how to get it."""
    if not has_training_extra():
        raise _missing("PyTorch and MMSegmentation", "train")


def import_extra(package: str, extra: str) -> Any:
    """Import a package, or say in one line how to get it."""
    if not find_spec(package):
        raise _missing(f"the package {package}", extra)
    return import_module(package)


def import_training_extra() -> None:
    """Import OpenMMLab without its start-up messages."""
    require_training_extra()
    with warnings.catch_warnings(), redirect_stdout(io.StringIO()):
        warnings.simplefilter("ignore")
        import_module("mmseg.apis")
        import_module("mmseg.datasets")


def _missing(what: str, extra: str) -> ModuleNotFoundError:
    return ModuleNotFoundError(
        f'this needs {what}; run `pip install ".[{extra}]"` in a clone of mmseg-edge'
    )
