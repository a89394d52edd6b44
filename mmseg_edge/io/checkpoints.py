"""Training checkpoints, opened without running anything that they hold."""

import ast
import pickle
import zipfile
from collections import OrderedDict
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import torch
from torch import Tensor

from .pipelines import with_own_scale

_MAX_CONFIG_LENGTH = 1_000_000


def read_checkpoint(path: Path) -> tuple[str | None, dict[str, Tensor]]:
    """The text of its config, if it has one, and its weights."""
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
    weights = checkpoint.get("state_dict") if isinstance(checkpoint, dict) else None
    if not isinstance(weights, dict):
        raise ValueError("it holds no config or `state_dict` of a model")
    if not all(isinstance(each, Tensor) for each in weights.values()):
        raise ValueError("its weights are not all tensors")
    return checkpoint.get("meta", {}).get("cfg"), dict(weights)


def parse_model_config(text: str | None) -> dict[str, Any]:
    """The model of a checkpoint's config as plain data, with the scale of its test pipeline."""
    if not isinstance(text, str) or len(text) > _MAX_CONFIG_LENGTH:
        raise ValueError("it holds no config of mmseg-edge; give one with --config")
    settings = {
        line.targets[0].id: line.value
        for line in ast.parse(text).body
        if isinstance(line, ast.Assign) and isinstance(line.targets[0], ast.Name)
    }
    return with_own_scale(dict(_plain(settings["model"])), _plain(settings["test_pipeline"]))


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
