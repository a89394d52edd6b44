"""The registered metric, hooks, schedule, visualiser and wrappers."""

from ..extras import import_training_extra

import_training_extra()

from .bfloat16 import BFloat16OptimWrapper
from .calibration_hook import CalibrationHook
from .checkpoint_hook import SafeCheckpointHook
from .data_check_hook import DataCheckHook
from .distributed import DeviceNeutralDataParallel
from .feature_cache_hook import FeatureCacheHook
from .memory_hook import MemoryReuseHook
from .metric import EdgeMetric
from .runner import EdgeRunner
from .schedules import RelativeStepLR
from .visualizer import EdgeVisualizer

__all__ = [
    "BFloat16OptimWrapper",
    "CalibrationHook",
    "DataCheckHook",
    "DeviceNeutralDataParallel",
    "EdgeMetric",
    "EdgeRunner",
    "EdgeVisualizer",
    "FeatureCacheHook",
    "MemoryReuseHook",
    "RelativeStepLR",
    "SafeCheckpointHook",
]
