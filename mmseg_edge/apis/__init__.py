"""Whole jobs, each in one call."""

from .export import export_model
from .inferencer import EdgeInferencer

__all__ = ["EdgeInferencer", "export_model"]
