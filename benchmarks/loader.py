"""Augmented 320×320 samples a second from one loader worker, beside decoding the images alone."""

import argparse
import tempfile
from itertools import islice
from pathlib import Path

import cv2
import mmcv
import numpy as np
import torch
from mmengine.config import Config
from mmengine.registry import init_default_scope
from mmengine.runner import Runner

from mmseg_edge.apis.timing import median_seconds
from mmseg_edge.io import read_annotations, write_annotations
from mmseg_edge.io.photos import read_photo
from mmseg_edge.paths import configs_folder, default_data_root

CONFIG = configs_folder() / "ranked" / "ranked_swin-b_1xb1-200k_bsds-320x320.py"
SAMPLES = 300


def write_mosaics(root: Path, suffix: str, count: int = 15) -> None:
    """1280×720 images with six annotators, tiled from BSDS500 so that their detail is real."""
    bsds = default_data_root() / "bsds500"
    tiles = [
        (image, np.resize(read_annotations(labels), (6, 321, 481)).transpose(1, 2, 0))
        for labels in sorted((bsds / "groundTruth/train").iterdir())
        if (image := mmcv.imread(bsds / f"images/train/{labels.stem}.jpg")).shape[0] == 321
    ]
    (root / "groundTruth/train").mkdir(parents=True)
    for index in range(count):
        image, labels = (
            np.vstack([np.hstack(nine[row : row + 3]) for row in (0, 3, 6)])[:720, :1280]
            for nine in zip(*tiles[9 * index : 9 * index + 9], strict=True)
        )
        mmcv.imwrite(image, str(root / f"images/train/{index}{suffix}"))
        write_annotations(root / f"groundTruth/train/{index}.mat", labels.transpose(2, 0, 1))


def report(name: str, **dataset: object) -> None:
    settings = Config.fromfile(CONFIG).train_dataloader
    settings.dataset.update(dataset)
    loader = Runner.build_dataloader({**settings, "num_workers": 0})
    batches = iter(loader)
    paths = [loader.dataset.get_data_info(i)["img_path"] for i in range(len(loader.dataset))]
    jobs = {
        "loader": lambda: sum(1 for _ in islice(batches, SAMPLES)),
        "decoding alone": lambda: sum(
            read_photo(Path(path)).size for path in np.resize(paths, SAMPLES)
        ),
    }
    seconds = median_seconds(jobs, repeats=3)
    print(name, *(f"| {job} {SAMPLES / each:.0f}/s" for job, each in seconds.items()))


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    init_default_scope("mmseg")
    torch.set_num_threads(1)
    cv2.setNumThreads(0)
    report("BSDS500")
    for suffix in ".jpg", ".png":
        with tempfile.TemporaryDirectory() as root:
            write_mosaics(Path(root), suffix)
            report(f"1280×720 {suffix}", type="EdgeFolderDataset", data_root=root, split="train")


if __name__ == "__main__":
    main()
