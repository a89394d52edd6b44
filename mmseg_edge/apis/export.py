"""A model as one file: portable for this toolbox, or ONNX for any runtime."""

import copy
from pathlib import Path

from ..io.model_files import portable_bytes
from ..io.writing import clear_unfinished, write_whole
from ..models import EdgeDetector
from .loading import load_model


def export_model(
    model: str | Path | EdgeDetector, out: str | Path, half: bool = False
) -> float | None:
    """Write "bundled" or a model file as `out`, which ends in .safetensors or .onnx.

    Args:
        model: What to export. A built detector can only become ONNX.
        out: The new file, which must not exist yet.
        half: Store a .safetensors file's matrices in half precision.

    Returns:
        For ONNX, the largest difference between its soft maps in onnxruntime and PyTorch's.
    """
    out = Path(out)
    if out.suffix.lower() not in (".onnx", ".safetensors"):
        raise ValueError(f"the output must end in .onnx or .safetensors, unlike {out}")
    if out.exists():
        raise FileExistsError(f"{out} exists; remove it, or choose another name")
    if half and out.suffix.lower() == ".onnx":
        raise ValueError("only a .safetensors file can have half precision")
    clear_unfinished(out)
    if out.suffix.lower() == ".safetensors":
        if isinstance(model, EdgeDetector):
            raise ValueError("a .safetensors file is made from a model's file, not a built model")
        write_whole(out, portable_bytes(load_model(model)[1], half))
        return None
    if isinstance(model, EdgeDetector):
        model, scale = copy.deepcopy(model).cpu().eval(), 1.0
    else:
        model, (_, _, scale) = load_model(model)
    try:
        from .onnx_graph import checked_onnx
    except ModuleNotFoundError as error:
        raise OSError(f"{error}; run `pip install onnx onnxruntime`") from error
    contents, difference = checked_onnx(model, scale)
    write_whole(out, contents)
    return difference
