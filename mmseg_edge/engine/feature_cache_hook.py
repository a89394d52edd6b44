"""Computing a frozen encoder's features once for a whole training."""

from typing import Any

from mmengine.hooks import Hook
from mmengine.runner import Runner
from mmseg.registry import HOOKS

from ..models.backbones.feature_cache import FeatureCache
from ..models.backbones.frozen import use_cache


@HOOKS.register_module()
class FeatureCacheHook(Hook):
    """Keep what `FrozenEncoders` gives for whole views, in training, calibration and validation.

    Testing never uses the cache.

    Args:
        **settings: Those of `FeatureCache`.
    """

    priority = "VERY_HIGH"

    def __init__(self, **settings: Any) -> None:
        self.cache = FeatureCache(**settings)

    def before_train(self, runner: Runner) -> None:
        size = f"{self.cache.budget / 1e9:g} GB"
        runner.logger.info(f"Keeping up to {size} of features in {self.cache.folder}")
        use_cache(runner.model, self.cache)

    def after_train(self, runner: Runner) -> None:
        use_cache(runner.model, None)
