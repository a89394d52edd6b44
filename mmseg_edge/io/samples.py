"""Images, and the label files that belong to them."""

from pathlib import Path
from typing import NamedTuple

from .label_folders import pair_with_labels
from .suffixes import IMAGE_SUFFIXES


class Sample(NamedTuple):
    image: Path
    labels: tuple[Path, ...]


def split_folders(root: Path, split: str) -> tuple[Path, Path]:
    """The folders of a split's images and of its labels, in a prepared dataset."""
    return root / "images" / split, root / "groundTruth" / split


def list_samples(images: Path, labels: Path) -> list[Sample]:
    """Pair a folder of images with a folder of labels."""
    pairs = pair_with_labels(images, IMAGE_SUFFIXES, labels)
    return [Sample(image, tuple(paths)) for image, paths in pairs]
