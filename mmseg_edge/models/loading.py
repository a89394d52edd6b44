"""Building a detector for prediction. A model file alone may name only known parts."""

import copy
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import timm
import torch
from mmengine.config import Config, ConfigDict
from mmengine.device import get_device
from mmengine.model import revert_sync_batchnorm
from mmengine.registry import DefaultScope
from mmseg.registry import MODELS
from torch import nn
from torch.nn.modules.module import register_module_parameter_registration_hook

from ..io import decoding, naming
from ..io.model_files import StoredModel, read_model
from ..io.pipelines import with_own_scale
from .detector import EdgeDetector
from .torch_network import TorchNetwork

KNOWN_TYPES = {
    *("EdgeDetector", "SegDataPreProcessor", "SwinEncoder", "TimmEncoder", "NMSLayer"),
    *("AFPN", "FPNEdgeHead", "HED", "UPerEdgeHead", "Sharpener", "RankSortLoss"),
    *("FrozenEncoders", "DINOv2", "Hiera", "RidgeGate"),
    *("BN", "SyncBN", "GN", "LN", "GELU", "LeakyReLU", "ReLU", "SiLU"),
}
MAX_PARAMETERS = 1_000_000_000
# Under any other key, text could name a file, a URL or a module to import.
_TEXT_KEYS = {
    *("type", "model_name", "supervision", "mode", "size"),
    *("act_layer", "norm_layer", "stem_type"),
}
_PARTS = ("data_preprocessor", "backbone", "neck", "decode_head", "test_cfg")
_FOR_TRAINING = {"weights", "init_cfg", "level_weights", "loss_after_nms", "sampler"}


def torch_network(model: Any, device: str | None, config: str | Path | None) -> TorchNetwork:
    """The network of "bundled", of a file, or of a copy of a built detector."""
    target = _usable(device or get_device())
    if isinstance(model, str | Path):
        detector, _ = load_model(model, config)
    elif isinstance(model, EdgeDetector) and not config:
        detector = revert_sync_batchnorm(copy.deepcopy(model)).eval()
        # `init_model` leaves its config here.
        pipeline = getattr(model, "cfg", {}).get("test_pipeline", ())
        detector.test_cfg.update(with_own_scale({}, pipeline).get("test_cfg", {}))
    else:
        raise ValueError("the model must be a name, a file, or an EdgeDetector without a config")
    # Otherwise each convolution would reorder its weights at every call.
    return detector.to(target, memory_format=torch.channels_last).network()


def load_model(
    source: str | Path, trusted_config: str | Path | None = None
) -> tuple[EdgeDetector, StoredModel]:
    """The detector of "bundled" or of a file, and what of that file it takes to build it again."""
    stored = read_model(source, _run_config(trusted_config) if trusted_config else None)
    weights = {k: v for k, v in stored.weights.items() if not k.startswith("auxiliary_head.")}
    with naming(source), DefaultScope.overwrite_default_scope("mmseg"), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            config = _for_prediction(stored.config, bool(trusted_config))
            if not trusted_config:
                _check_known(config, "model")
            with _limited_size():
                detector = MODELS.build(ConfigDict(config))
        except (AssertionError, AttributeError, LookupError, RuntimeError, TypeError) as error:
            raise ValueError(f"its config does not describe a detector ({error})") from error
        detector.load_state_dict(weights)
        if not all(each.isfinite().all() for each in weights.values()):
            raise ValueError("its weights contain NaN or infinity: its training diverged")
    return revert_sync_batchnorm(detector).eval(), StoredModel(config, weights)


def _run_config(path: str | Path) -> dict[str, Any]:
    """The model of a config, whose `custom_imports` may lie beside it or in the working folder."""
    path, earlier = Path(path).expanduser(), list(sys.path)
    sys.path += [str(path.resolve().parent), str(Path.cwd())]
    try:
        with naming(path), decoding():
            config = Config.fromfile(path)
            return with_own_scale(config.model.to_dict(), config.get("test_pipeline", ()))
    finally:
        sys.path[:] = earlier


def _usable(device: str) -> torch.device:
    try:
        return torch.empty(0, device=device).device
    except (AssertionError, RuntimeError) as error:
        raise ValueError(
            f"the device {device} cannot be used ({str(error).splitlines()[0]:.200})"
        ) from error


def _for_prediction(config: dict[str, Any], is_trusted: bool) -> dict[str, Any]:
    """Without what only training needs, which may then be of any type."""
    is_ours = config["type"] in ("EdgeDetector", "RGBHHADetector")
    if not (is_ours or (is_trusted and issubclass(MODELS.get(config["type"]), EdgeDetector))):
        raise ValueError(f"it is not an EdgeDetector, but a {config['type']!r:.80}")
    parts = {
        name: {key: value for key, value in config[name].items() if key not in _FOR_TRAINING}
        for name in _PARTS
        if config.get(name)
    }
    # A head insists on a loss.
    parts["decode_head"]["loss_decode"] = {"type": "RankSortLoss"}
    return {"type": "EdgeDetector", **parts} if is_ours else {**config, **parts}


def _check_known(value: object, key: str) -> None:
    if key == "type" and not (isinstance(value, str) and value in KNOWN_TYPES):
        raise ValueError(
            f"{value!r:.80} is not a module type that a model file may name. If you trust the "
            "config that it was trained with, give that with --config (config in Python)"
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
