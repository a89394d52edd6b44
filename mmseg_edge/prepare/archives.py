"""Fetching and unpacking archives that may be damaged or hostile."""

import hashlib
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from gzip import BadGzipFile
from http.client import HTTPException
from pathlib import Path, PureWindowsPath
from typing import IO, Any, NamedTuple
from urllib.request import urlopen

from tqdm import tqdm

from ..io import naming

_CHUNK = 1 << 20
_MAX_MEMBERS = 1_000_000


class _Member(NamedTuple):
    name: str
    size: int
    open: Callable[[], Any] | None  # None for all but regular files


def download(url: str, target: Path, max_bytes: int) -> None:
    """Save `url` as `target`, showing progress."""
    try:
        with urlopen(url, timeout=60) as response, target.open("wb") as file:
            size = int(response.headers.get("Content-Length", 0)) or None
            with tqdm(total=size, desc="Downloading", unit="B", unit_scale=True) as progress:
                for chunk in _chunks(response):
                    progress.update(file.write(chunk))
                    _check_size(max(size or 0, file.tell()), max_bytes)
    except (OSError, HTTPException) as error:
        raise OSError(
            f"cannot download {url} ({error}); fetch it another way and pass it as --source"
        ) from error


def verify(archive: Path, sha256: str) -> None:
    """Refuse a file whose SHA-256 differs from the given one."""
    digest = hashlib.sha256()
    with archive.open("rb") as file:
        for chunk in _chunks(file):
            digest.update(chunk)
    if digest.hexdigest() != sha256.lower():
        raise ValueError(
            f"wrong checksum: expected SHA-256 {sha256} but found {digest.hexdigest()}; "
            "the file is incomplete, damaged or a different one"
        )


def unpack(archive: Path, folder: Path, max_bytes: int, wanted: Callable[[Path], bool]) -> None:
    """Write the `wanted` files of a tar or zip archive below `folder`. Links are never created."""
    members = _zip_members if zipfile.is_zipfile(archive) else _tar_members
    total = 0
    try:
        for count, member in enumerate(members(archive), 1):
            total += member.size
            _check_size(total, max_bytes)
            if count > _MAX_MEMBERS:
                raise ValueError(f"has more than the limit of {_MAX_MEMBERS:,} members")
            with naming(f"member {member.name!r}"):
                target = folder.joinpath(*_parts_inside(member.name))
            if member.open and wanted(target):
                target.parent.mkdir(parents=True, exist_ok=True)
                with member.open() as source, target.open("wb") as file:
                    shutil.copyfileobj(source, file)
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, BadGzipFile) as error:
        raise ValueError("is truncated, damaged, or not a tar or zip archive") from error


def _parts_inside(name: str) -> tuple[str, ...]:
    # Windows' rules are the stricter ones: both slashes separate, and drives count as roots.
    path = PureWindowsPath(name)
    if path.anchor or ".." in path.parts:
        raise ValueError("escapes the archive's folder")
    return path.parts


def _zip_members(archive: Path) -> Iterator[_Member]:
    with zipfile.ZipFile(archive) as zipped:
        for info in zipped.infolist():
            opener = None if info.is_dir() else partial(zipped.open, info)
            yield _Member(info.filename, info.file_size, opener)


def _tar_members(archive: Path) -> Iterator[_Member]:
    with tarfile.open(archive) as tar:
        for info in tar:
            if info.issym() or info.islnk():
                with naming(f"link {info.name!r}"):
                    _parts_inside(info.linkname)
            opener = partial(tar.extractfile, info) if info.isfile() else None
            yield _Member(info.name, info.size, opener)
        # Gzip checks its CRC only at the very end, which tarfile stops short of.
        tar.fileobj.read(_CHUNK)


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(file.read, _CHUNK), b"")


def _check_size(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise ValueError(f"holds more than the limit of {max_bytes:,} bytes")
