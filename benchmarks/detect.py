"""the whole `detect` command, with the bundled model."""

import tempfile
from argparse import Namespace
from pathlib import Path

import numpy as np
from PIL import Image

from mmseg_edge.io.photos import list_photos

from .inputs import IMAGES, mosaic
from .measuring import command, peak_of, python, report

LARGE_SIZES = (2000, 3000), (4000, 6000)
# The result is read from a raw file, and packed as quickly as `detect` packs it.
DECODE_AND_WRITE = """
import numpy, zlib
from PIL import Image
numpy.asarray(Image.open({photo!r}))
Image.fromarray(numpy.load({result!r}, "r")).save({out!r}, compress_type=zlib.Z_RLE)
"""


def run(args: Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        options = "--out", Path(folder, "out"), "--device", args.device
        jobs = {
            "importing NumPy, Pillow and onnxruntime": python(
                "-c", "import numpy, PIL.Image, onnxruntime"
            ),
            "detect": command("detect", list_photos(IMAGES)[0], *options),
        }
        report("One image", jobs, repeats=9)
        report("200 images", {"detect": command("detect", IMAGES.with_name("train"), *options)}, 1)

        for height, width in LARGE_SIZES:
            photo, result = (Path(folder, f"{height}{suffix}") for suffix in (".jpg", ".npy"))
            small = Image.fromarray(mosaic(321, 481)[0])
            # Enlarged, with a sensor's grain.
            pixels = np.asarray(small.resize((width, height), Image.Resampling.BICUBIC))
            grain = np.random.default_rng(0).integers(8, size=(height, width, 1), dtype=np.uint8)
            Image.fromarray(np.minimum(pixels, 248) + grain).save(photo, quality=90)
            detect = command("detect", photo, *options)
            detect()
            np.save(result, Image.open(Path(folder, "out", f"{height}.png")))
            paths = {"photo": str(photo), "result": str(result), "out": f"{folder}/alone.png"}
            jobs = {
                "decoding and PNG writing alone": python("-c", DECODE_AND_WRITE.format(**paths)),
                "detect": detect,
            }
            report(f"One JPEG of {height * width / 1e6:.0f} megapixels", jobs, repeats=5)
            print(f"  its peak of memory: {peak_of(detect):.0f} MB")
