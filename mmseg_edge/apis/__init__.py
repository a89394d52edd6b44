"""Whole jobs, each in one call."""

from typing import TYPE_CHECKING, Any

from .export import export_model
from .inferencer import EdgeInferencer
from .pillow_detector import PillowDetector

if TYPE_CHECKING:
    from ..models.module import EdgeModule  # noqa: F401

__all__ = ["EdgeInferencer", "PillowDetector", "export_model"]


def __getattr__(name: str) -> Any:
    # Only `EdgeModule` needs PyTorch, which takes seconds to import.
    if name != "EdgeModule":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from ..models.module import EdgeModule

    return EdgeModule
