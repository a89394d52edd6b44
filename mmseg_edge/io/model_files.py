"""Model files, opened without running anything that they hold."""

import ast
import json
import pickle
import zipfile
import zlib
from collections import OrderedDict
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import torch
from safetensors import safe_open
from safetensors.torch import save
from torch import Tensor

from ..paths import BUNDLED, bundled_model
from .files import decoding, naming

FORMAT_VERSION = 1
_KEY = "mmseg-edge"
_MAX_CONFIG_LENGTH = 1_000_000
_KEEP_THE_IMAGE = ("LoadPhoto", "LoadImageFromFile", "LoadEdgeAnnotations", "PackEdgeInputs")


class StoredModel(NamedTuple):
    """A detector's config, as plain data that is not checked yet, and its weights.

    Attributes:
        scale: How many times its test pipeline enlarges an image.
    """

    config: dict[str, Any]
    weights: dict[str, Tensor]
    scale: float


def read_model(source: str | Path) -> StoredModel:
    """Read "bundled", a training checkpoint, or a portable file."""
    path = bundled_model() if source == BUNDLED else Path(source).expanduser()
    if not path.is_file():
        raise FileNotFoundError(f"the model {source} is neither {BUNDLED!r} nor a file")
    with naming(path), decoding():
        return _read_checkpoint(path) if zipfile.is_zipfile(path) else _read_portable(path)


def portable_bytes(model: StoredModel, half: bool = False) -> bytes:
    """A safetensors file with the config in its header. `half` rounds the layers' matrices."""
    weights = {
        key: (value.half() if half and _fits_half(value) else value).contiguous()
        for key, value in model.weights.items()
    }
    header = {"format_version": FORMAT_VERSION, "model": model.config, "scale": model.scale}
    return save(weights, {_KEY: json.dumps({**header, "crc32": _checksum(weights)})})


def _checksum(weights: dict[str, Tensor]) -> int:
    checksum = 0
    for key in sorted(weights):
        checksum = zlib.crc32(weights[key].flatten().view(torch.uint8).numpy().data, checksum)
    return checksum


def _fits_half(value: Tensor) -> bool:
    return value.ndim > 1 and value.is_floating_point() and bool(value.half().isfinite().all())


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
    return StoredModel(dict(header["model"]), weights, float(header["scale"]))


def _read_checkpoint(path: Path) -> StoredModel:
    with zipfile.ZipFile(path) as archive:
        # By this name torch knows a TorchScript program, which it would load with no unpickler.
        if any(name.lower().endswith("constants.pkl") for name in archive.namelist()):
            raise ValueError("it is a TorchScript program, not a checkpoint")
        if archive.testzip():
            raise ValueError("it is damaged: its contents fail their checksum")
    with path.open("rb") as file:
        if file.read(4) != b"PK\x03\x04":
            raise ValueError("it is not a checkpoint")
        file.seek(0)
        module: Any = SimpleNamespace(Unpickler=_TensorUnpickler, __name__=__name__)
        checkpoint = torch.load(file, "cpu", module, weights_only=False)
    text = checkpoint.get("meta", {}).get("cfg") if isinstance(checkpoint, dict) else None
    if not isinstance(text, str) or len(text) > _MAX_CONFIG_LENGTH:
        raise ValueError("it holds no config of mmseg-edge; test it with `mim test` and a config")
    settings = {
        line.targets[0].id: line.value
        for line in ast.parse(text).body
        if isinstance(line, ast.Assign) and isinstance(line.targets[0], ast.Name)
    }
    weights = dict(checkpoint["state_dict"])
    if not all(isinstance(each, Tensor) for each in weights.values()):
        raise ValueError("its weights are not all tensors")
    pipeline = _plain(settings["test_pipeline"])
    return StoredModel(dict(_plain(settings["model"])), weights, _scale(pipeline))


class _Inert(dict):
    """Stands in for each class and function that a pickle names, such as those of its logs."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    __setstate__ = append = extend = __call__ = __init__


class _TensorUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        # Fresh objects each time, since a pickle can set attributes on what it is given.
        if (module, name) == ("torch._utils", "_rebuild_tensor_v2"):
            return lambda storage, offset, size, stride, *_: torch._utils._rebuild_tensor(
                storage, offset, size, stride
            )
        if (module, name) == ("collections", "OrderedDict"):
            return OrderedDict
        return type("Inert", (_Inert,), {})


def _plain(node: ast.expr) -> Any:
    """`ast.literal_eval`, with mmengine's `dict(key=value)`."""
    if isinstance(node, ast.Call) and ast.unparse(node.func) == "dict" and not node.args:
        return {each.arg: _plain(each.value) for each in node.keywords}
    if isinstance(node, ast.List | ast.Tuple):
        items = [_plain(each) for each in node.elts]
        return items if isinstance(node, ast.List) else tuple(items)
    try:
        return ast.literal_eval(node)
    except ValueError:
        raise ValueError(f"its config has code, not data: {ast.unparse(node):.80}") from None


def _scale(pipeline: list[dict]) -> float:
    scale = 1.0
    for step in pipeline:
        if step["type"] == "Resize" and isinstance(step.get("scale_factor"), int | float):
            scale *= step["scale_factor"]
        elif step["type"] not in _KEEP_THE_IMAGE:
            raise ValueError(f"its test pipeline may resize by a factor, but has {step!r:.80}")
    return scale
