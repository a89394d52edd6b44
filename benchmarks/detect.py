"""the whole `detect` command, with the bundled model."""

import tempfile
from argparse import Namespace
from pathlib import Path
from resource import RUSAGE_CHILDREN

import numpy as np
from PIL import Image

from .inputs import IMAGES, mosaic
from .measuring import command, peak_megabytes, report


def run(args: Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        inputs = {"one image": next(IMAGES.glob("*.jpg")), "200 images": IMAGES.with_name("train")}
        for size in (2000, 3000), (4000, 6000):
            name = f"{size[0] * size[1] / 1e6:.0f} megapixels"
            inputs[name] = Path(folder, f"{name}.jpg")
            # A child's peak of memory starts from its parent's, so this one stays small.
            photo = np.tile(mosaic(1000, 1500)[0], (size[0] // 1000, size[1] // 1500, 1))
            Image.fromarray(photo).save(inputs[name])
        options = "--out", Path(folder, "out"), "--device", args.device
        jobs = {name: command("detect", path, *options) for name, path in inputs.items()}
        report("detect", jobs, repeats=1)
    print(f"  highest peak of memory: {peak_megabytes(who=RUSAGE_CHILDREN):.0f} MB")
