"""What a public dataset is made of, and where its downloads keep each part."""

import re
import shlex
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..io import Labels, read_annotations, write_annotations
from ..paths import default_data_root

# Each image's name, and its one or more files in a download.
Found = dict[str, list[Path]]


def copy_file(files: Sequence[Path], folder: Path, name: str) -> None:
    """Store an image's only file as it is."""
    shutil.copyfile(_only(files), folder / (name + files[0].suffix.lower()))


def join_annotators(files: Sequence[Path], folder: Path, name: str, threshold: float) -> None:
    """Store one BSDS-style .mat file from a grey image for each annotator, or from a .mat file."""
    if files[0].suffix.lower() == ".mat":
        masks = read_annotations(_only(files))
    else:
        masks = Labels(tuple(files), "bright", threshold=threshold).annotations()
    # Some copies are black on white, and no public set is mostly edge.
    masks[masks.mean(axis=(1, 2)) > 0.5] ^= True
    write_annotations(folder / f"{name}.mat", masks)


@dataclass(frozen=True)
class Part:
    """One folder of a prepared dataset.

    Attributes:
        what: Its name in a message.
        pattern: Matches the end of its files' paths in a download, in any letter case. Its groups,
            joined, are the image's name.
        count: How many images it has.
        store: Writes an image's files into the folder.
        fallback: A further pattern, for a download in which the first finds nothing.
        picked_by: The part whose images are the only ones to take, where downloads have more.
        where: Where to get it, if the dataset can do without it for now.
    """

    what: str
    pattern: str
    count: int
    store: Callable[[Sequence[Path], Path, str], None] = copy_file
    fallback: str | None = None
    picked_by: str | None = None
    where: str | None = None

    def find(self, files: Sequence[Path]) -> Found:
        return _matching(self.pattern, files) or _matching(self.fallback, files)


@dataclass(frozen=True)
class Recipe:
    """How to prepare a dataset.

    Attributes:
        name: Its name for `prepare`, and that of its folder.
        title: Its name in a message.
        where: Where to get it.
        parts: By their folders.
        pairs: The folders of images, each with a folder of labels for them.
        max_bytes: The limit on what a download may hold.
        url: What to download when no source is given.
        sha256: The checksum that a download must have.
        soft_labels: Whether its labels are merged ones.
        splits: Gives the names in each split file, from those of the first part's images.
    """

    name: str
    title: str
    where: str
    parts: Mapping[str, Part]
    pairs: Sequence[tuple[str, str]]
    max_bytes: int
    url: str | None = None
    sha256: str | None = None
    soft_labels: bool = False
    splits: Callable[[list[str]], dict[str, list[str]]] | None = None

    def wants(self, path: Path) -> bool:
        """Whether a file of a download may belong to one of the parts."""
        return any(part.find([path]) for part in self.parts.values())

    def require(self, root: Path, folder: str) -> Path:
        """A part's folder in the prepared dataset at `root`, which must be there."""
        if not (root / folder).is_dir():
            raise FileNotFoundError(self.advice(root, folder))
        return root / folder

    def advice(self, root: Path, folder: str) -> str:
        """What is missing, where to get it, and how to add it."""
        part, command = self.parts[folder], ["mmseg-edge", "prepare", self.name]
        if root.parent != default_data_root():
            command += ["--data-root", str(root.parent)]
        missing = f"{self.title}'s {part.what} are missing from {root / folder}."
        if self.url:
            return f"{missing} Run `{shlex.join(command)}`."
        command += ["--source", "ARCHIVE_OR_FOLDER"]
        return f"{missing} Get {part.where or self.where}, and run `{shlex.join(command)}`."


def _matching(pattern: str | None, files: Iterable[Path]) -> Found:
    found = defaultdict(list)
    for path in files if pattern else ():
        if match := re.search(f"(?i)/{pattern}$", "/" + path.as_posix()):
            found["_".join(filter(None, match.groups()))].append(path)
    return dict(found)


def _only(files: Sequence[Path]) -> Path:
    if len(files) > 1:
        raise ValueError(f"{files[0]} and {files[1]} stand for the same image; keep one")
    return files[0]
