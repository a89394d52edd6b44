"""Writing files whole, and never over those of others."""

import os
import shutil
import uuid
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

# Every format that we write has its mark within this many bytes of one of its ends.
_MARK_REACH = 1 << 14


def write_whole(path: Path, contents: bytes, durable: bool = False, is_new: bool = False) -> None:
    """Make a file appear whole or not at all; if `durable`, even after a power cut.

    If it `is_new`, fail rather than replace what another process has just written.
    """
    write_together({path: contents}, durable, is_new)


def write_together(
    files: Mapping[Path, bytes], durable: bool = False, is_new: bool = False
) -> None:
    """`write_whole` for several files, of which none appears until all are written."""
    unfinished = {path: _unfinished(path) for path in files}
    try:
        for path, contents in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with unfinished[path].open("wb") as file:
                file.write(contents)
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
        for path in files:
            if is_new:
                path.touch(exist_ok=False)
            unfinished[path].replace(path)
    except OSError as error:
        raise _cannot_write(path, error) from error
    finally:
        _remove(unfinished.values())


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Give a hidden path to write a file or folder to. It replaces `path` only if all goes well."""
    unfinished, earlier = _unfinished(path), _unfinished(path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        _remove(_left_of(path))
        yield unfinished
        if path.is_dir():
            path.replace(earlier)
        unfinished.replace(path)
    except OSError as error:
        if error.errno is None:
            raise
        raise _cannot_write(path, error) from error
    finally:
        _remove([unfinished, earlier])


def clear_unfinished(path: Path) -> None:
    """Remove what killed writers left of a file, or of all files in a folder."""
    _remove(path.glob(".*.unfinished") if path.is_dir() else _left_of(path))


def has_mark(path: Path, mark: str) -> bool:
    """Whether a file holds the text that one of our writers puts into all of its files."""
    return mark.encode() in both_ends(path)


def both_ends(path: Path) -> bytes:
    """The parts of a file in which our marks lie. Anything but a file has none."""
    if not path.is_file():
        return b""
    with path.open("rb") as file:
        start = file.read(_MARK_REACH)
        file.seek(max(path.stat().st_size - _MARK_REACH, 0))
        return start + file.read()


def check_replaceable(path: Path, mark: str, what: str) -> None:
    """Refuse a path that holds anything but an earlier `what`, which is known by its `mark`."""
    if path.exists() and not has_mark(path, mark):
        raise in_the_way(path, what)


def in_the_way(path: Path, what: str) -> FileExistsError:
    """The error for a file that may not be replaced."""
    return FileExistsError(
        f"{path} is in the way, and is not an earlier {what}; write elsewhere, or remove it"
    )


@contextmanager
def locked(folder: Path, user: str) -> Iterator[None]:
    """Keep any other `user` out of a folder. The system lifts the lock if the process is killed.

    A folder that is empty afterwards is removed.
    """
    from filelock import FileLock, Timeout

    path = folder / ".mmseg-edge.lock"
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise FileExistsError(
            f"{folder} is in use by another {user}; wait, or choose another folder"
        ) from None
    try:
        yield
    finally:
        # Before the release, or it might be the next user's lock that goes.
        with suppress(OSError):
            path.unlink()
            folder.rmdir()
        lock.release()


def _cannot_write(path: Path, error: OSError) -> OSError:
    return OSError(error.errno, f"cannot write {path}: {error.strerror or error}")


def _unfinished(path: Path) -> Path:
    return path.with_name(f"{_prefix(path)}-{uuid.uuid4().hex}.unfinished")


def _left_of(path: Path) -> Iterable[Path]:
    return path.parent.glob(f"{_prefix(path)}*.unfinished")


def _remove(paths: Iterable[Path]) -> None:
    for each in paths:
        with suppress(OSError):
            shutil.rmtree(each) if each.is_dir() and not each.is_symlink() else each.unlink()


def _prefix(path: Path) -> str:
    """Short, as the file's own name may be as long as a name can be."""
    return f".{zlib.crc32(os.fsencode(path.name)):08x}"
