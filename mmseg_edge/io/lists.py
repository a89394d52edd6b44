"""Lists of files: plain text with a row on each line, or a JSON array of rows."""

import json
from collections import defaultdict
from pathlib import Path, PurePosixPath

from .files import decoding, listed, naming
from .samples import IMAGE_SUFFIXES, Sample

MAX_LIST_BYTES = 100_000_000


def read_names(path: Path) -> list[str]:
    """The distinct images that a list's first column names, without folders or suffixes."""
    files = (PurePosixPath(row[0]) for row in _read_rows(path))
    names = (each.stem if each.suffix.lower() in IMAGE_SUFFIXES else each.name for each in files)
    return list(dict.fromkeys(names))


def read_pairs(path: Path, image_folder: Path, label_folder: Path) -> list[Sample]:
    """Read rows of an image and its label files, which must all exist.

    The rows of one image are joined. A number that ends a row, such as PiDiNet's scale, is skipped.
    """
    labels_of: dict[Path, dict[Path, None]] = defaultdict(dict)
    for image, *labels in _read_rows(path):
        if labels and labels[-1].replace(".", "", 1).isdecimal():
            labels.pop()
        paths = dict.fromkeys(label_folder / each for each in labels)
        if not paths or image_folder / image in paths:
            raise ValueError(f"{path}: the row of {image} names no label")
        labels_of[image_folder / image] |= paths
    files = (each for image, labels in labels_of.items() for each in (image, *labels))
    if missing := [each for each in files if not each.is_file()]:
        raise FileNotFoundError(
            f"{path} names {len(missing)} files that do not exist (paths with spaces need a JSON "
            f"list):{listed(missing)}"
        )
    return [Sample(image, tuple(labels)) for image, labels in labels_of.items()]


def _read_rows(path: Path) -> list[list[str]]:
    with naming(path):
        if path.stat().st_size > MAX_LIST_BYTES:
            raise ValueError(f"is over the limit of {MAX_LIST_BYTES:,} bytes for a list")
        with decoding():
            text = path.read_text(encoding="utf-8-sig").strip()
            is_json = text.startswith(("[", "{"))
            rows = json.loads(text) if is_json else [line.split() for line in text.splitlines()]
        if not isinstance(rows, list):
            raise ValueError("must be an array of [image, label, ...] arrays")
        rows = [[row] if isinstance(row, str) else row for row in rows if row]
        for row in rows:
            if not (isinstance(row, list) and all(isinstance(each, str) for each in row)):
                raise ValueError(f"each row must be [image, label, ...], not {row!r:.80}")
        if not rows:
            raise ValueError("is empty")
    return [[each.strip().replace("\\", "/") for each in row] for row in rows]
