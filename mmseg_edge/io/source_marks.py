"""The mark by which a result names the image that it was detected in."""

import hashlib
import os
import zlib
from functools import partial
from pathlib import Path

_MEBIBYTE = 1 << 20


def source_mark(image: Path) -> str:
    """A hash of the whole file. Its path says nothing: cameras use the same names again."""
    digest = hashlib.sha256()
    with image.open("rb") as file:
        for block in iter(partial(file.read, _MEBIBYTE), b""):
            digest.update(block)
    return digest.hexdigest()


def is_mark_of(mark: str, image: Path) -> bool:
    """Whether a result's mark is that of this image."""
    if not (mark and image.is_file()):
        return False
    if " " not in mark:
        return mark == source_mark(image)
    # Version 0.1.0 wrote checksums of the path and of the first mebibyte.
    with image.open("rb") as file:
        parts = os.fsencode(image.resolve()), file.read(_MEBIBYTE)
    place, start = (f"{zlib.crc32(each):08x}" for each in parts)
    is_whole = image.stat().st_size < _MEBIBYTE
    return mark == f"{place} {start}" or (is_whole and mark.endswith(f" {start}"))
