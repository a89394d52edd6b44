"""Finding each image's label files in a folder, by the names of the images."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path

from .annotations import LABEL_SUFFIXES
from .files import check_same_names, files_by_stem, list_files, listed

Layout = dict[str, list[Path]]
_NUMBERED = re.compile(r"(.+)[_-][a-zA-Z]*\d+")


def pair_with_labels(
    folder: Path, suffixes: Collection[str], label_folder: Path, only: Collection[str] | None = None
) -> list[tuple[Path, list[Path]]]:
    """Pair each file of `folder` with its label files. None may be left over on either side.

    Those are NAME.ext, NAME_1.ext and so on, NAME/ANNOTATOR.ext or ANNOTATOR/NAME.ext. With
    `only`, just the images of those names count, and all of them must be there.
    """
    files = files_by_stem(folder, suffixes)
    layout = _best_layout(label_folder, files.keys())
    if only is not None:
        if missing := [name for name in only if name not in files]:
            raise ValueError(f"{folder} has no file for these listed images:{listed(missing)}")
        files = {name: files[name] for name in sorted(only)}
        layout = {name: layout[name] for name in files if name in layout}
    check_same_names(folder, files, label_folder, {name: each[0] for name, each in layout.items()})
    return [(path, layout[name]) for name, path in files.items()]


def _best_layout(folder: Path, names: Collection[str]) -> Layout:
    def fit(layout: Layout) -> int:
        return sum(name in names for name in layout)

    nested = [] if list_files(folder, LABEL_SUFFIXES) else _files_of_subfolders(folder)
    if not nested:
        flat = files_by_stem(folder, LABEL_SUFFIXES)
        layouts = [_grouped(flat.items())]
        numbered = [(match[1], flat[match[0]]) for match in map(_NUMBERED.fullmatch, flat) if match]
        if len(numbered) == len(flat):
            layouts.append(_grouped(numbered))
        return max(layouts, key=fit)

    by_folder = _grouped((path.parent.name, path) for path in nested)
    by_file = _grouped((path.stem, path) for path in nested)
    if by_folder.keys() == by_file.keys() == set(names) and by_folder != by_file:
        raise ValueError(
            f"{folder}: both its folders and their files have the images' names, so either could "
            "stand for the annotators; rename the annotators"
        )
    return max(by_folder, by_file, key=lambda layout: (fit(layout), -len(layout)))


def _files_of_subfolders(folder: Path) -> list[Path]:
    subfolders = [each for each in sorted(folder.glob("[!.]*")) if each.is_dir()]
    labelled = [each for each in subfolders if list_files(each, LABEL_SUFFIXES)]
    return [path for each in labelled for path in files_by_stem(each, LABEL_SUFFIXES).values()]


def _grouped(pairs: Iterable[tuple[str, Path]]) -> Layout:
    layout = defaultdict(list)
    for name, path in pairs:
        layout[name].append(path)
    return dict(layout)
