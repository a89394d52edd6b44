"""The bundled model beside HED through `EdgeInferencer`, and the whole `detect` command."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from mmseg.apis import init_model
from PIL import Image

from mmseg_edge.apis import EdgeInferencer
from mmseg_edge.apis.timing import median_seconds
from mmseg_edge.io.photos import read_photo
from mmseg_edge.paths import configs_folder, default_data_root

IMAGES = default_data_root() / "bsds500/images/val"


def tiled(height: int, width: int) -> np.ndarray:
    photo = read_photo(IMAGES / "3096.jpg")
    return np.pad(photo, ((0, height), (0, width), (0, 0)), "symmetric")[:height, :width].copy()


def beside_hed(device: str) -> None:
    config = configs_folder() / "hed/hed_vgg16_1xb10-40k_bsds-320x320.py"
    models = {"bundled": "bundled", "HED": init_model(config, device="cpu")}
    inferencers = {name: EdgeInferencer(model, device) for name, model in models.items()}
    # Several images in a row, as after a change of model the first one waits for fresh memory.
    for size, count, repeats in ((321, 481), 10, 7), ((97, 130), 30, 5), ((720, 1280), 3, 3):
        jobs = {name: partial(each, count * [tiled(*size)]) for name, each in inferencers.items()}
        seconds = median_seconds(jobs, repeats)
        rates = (f"| {name} {count / each:.2f}/s" for name, each in seconds.items())
        print(size, *rates, f"| {seconds['HED'] / seconds['bundled']:.1f}×", flush=True)


def command(name: str, device: str, *inputs: Path) -> None:
    with tempfile.TemporaryDirectory() as out:
        detect = [sys.executable, "-m", "mmseg_edge.cli", "detect", *map(str, inputs)]
        start = time.perf_counter()
        process = subprocess.Popen(
            [*detect, "--out", out, "--device", device], stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"detect failed on {name}")
    print(
        f"{name}: {time.perf_counter() - start:.1f} s, {usage.ru_maxrss / 1e3:.0f} MB", flush=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu")
    device = parser.parse_args().device
    # First, as a child's peak memory starts from its parent's.
    command("1 image", device, IMAGES / "3096.jpg")
    command("200 images", device, IMAGES.with_name("train"))
    with tempfile.TemporaryDirectory() as folder:
        for size in (2000, 3000), (4000, 6000):
            Image.fromarray(tiled(*size)).save(path := Path(folder, "large.jpg"))
            command(f"{size[0] * size[1] / 1e6:.0f} megapixels", device, path)
    beside_hed(device)


if __name__ == "__main__":
    main()
