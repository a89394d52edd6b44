"""`detect` on a panning video, beside decoding and encoding alone."""

import tempfile
from argparse import Namespace
from fractions import Fraction
from functools import partial
from pathlib import Path

import numpy as np

from mmseg_edge.io.video_writing import write_video
from mmseg_edge.io.videos import Frame, Video, read_video
from mmseg_edge.networks import open_network
from mmseg_edge.prediction import Predictor, Sizing

from .inputs import mosaic
from .measuring import command, report

FRAME, SAMPLES = (360, 640), 150
TICK = Fraction(1, 30)


def run(args: Namespace) -> None:
    height, width = FRAME
    scene, noise = mosaic(height, width + SAMPLES)[0], np.random.default_rng(0)
    pictures = (
        np.minimum(scene[:, step : step + width], 248)
        + noise.integers(8, size=(*FRAME, 3), dtype="u1")
        for step in range(SAMPLES)
    )
    frames = (Frame(each, step * TICK, TICK) for step, each in enumerate(pictures))
    with tempfile.TemporaryDirectory() as folder:
        clip, out = Path(folder, "clip.mp4"), Path(folder, "out")
        write_video(clip, ".mp4", Video(frames, SAMPLES, 1 / TICK, TICK))

        def copy() -> None:
            with read_video(clip) as video:
                write_video(Path(folder, "copy.mp4"), ".mp4", video)

        predictor = Predictor(open_network("bundled", args.device), Sizing())
        stills = SAMPLES * [(scene[:, :width].copy(), None)]
        detect = partial(command, "detect", clip, "--out", out, "--device", args.device)
        jobs = {
            "decoding and encoding alone": copy,
            "the network alone": lambda: list(predictor.stream(stills, lambda *_: None)),
            "detect": detect(),
            "detect --binary": detect("--binary"),
            "detect --binary --size 320": detect("--binary", "--size=320"),
        }
        seconds = report(f"{SAMPLES} frames of {width} × {height}", jobs, repeats=3)
    print(f"  frames a second: {', '.join(f'{SAMPLES / each:.0f}' for each in seconds.values())}")
