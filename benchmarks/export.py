"""exporting the bundled model, and running what is exported, on the CPU."""

import tempfile
from argparse import Namespace
from functools import partial
from pathlib import Path

import onnxruntime

from mmseg_edge.apis import EdgeInferencer, export_model

from .inputs import SIZES, mosaic, named
from .measuring import command, report


def run(args: Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        portable, onnx = Path(folder, "model.safetensors"), Path(folder, "model.onnx")

        def export(out: Path, by_command: bool) -> None:
            out.unlink(missing_ok=True)
            command("export", "--out", out)() if by_command else export_model("bundled", out)

        jobs = {
            f"{name}, {out.suffix}": partial(export, out, name == "export")
            for out in (portable, onnx)
            for name in ("export_model", "export")
        }
        report("Exporting", jobs, repeats=1)
        inferencers = {
            path.suffix: EdgeInferencer(path, "cpu", size="full") for path in (portable, onnx)
        }
        session = onnxruntime.InferenceSession(onnx)

    def in_onnxruntime(photos: list) -> list:
        return [session.run(["edges"], {"image": each}) for each in photos]

    for size in SIZES:
        photos = 5 * [mosaic(*size)[0]]
        jobs = {
            **{
                f"{name} in EdgeInferencer": partial(each, photos)
                for name, each in inferencers.items()
            },
            ".onnx in onnxruntime alone": partial(in_onnxruntime, photos),
        }
        report(f"5 images of {named(size)}", jobs, repeats=3)
