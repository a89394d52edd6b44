"""Finding files, and naming them in errors."""

import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

_MAX_LISTED = 25


@contextmanager
def naming(subject: object) -> Iterator[None]:
    """Put `subject`, usually a path, in front of any ValueError raised inside."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{subject}: {error}") from error


@contextmanager
def decoding() -> Iterator[None]:
    """Report any failure of a decoder as a ValueError; each library has its own kinds."""
    try:
        yield
    except Exception as error:
        raise ValueError(f"cannot be read ({getattr(error, 'strerror', None) or error})") from error


def normalized(name: str) -> str:
    """One spelling for names that look the same: macOS stores an accent apart from its letter."""
    return unicodedata.normalize("NFC", name)


def check_folders(*folders: str | Path) -> None:
    for folder in folders:
        if not Path(folder).is_dir():
            raise ValueError(f"{folder} is not a folder")


def list_files(folder: Path, suffixes: Collection[str]) -> list[Path]:
    """A folder's files that have one of the lower-case `suffixes`, hidden ones aside."""
    paths = (path for path in sorted(folder.iterdir()) if path.suffix.lower() in suffixes)
    return [path for path in paths if not (path.name.startswith(".") or path.is_dir())]


def files_by_stem(folder: Path, suffixes: Collection[str]) -> dict[str, Path]:
    """`list_files` by name. There must be some, and only one of each name."""
    files: dict[str, Path] = {}
    for path in list_files(folder, suffixes):
        if (other := files.setdefault(normalized(path.stem), path)) != path:
            raise ValueError(f"{other} and {path} stand for the same image; keep one")
    if not files:
        raise ValueError(f"{folder} holds no {' or '.join(suffixes)} files")
    return files


def check_same_names(
    folder: Path, files: Mapping[str, Path], label_folder: Path, labels: Mapping[str, Path]
) -> None:
    """Refuse files that have no labels and labels that have no file, listing both."""
    faults = []
    for found, other, other_folder in (labels, files, folder), (files, labels, label_folder):
        if alone := [path for name, path in found.items() if name not in other]:
            faults.append(f"{other_folder} has no file of the same name for:{listed(alone)}")
    if faults:
        raise ValueError("\n".join(faults))


def listed(items: Sequence[object]) -> str:
    """The items for an error message, each on its own line."""
    rest = [f"and {len(items) - _MAX_LISTED} more"] if len(items) > _MAX_LISTED else []
    return "".join(f"\n  {each}" for each in [*items[:_MAX_LISTED], *rest])
