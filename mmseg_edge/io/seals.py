"""A checksum at a result's end, which tells whether anyone has changed the file since.

Editors keep comments, and with them the mark that would let the next run replace their work.
"""

import mmap
import os
import struct
import zlib
from pathlib import Path

_KEY = b"mmseg-edge:crc32"
_BLOCK = 1 << 20
# A PNG ends with an empty chunk, and a GIF with a semicolon.
_PNG_END, _GIF_END = 12, 1
_SEGMENT = bytes.fromhex("18538067")


def sealed_png(contents: bytes) -> bytes:
    """With the seal as a last text chunk."""
    start = contents[:-_PNG_END] + struct.pack(">I", len(_KEY) + 9)
    chunk = b"tEXt%b\0%08x" % (_KEY, zlib.crc32(b"tEXt", zlib.crc32(start)))
    return start + chunk + struct.pack(">I", zlib.crc32(chunk)) + contents[-_PNG_END:]


def sealed_svg(drawing: str, note: str) -> bytes:
    """With a `note` and the seal as a last comment."""
    start = f"{drawing}<!-- {note} ".encode()
    return b"%b%b=%08x -->\n" % (start, _KEY, zlib.crc32(start))


def seal_video(path: Path, suffix: str, note: str) -> None:
    """Add a `note` and the seal in a block that players skip, and that converters do not copy."""
    length = len(note) + len(_KEY) + 10
    before, after = {
        ".gif": (b"!\xfe%c" % length, b"\0;"),
        ".webm": (b"\xec%c" % (128 + length), b""),
    }.get(suffix, (struct.pack(">I4s", 8 + length, b"free"), b""))
    with path.open("r+b") as file:
        if suffix == ".webm":
            # The block belongs inside the segment, whose size FFmpeg gives in eight bytes.
            file.seek(at := file.read(256).index(_SEGMENT) + len(_SEGMENT))
            (size,) = struct.unpack(">Q", file.read(8))
            file.seek(at)
            file.write(struct.pack(">Q", size + len(before) + length))
        file.seek(-_GIF_END if suffix == ".gif" else 0, os.SEEK_END)
        file.write(b"%b%b " % (before, note.encode()))
        file.flush()
        file.write(b"%b=%08x%b" % (_KEY, _checksum(path, file.tell()), after))


def is_changed(path: Path) -> bool:
    """Whether a file, or any in a folder, has a seal that no longer fits."""
    if path.is_dir():
        return any(map(is_changed, path.iterdir()))
    if not path.stat().st_size:
        return False
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as contents:
        start = contents.rfind(_KEY)
        stated = contents[start + len(_KEY) + 1 : start + len(_KEY) + 9]
    return start >= 0 and stated != b"%08x" % _checksum(path, start)


def _checksum(path: Path, length: int) -> int:
    total = 0
    with path.open("rb") as file:
        for start in range(0, length, _BLOCK):
            total = zlib.crc32(file.read(min(_BLOCK, length - start)), total)
    return total
