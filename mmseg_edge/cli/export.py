"""Write a model as ONNX, or as a portable .safetensors file."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..extras import import_training_extra
from ..paths import BUNDLED
from .startup import heavy_imports


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "model",
        nargs="?",
        default=BUNDLED,
        help="a checkpoint or .safetensors file (default: bundled)",
    )
    add("--out", type=Path, required=True, metavar="FILE", help="ends in .onnx or .safetensors")
    add("--half", action="store_true", help="store a .safetensors file in half precision")
    add("--config", type=Path, metavar="FILE", help="build the model from this Python config")


def run(args: Namespace) -> None:
    with heavy_imports():
        import_training_extra()
        from ..apis.export import export_model

    difference = export_model(args.model, args.out, args.half, args.config)
    print(f"Wrote {args.out}, {args.out.stat().st_size / 1e6:.1f} MB")
    if difference is not None:
        print(f"In onnxruntime, its soft maps are within {difference:.1e} of PyTorch's")
