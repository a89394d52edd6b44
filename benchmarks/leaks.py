"""the check for leaks among a fixed camera's frames, beside decoding them alone."""

import tempfile
from argparse import Namespace
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from mmseg_edge.io.duplicates import find_duplicates
from mmseg_edge.io.photos import read_photo
from mmseg_edge.threads import in_threads

from .inputs import mosaic
from .measuring import report

COUNTS = 500, 5000


def decode(paths: list[Path]) -> int:
    return sum(each.size for each in in_threads(read_photo, paths, None))


def run(args: Namespace) -> None:
    background, random = mosaic(240, 320)[0], np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{index}.jpg") for index in range(max(COUNTS))]
        for path in paths:
            frame = background.copy()
            for top, left in random.integers((230, 310), size=(2, 2)):
                frame[top : top + 10, left : left + 10] = random.integers(256, size=3)
            Image.fromarray(frame).save(path)
        for count in COUNTS:
            names = list(map(str, paths[:count]))
            jobs = {
                "decoding alone": partial(decode, paths[:count]),
                "find_duplicates": partial(find_duplicates, names[::2], names[1::2]),
            }
            report(f"{count} frames of 320 × 240", jobs, repeats=1)
