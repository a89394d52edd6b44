"""Lists of files: plain text with a row on each line, or a JSON array of rows."""

import json
import re
import unicodedata
from collections import defaultdict
from pathlib import Path, PurePosixPath

from .files import decoding, listed, naming, normalized
from .samples import Sample
from .suffixes import KNOWN_SUFFIXES

MAX_LIST_BYTES = 100_000_000
# A name may have spaces in it, so only a space after a suffix ends a column, and so does a tab.
_GAP = re.compile(
    "|".join([*(rf"(?<={re.escape(each)})\s" for each in KNOWN_SUFFIXES), "\t"]), re.IGNORECASE
)


def read_names(path: Path) -> list[str]:
    """The distinct images that a list's first column names, without folders or suffixes."""
    files = (PurePosixPath(row[0]) for row in _read_rows(path))
    names = (each.stem if each.suffix.lower() in KNOWN_SUFFIXES else each.name for each in files)
    return list(dict.fromkeys(map(normalized, names)))


def read_pairs(path: Path, image_folder: Path, label_folder: Path) -> list[Sample]:
    """Read rows of an image and its label files, which must all exist.

    The rows of one image are joined. A number that ends a row, such as PiDiNet's scale, is skipped.
    """
    labels_of: dict[Path, dict[Path, None]] = defaultdict(dict)
    for image, *labels in _read_rows(path):
        if labels and labels[-1].replace(".", "", 1).isdecimal():
            labels.pop()
        image_path = _as_stored(image_folder, image)
        paths = dict.fromkeys(_as_stored(label_folder, each) for each in labels)
        if not paths or image_path in paths:
            raise ValueError(f"{path}: the row of {image} names no label")
        labels_of[image_path] |= paths
    files = (each for image, labels in labels_of.items() for each in (image, *labels))
    if missing := [each for each in files if not each.is_file()]:
        raise FileNotFoundError(
            f"{path} names {len(missing)} files that do not exist:{listed(missing)}"
        )
    return [Sample(image, tuple(labels)) for image, labels in labels_of.items()]


def _as_stored(folder: Path, name: str) -> Path:
    """The file of that name, whichever way its accents are spelled."""
    spellings = name, normalized(name), unicodedata.normalize("NFD", name)
    return next((folder / each for each in spellings if (folder / each).is_file()), folder / name)


def _read_rows(path: Path) -> list[list[str]]:
    with naming(path):
        if path.stat().st_size > MAX_LIST_BYTES:
            raise ValueError(f"is over the limit of {MAX_LIST_BYTES:,} bytes for a list")
        try:
            text = path.read_text(encoding="utf-8-sig").strip()
        except UnicodeDecodeError:
            text = "\0"
        # UTF-16 with no byte-order mark decodes, but with a zero beside each letter.
        if "\0" in text:
            raise ValueError("is not UTF-8 text; save it again in that encoding")
        if text.startswith(("[", "{")):
            with decoding():
                rows = json.loads(text)
        else:
            lines = (each for each in text.splitlines() if not each.lstrip().startswith("#"))
            rows = [[each for each in _GAP.split(line) if each.strip()] for line in lines]
        if not isinstance(rows, list):
            raise ValueError("must be an array of [image, label, ...] arrays")
        rows = [[row] if isinstance(row, str) else row for row in rows if row]
        for row in rows:
            if not (isinstance(row, list) and all(isinstance(each, str) for each in row)):
                raise ValueError(f"each row must be [image, label, ...], not {row!r:.80}")
        if not rows:
            raise ValueError("is empty")
    return [[each.strip().replace("\\", "/") for each in row] for row in rows]
