"""The mark by which a result names the image that it was detected in."""

import hashlib
import os
import re
import zlib
from functools import partial
from pathlib import Path

from PIL import Image

from .photos import list_photos
from .writing import both_ends

SOURCE_KEY = "mmseg-edge:source"
_MEBIBYTE = 1 << 20
_FILE_MANAGERS_OWN = ".DS_Store", "Thumbs.db"


def source_mark(image: Path) -> str:
    """A hash of a file, or of a folder's frames. Paths say nothing: cameras use names again."""
    digest = hashlib.sha256()
    for path in list_photos(image) if image.is_dir() else [image]:
        with path.open("rb") as file:
            for block in iter(partial(file.read, _MEBIBYTE), b""):
                digest.update(block)
    return digest.hexdigest()


def mark_of_contents(contents: bytes) -> str:
    """The `source_mark` of a file that holds these."""
    return hashlib.sha256(contents).hexdigest()


def source_note(mark: str) -> str:
    """The mark as a comment, for any format but PNG, which has a chunk of that key."""
    return f"{SOURCE_KEY}={mark}"


def read_source_mark(path: Path) -> str:
    """That of the image or video in which a result was detected. Any other file has none."""
    try:
        if path.is_dir():
            # Frames are a result only while nothing else lies among them.
            held = (each for each in path.iterdir() if each.name not in _FILE_MANAGERS_OWN)
            marks = {read_source_mark(each) if each.is_file() else "" for each in held}
            return marks.pop() if len(marks) == 1 else ""
        if path.suffix.lower() == ".png":
            with Image.open(path, formats=["PNG"]) as image:
                return image.info.get(SOURCE_KEY, "")
        found = re.search(source_note("([0-9a-f]{64})").encode(), both_ends(path))
        return found[1].decode() if found else ""
    except (OSError, Image.DecompressionBombError):
        return ""


def is_mark_of(mark: str, image: Path) -> bool:
    """Whether a result's mark is that of this image."""
    if not (mark and image.exists()):
        return False
    if " " not in mark or image.is_dir():
        return mark == source_mark(image)
    # Version 0.1.0 wrote checksums of the path and of the first mebibyte.
    with image.open("rb") as file:
        parts = os.fsencode(image.resolve()), file.read(_MEBIBYTE)
    place, start = (f"{zlib.crc32(each):08x}" for each in parts)
    is_whole = image.stat().st_size < _MEBIBYTE
    return mark == f"{place} {start}" or (is_whole and mark.endswith(f" {start}"))
