"""The portable model file, and reading any model file as one."""

import json
import zipfile
import zlib
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors import safe_open
from safetensors.torch import save
from torch import Tensor

from ..paths import model_path
from .checkpoints import parse_model_config, read_checkpoint
from .files import decoding, naming
from .pipelines import with_scale

FORMAT_VERSION = 1
_KEY = "mmseg-edge"


class StoredModel(NamedTuple):
    """A detector's config, as plain data that is not checked yet, and its weights."""

    config: dict[str, Any]
    weights: dict[str, Tensor]


def read_model(source: str | Path, config: dict[str, Any] | None = None) -> StoredModel:
    """Read a named model, a checkpoint, or a portable file. A `config` replaces its own."""
    path = model_path(source)
    with naming(path), decoding():
        if zipfile.is_zipfile(path):
            text, weights = read_checkpoint(path)
            return StoredModel(parse_model_config(text) if config is None else config, weights)
        stored = _read_portable(path)
        return stored if config is None else stored._replace(config=config)


def portable_bytes(model: StoredModel, half: bool = False) -> bytes:
    """A safetensors file with the config in its header. `half` rounds the layers' matrices."""
    weights = {
        key: (value.half() if half and _fits_half(key, value) else value).contiguous()
        for key, value in model.weights.items()
    }
    config = {**model.config, "test_cfg": dict(model.config.get("test_cfg") or {})}
    scale = config["test_cfg"].pop("scale", 1.0)
    header = {"format_version": FORMAT_VERSION, "model": config, "scale": scale}
    return save(weights, {_KEY: json.dumps({**header, "crc32": _checksum(weights)})})


def _checksum(weights: dict[str, Tensor]) -> int:
    checksum = 0
    for key in sorted(weights):
        checksum = zlib.crc32(weights[key].flatten().view(torch.uint8).numpy().data, checksum)
    return checksum


def _fits_half(key: str, value: Tensor) -> bool:
    is_matrix = value.ndim > 1 and value.is_floating_point() and not key.startswith("calibration.")
    return is_matrix and bool(value.half().isfinite().all())


def _read_portable(path: Path) -> StoredModel:
    try:
        with safe_open(path, "pt") as file:
            header = json.loads(file.metadata()[_KEY])
            weights = {key: file.get_tensor(key) for key in file.keys()}  # noqa: SIM118
    except Exception as error:
        raise ValueError(
            "it is cut short, or no checkpoint or .safetensors model of ours"
        ) from error
    if header["format_version"] != FORMAT_VERSION:
        raise ValueError(f"it has format {header['format_version']}; upgrade mmseg-edge")
    if header["crc32"] != _checksum(weights):
        raise ValueError("it is damaged: its weights fail their checksum")
    return StoredModel(with_scale(dict(header["model"]), float(header["scale"])), weights)
