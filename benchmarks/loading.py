"""300 augmented 320 × 320 samples from one worker, beside decoding their images alone."""

import tempfile
from argparse import Namespace
from itertools import islice
from pathlib import Path

import cv2
import mmcv
import numpy as np
import torch
from mmengine.config import Config
from mmengine.registry import init_default_scope
from mmengine.runner import Runner

import mmseg_edge.plugin  # noqa: F401
from mmseg_edge.io import write_annotations
from mmseg_edge.io.photos import read_photo
from mmseg_edge.paths import configs_folder

from .inputs import mosaic
from .measuring import report

CONFIG = configs_folder() / "ranked" / "ranked_swin-b_1xb1-200k_bsds-320x320.py"
SAMPLES, FRAME = 300, (720, 1280)


def write_mosaics(root: Path, suffix: str) -> None:
    (root / "groundTruth/train").mkdir(parents=True)
    for first in range(0, 100, 10):
        photo, labels = mosaic(*FRAME, first)
        mmcv.imwrite(photo[..., ::-1], str(root / f"images/train/{first}{suffix}"))
        write_annotations(root / f"groundTruth/train/{first}.mat", labels)


def time_loader(title: str, **dataset: object) -> None:
    settings = Config.fromfile(CONFIG).train_dataloader
    settings.dataset.update(dataset)
    loader = Runner.build_dataloader({**settings, "num_workers": 0})
    batches = iter(loader)
    paths = [Path(loader.dataset.get_data_info(i)["img_path"]) for i in range(len(loader.dataset))]
    jobs = {
        "decoding alone": lambda: sum(read_photo(each).size for each in np.resize(paths, SAMPLES)),
        "the loader": lambda: sum(1 for _ in islice(batches, SAMPLES)),
    }
    report(title, jobs, repeats=1)


def run(args: Namespace) -> None:
    init_default_scope("mmseg")
    torch.set_num_threads(1)
    cv2.setNumThreads(0)
    time_loader("BSDS500")
    for suffix in ".jpg", ".png":
        with tempfile.TemporaryDirectory() as root:
            write_mosaics(Path(root), suffix)
            folder = {"type": "EdgeFolderDataset", "data_root": root, "split": "train"}
            time_loader(f"1280 × 720 {suffix}", **folder)
