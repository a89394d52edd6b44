"""Following a recipe: from downloads to a checked folder."""

import shutil
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from tqdm import tqdm

from ..io import IMAGE_SUFFIXES, Labels, Sample, files_by_stem, list_samples, naming
from ..io.photos import read_photo
from ..io.writing import locked
from ..threads import in_threads
from .recipe import Found, Recipe
from .sources import source_files


class Prepared(NamedTuple):
    """A dataset's folder, with the folders of the parts just added and of those still missing."""

    root: Path
    added: list[str]
    missing: list[str]


def prepare(
    recipe: Recipe,
    data_root: Path,
    sources: Sequence[str] = (),
    sha256: str | None = None,
    any_size: bool = False,
) -> Prepared:
    """Add to a dataset the parts that it lacks, once all are checked. Nothing is ever replaced.

    Args:
        recipe: The dataset.
        data_root: The folder that holds prepared datasets.
        sources: Archives, unpacked folders or URLs; the dataset's own URL by default.
        sha256: The checksum of a single archive. Downloads default to that of the original.
        any_size: Accept other numbers of images than the published ones.
    """
    root = data_root / recipe.name
    if sha256 and len(sources) > 1:
        raise ValueError("--sha256 is the checksum of one archive, but several were given")
    # A link to a folder on another disk is filled on that disk.
    destination = root.resolve()
    workshop = destination.with_name(f"{destination.name}.unfinished")
    folders = {folder: root / folder for folder in recipe.parts if (root / folder).is_dir()}
    lacking = [folder for folder in recipe.parts if folder not in folders]
    sources = sources or ([recipe.url] if recipe.url else [])
    if not (lacking and sources):
        if workshop.exists():
            with _scratch(workshop):
                pass
        _check(recipe, root, folders, any_size)
        return Prepared(root, [], lacking)

    with _scratch(workshop) as scratch:
        found: dict[str, Found] = {}
        for index, source in enumerate(sources):
            with naming(source):
                files = source_files(recipe, source, sha256, Path(scratch, str(index)))
            finds = {folder: recipe.parts[folder].find(files) for folder in lacking}
            found = {folder: each for folder, each in finds.items() if each} | found
        _check_complete(recipe, root, found.keys() | folders.keys(), "the source lacks a part. ")

        staged = Path(scratch, "staged")
        # A part that another picks from comes after it.
        for folder in sorted(found, key=lambda each: bool(recipe.parts[each].picked_by)):
            folders[folder] = staged / folder
            _stage(recipe, folder, found[folder], folders)
        try:
            _check(recipe, root, folders, any_size)
        except ValueError as error:
            raise ValueError(
                str(error).replace(str(staged), f"the source's {recipe.name}")
            ) from None
        if recipe.splits and not (root / "splits").is_dir():
            names = _names(folders[next(iter(recipe.parts))])
            _write_splits(staged / "splits", recipe.splits(names))
        for folder in "splits", *found:
            if (staged / folder).exists():
                (destination / folder).parent.mkdir(parents=True, exist_ok=True)
                (staged / folder).replace(destination / folder)
    return Prepared(root, list(found), [folder for folder in lacking if folder not in found])


@contextmanager
def _scratch(workshop: Path) -> Iterator[Path]:
    """An empty folder for one run at a time. Whatever a killed run left there is removed."""
    scratch = workshop / "mmseg-edge-scratch"
    with locked(workshop, "`prepare`"):
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        try:
            yield scratch
        finally:
            shutil.rmtree(scratch)


def _stage(recipe: Recipe, folder: str, found: Found, folders: Mapping[str, Path]) -> None:
    part = recipe.parts[folder]
    if part.picked_by:
        found = {name: found[name] for name in _names(folders[part.picked_by]) if name in found}
    folders[folder].mkdir(parents=True)
    _for_each(lambda name: part.store(found[name], folders[folder], name), found, folder)


def _check_complete(recipe: Recipe, root: Path, present: Collection[str], cause: str = "") -> None:
    for folder, part in recipe.parts.items():
        if folder not in present and not part.where:
            raise FileNotFoundError(cause + recipe.advice(root, folder))


def _check(recipe: Recipe, root: Path, folders: Mapping[str, Path], any_size: bool) -> None:
    _check_complete(recipe, root, folders)
    for images, labels in recipe.pairs:
        if images in folders and labels in folders:
            samples = list_samples(folders[images], folders[labels])
            _for_each(partial(_check_sample, is_soft=recipe.soft_labels), samples, "Checking")
    for folder, path in folders.items():
        part, count = recipe.parts[folder], len(_names(path))
        if count != part.count and not any_size:
            raise ValueError(
                f"there are {count} {part.what}, but {recipe.title} has {part.count}. If you mean "
                "to use another number, whose scores will not compare with others', add --any-size"
            )


def _check_sample(sample: Sample, is_soft: bool) -> None:
    Labels(sample.labels, is_soft=is_soft).maps(read_photo(sample.image).shape[:2])


def _names(folder: Path) -> list[str]:
    return list(files_by_stem(folder, (*IMAGE_SUFFIXES, ".mat")))


def _write_splits(folder: Path, splits: Mapping[str, list[str]]) -> None:
    folder.mkdir(parents=True)
    for split, names in splits.items():
        (folder / f"{split}.txt").write_text("".join(f"{name}\n" for name in names))


def _for_each(work: Callable[[Any], None], items: Collection, label: str) -> None:
    for _ in tqdm(in_threads(work, items, None), label, len(items), leave=False, disable=None):
        pass
