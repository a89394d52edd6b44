"""BSDS500, by Arbeláez, Maire, Fowlkes and Malik (TPAMI 2011)."""

import os
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from ..io import decoding, list_samples, naming, read_annotations_for, split_folders
from .archives import download, unpack, verify

URL = "https://www2.eecs.berkeley.edu/Research/Projects/CS/vision/grouping/BSR/BSR_bsds500.tgz"
SHA256 = "97e49d31764f3912f0c4122707d53062ac9e783ba0f095e447a4d53c1a41af8e"
SPLIT_SIZES = {"train": 200, "val": 100, "test": 200}
MAX_BYTES = 2_000_000_000


def prepare_bsds500(data_root: Path, source: str | None = None, sha256: str | None = None) -> Path:
    """Create and return `data_root`/bsds500, whole or not at all.

    Args:
        data_root: The folder that holds prepared datasets.
        source: An archive, an unpacked folder or a URL; the dataset's own URL by default.
        sha256: The archive's checksum. Downloads default to that of the original archive.
    """
    target = data_root / "bsds500"
    if target.is_dir() and any(target.iterdir()):
        try:
            _check(target)
        except (OSError, ValueError) as error:
            raise ValueError(f"{target} exists but is not whole; move it away. {error}") from error
        if source:
            print(f"{target} is prepared already, so {source} was not read", file=sys.stderr)
        return target

    source = source or URL
    # A link to a folder on another disk is filled on that disk.
    destination = target.resolve()
    destination.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".preparing-", dir=destination.parent) as scratch:
        with naming(source):
            found = _find(_as_folder(source, sha256, Path(scratch)))
            _check(found)
        staged = Path(scratch, "staged")
        _copy(found, staged)
        staged.replace(destination)
    return target


def _as_folder(source: str, sha256: str | None, scratch: Path) -> Path:
    path = Path(source).expanduser()
    if source.startswith(("http://", "https://")):
        path, sha256 = scratch / "download", sha256 or SHA256
        download(source, path, MAX_BYTES)
    if path.is_dir():
        if sha256:
            raise ValueError("is a folder, so it has no checksum to verify")
        return path
    if sha256:
        verify(path, sha256)
    unpack(path, scratch / "unpacked", MAX_BYTES)
    return scratch / "unpacked"


def _find(folder: Path) -> Path:
    """Mirrors nest the data at different depths, so look for its structure."""
    roots = [
        Path(parent)
        for parent, _, _ in os.walk(folder)
        if all(each.is_dir() for each in split_folders(Path(parent), "train"))
        and "__MACOSX" not in Path(parent).parts
    ]
    if len(roots) != 1:
        raise ValueError(
            f"must hold one folder with both images/train and groundTruth/train, not {len(roots)}"
        )
    return roots[0]


def _check(root: Path) -> None:
    for split, size in SPLIT_SIZES.items():
        samples = list_samples(root, split)
        if len(samples) != size:
            raise ValueError(f"has {len(samples)} {split} images, but BSDS500 has {size}")
        for image_path, label_path in samples:
            with naming(image_path), decoding(), Image.open(image_path) as image:
                image.load()
            read_annotations_for(label_path, (image.height, image.width))


def _copy(root: Path, target: Path) -> None:
    for split in SPLIT_SIZES:
        for sample in list_samples(root, split):
            for path, folder in zip(sample, split_folders(target, split), strict=True):
                folder.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, folder / (path.stem + path.suffix.lower()))
