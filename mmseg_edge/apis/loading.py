"""Building the detector that a model file describes, from known parts only."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import timm
from mmengine.config import ConfigDict
from mmengine.model import revert_sync_batchnorm
from mmengine.registry import DefaultScope
from mmseg.registry import MODELS
from torch import nn
from torch.nn.modules.module import register_module_parameter_registration_hook

from ..io import naming
from ..io.model_files import StoredModel, read_model
from ..models import EdgeDetector

KNOWN_TYPES = {
    *("EdgeDetector", "SegDataPreProcessor", "SwinEncoder", "TimmEncoder", "NMSLayer"),
    *("AFPN", "FPNEdgeHead", "HED", "UPerEdgeHead", "Sharpener", "RankSortLoss"),
    *("BN", "SyncBN", "GN", "LN", "GELU", "LeakyReLU", "ReLU", "SiLU"),
}
MAX_PARAMETERS = 1_000_000_000
# Under any other key, text could name a file, a URL or a module to import.
_TEXT_KEYS = {"type", "model_name", "supervision", "mode", "act_layer", "norm_layer", "stem_type"}
_PARTS = ("data_preprocessor", "backbone", "neck", "decode_head", "test_cfg")
_FOR_TRAINING = {"weights", "init_cfg", "level_weights", "loss_after_nms", "sampler"}


def load_model(source: str | Path) -> tuple[EdgeDetector, StoredModel]:
    """The detector of "bundled" or of a file, and what of that file it takes to build it again."""
    stored = read_model(source)
    weights = {k: v for k, v in stored.weights.items() if not k.startswith("auxiliary_head.")}
    with naming(source), DefaultScope.overwrite_default_scope("mmseg"), warnings.catch_warnings():
        # mmseg advises against one output channel.
        warnings.simplefilter("ignore")
        try:
            config = _for_prediction(stored.config)
            _check_known(config, "model")
            with _limited_size():
                detector = MODELS.build(ConfigDict(config))
        except (AssertionError, AttributeError, LookupError, RuntimeError, TypeError) as error:
            raise ValueError(f"its config does not describe a detector ({error})") from error
        detector.load_state_dict(weights)
        if not all(each.isfinite().all() for each in weights.values()):
            raise ValueError("its weights contain NaN or infinity: its training diverged")
    return revert_sync_batchnorm(detector).eval(), StoredModel(config, weights, stored.scale)


def _for_prediction(config: dict[str, Any]) -> dict[str, Any]:
    """Without what only training needs, which may then be of any type."""
    if config["type"] not in ("EdgeDetector", "RGBHHADetector"):
        raise ValueError(f"it is not an EdgeDetector, but a {config['type']!r:.80}")
    parts = {
        name: {key: value for key, value in config[name].items() if key not in _FOR_TRAINING}
        for name in _PARTS
        if config.get(name)
    }
    # A head insists on a loss.
    parts["decode_head"]["loss_decode"] = {"type": "RankSortLoss"}
    return {"type": "EdgeDetector", **parts}


def _check_known(value: object, key: str) -> None:
    if key == "type" and not (isinstance(value, str) and value in KNOWN_TYPES):
        raise ValueError(
            f"{value!r:.80} is not a module type that a model file may name. If you trust the "
            "file, build its model with mmseg's init_model, and pass that in Python"
        )
    if key == "model_name" and value not in timm.list_models():
        raise ValueError(f"{value!r:.80} is not one of timm's architectures")
    if isinstance(value, dict):
        for name, each in value.items():
            _check_known(each, name)
    elif isinstance(value, list | tuple):
        for each in value:
            _check_known(each, key)
    elif not (value is None or isinstance(value, int | float) or key in _TEXT_KEYS):
        raise ValueError(f"a model file may not set {key!r:.80} to {value!r:.80}")


@contextmanager
def _limited_size() -> Iterator[None]:
    """Stop at the layer that passes the limit, before its memory is touched."""
    total = 0

    def count(module: nn.Module, name: str, parameter: nn.Parameter) -> None:
        nonlocal total
        total += 0 if parameter.is_meta else parameter.numel()
        if total > MAX_PARAMETERS:
            raise ValueError(f"its model is past the limit of {MAX_PARAMETERS:,} parameters")

    with register_module_parameter_registration_hook(count):
        yield
