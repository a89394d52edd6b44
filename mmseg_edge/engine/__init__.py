"""The registered metric, hooks and visualiser."""

from .calibration_hook import CalibrationHook
from .metric import EdgeMetric
from .visualizer import EdgeVisualizer

__all__ = ["CalibrationHook", "EdgeMetric", "EdgeVisualizer"]
