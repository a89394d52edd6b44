"""Reading weights, and loading them with no silent mismatch."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import timm
from mmengine.logging import print_log
from torch import Tensor, nn

from ..io import decoding, naming
from ..io.model_files import read_model
from ..paths import BUNDLED, PICO
from ..prediction.detail import LEVELS

_PICO_HEAD = 32


def read_weights(source: str) -> dict[str, Tensor]:
    """Read a state dict from a file, or download it by its timm name."""
    if (path := Path(source).expanduser()).is_file():
        with naming(source), decoding():
            return timm.models.load_state_dict(str(path), weights_only=True)
    if source in timm.list_pretrained() or source in timm.list_models():
        return timm.create_model(source, pretrained=True).state_dict()
    raise FileNotFoundError(f"the weights {source!r} are neither a file nor a name that timm knows")


def starting_weights(detector: Any, model: str) -> dict[str, Tensor]:
    """The weights of a model's name or file, for a detector to go on learning from."""
    if model == BUNDLED and detector.decode_head.channels == _PICO_HEAD:
        # In a stored run with that head, the name means the weights that it had in version 0.1.0.
        model = PICO
    weights = read_model(model, config={}).weights
    if not detector.decode_head.with_detail and weights.pop("calibration.outer", None) is not None:
        # Levels that get no labels would drift, so only the middle one is kept.
        for key in "decode_head.conv_seg.weight", "decode_head.conv_seg.bias":
            weights[key] = weights[key].chunk(len(LEVELS))[1]
    return weights


def check_fit(module: nn.Module, weights: Mapping[str, Tensor]) -> None:
    """Refuse weights that do not have just the module's keys and shapes."""
    own = module.state_dict()
    faults = {
        "missing": [key for key in own if key not in weights],
        "unexpected": [key for key in weights if key not in own],
        "of another shape": [
            key for key in own if key in weights and weights[key].shape != own[key].shape
        ],
    }
    report = [f"{len(keys)} {kind}, such as {keys[0]}" for kind, keys in faults.items() if keys]
    if report:
        raise ValueError(f"the weights do not fit the config's model: {'; '.join(report)}")


def load_exactly(module: nn.Module, weights: Mapping[str, Tensor], source: str) -> None:
    """Load weights that fit, and leave the module untouched otherwise."""
    with naming(source):
        check_fit(module, weights)
    module.load_state_dict(weights)
    print_log(f"Loaded the weights {source}", logger="current")


def refuse_init_cfg(init_cfg: object) -> None:
    """mmengine's own ways to name pretrained weights would let a mismatch pass."""
    if init_cfg:
        raise ValueError("name this backbone's pretrained weights with `weights=...` instead")
