"""A dataset's folder: images/SPLIT/NAME.jpg beside groundTruth/SPLIT/NAME.mat."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .annotations import read_annotations
from .files import pair_by_stem

IMAGE_SUFFIXES = (".jpg", ".jpeg", ".png")


def split_folders(root: Path, split: str) -> tuple[Path, Path]:
    """The folders of a split's images and of its annotations."""
    return root / "images" / split, root / "groundTruth" / split


def list_samples(root: Path, split: str) -> list[tuple[Path, Path]]:
    """The image and the annotations of each sample of a split."""
    images, labels = split_folders(root, split)
    return pair_by_stem(images, IMAGE_SUFFIXES, labels)


def read_annotations_for(path: Path, image_shape: tuple[int, ...]) -> NDArray[np.bool_]:
    """Read (K, H, W) annotations, which must have the (H, W) of their image."""
    annotations = read_annotations(path)
    if annotations.shape[1:] != tuple(image_shape):
        raise ValueError(
            f"{path}: the image and its labels differ in size: "
            f"{tuple(image_shape)} and {annotations.shape[1:]}"
        )
    return annotations
