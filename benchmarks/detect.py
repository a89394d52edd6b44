"""the whole `detect` command, with the bundled model."""

import tempfile
from argparse import Namespace
from pathlib import Path
from resource import RUSAGE_CHILDREN

import numpy as np
from PIL import Image

from mmseg_edge.io.photos import list_photos

from .inputs import IMAGES, mosaic
from .measuring import command, peak_megabytes, report

LARGE_SIZES = (2000, 3000), (4000, 6000)


def run(args: Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        inputs = {"one image": list_photos(IMAGES)[0], "200 images": IMAGES.with_name("train")}
        for size in LARGE_SIZES:
            name = f"{size[0] * size[1] / 1e6:.0f} megapixels"
            inputs[name] = Path(folder, f"{name}.jpg")
            # A child's peak of memory starts from its parent's, so this one stays small.
            photo = np.tile(mosaic(size[0] // 4, size[1] // 4)[0], (4, 4, 1))
            Image.fromarray(photo).save(inputs[name])
        options = "--out", Path(folder, "out"), "--device", args.device
        jobs = {name: command("detect", path, *options) for name, path in inputs.items()}
        report("detect", jobs, repeats=1)
    print(f"  highest peak of memory: {peak_megabytes(who=RUSAGE_CHILDREN):.0f} MB")
