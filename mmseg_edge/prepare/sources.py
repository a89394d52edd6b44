"""The files of a download, be it a URL, an archive or a folder."""

import os
from pathlib import Path

from .archives import download, unpack, verify
from .recipe import Recipe


def source_files(recipe: Recipe, source: str, sha256: str | None, scratch: Path) -> list[Path]:
    """Those that a recipe wants, at any depth. Archives are unpacked below `scratch`."""
    path = Path(source).expanduser()
    scratch.mkdir()
    if source.startswith(("http://", "https://")):
        path, sha256 = scratch / "download", sha256 or recipe.sha256
        download(source, path, recipe.max_bytes)
    if not path.is_dir():
        if sha256:
            verify(path, sha256)
        unpack(path, scratch / "unpacked", recipe.max_bytes, recipe.wants)
        path = scratch / "unpacked"
    elif sha256:
        raise ValueError("is a folder, so it has no checksum to verify")

    files: list[Path] = []
    # The folder's own name may be one that the recipe looks for.
    for parent, folders, names in os.walk(os.path.abspath(path)):
        folders[:] = filter(_is_data, folders)
        files += filter(recipe.wants, (Path(parent, name) for name in names if _is_data(name)))
    if not files:
        raise ValueError(f"holds no files in the layout of {recipe.title}, which is {recipe.where}")
    return sorted(files)


def _is_data(name: str) -> bool:
    return not name.startswith(".") and name != "__MACOSX"
