"""Whole jobs, each in one call."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .export import export_model
    from .inferencer import EdgeInferencer

__all__ = ["EdgeInferencer", "export_model"]
_MODULES = {"EdgeInferencer": ".inferencer", "export_model": ".export"}


def __getattr__(name: str) -> Any:
    # These take seconds to import, and some of their neighbours need none of that.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name], __name__), name)
