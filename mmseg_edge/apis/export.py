"""A model as one file: portable for this toolbox, or ONNX for any runtime."""

from pathlib import Path
from typing import Any

from ..io.writing import clear_unfinished, write_whole


def export_model(
    model: Any, out: str | Path, half: bool = False, config: str | Path | None = None
) -> float | None:
    """Write "bundled" or a model file as `out`, which ends in .safetensors or .onnx.

    Args:
        model: What to export. A built detector can only become ONNX.
        out: The new file, which must not exist yet.
        half: Store a .safetensors file's matrices in half precision.
        config: A config to build the model from, for parts of your own. It is run as Python.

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
    if isinstance(model, str | Path) and str(model).lower().endswith(".onnx"):
        raise ValueError(f"{model} is exported already; name its checkpoint or .safetensors file")
    from ..models.loading import load_model, torch_network

    clear_unfinished(out)
    if out.suffix.lower() == ".safetensors":
        from ..io.model_files import portable_bytes

        if not isinstance(model, str | Path):
            raise ValueError("a .safetensors file is made from a model's file, not a built model")
        write_whole(out, portable_bytes(load_model(model, config)[1], half))
        return None
    from .onnx_graph import checked_onnx

    contents, difference = checked_onnx(torch_network(model, "cpu", config))
    write_whole(out, contents)
    return difference
