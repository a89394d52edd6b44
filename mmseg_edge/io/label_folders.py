"""Finding each image's label files in a folder, by the names of the images."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from .files import check_same_names, files_by_stem, list_files, listed, normalized
from .suffixes import KNOWN_SUFFIXES, LABEL_SUFFIXES

Layout = dict[str, list[Path]]
_NUMBERED = re.compile(r"(.+)[_-][a-zA-Z]*\d+")
# Further annotators are also named as a file manager names copies: "a 2", "a (2)", "a copy".
_SEPARATOR = re.compile(r"[_.\- (]")


def pair_with_labels(
    folder: Path, suffixes: Collection[str], label_folder: Path, only: Collection[str] | None = None
) -> list[tuple[Path, list[Path]]]:
    """Pair each file of `folder` with its label files. None may be left over on either side.

    Those are NAME.ext, NAME_1.ext and so on, NAME/ANNOTATOR.ext or ANNOTATOR/NAME.ext. With
    `only`, just the images of those names count, and all of them must be there.
    """
    files = files_by_stem(folder, suffixes)
    whole_layout = layout = _best_layout(label_folder, files.keys())
    if only is not None:
        only = list(map(normalized, only))
        if missing := [name for name in only if name not in files]:
            raise ValueError(f"{folder} has no file for these listed images:{listed(missing)}")
        files = {name: files[name] for name in sorted(only)}
        layout = {name: layout[name] for name in files if name in layout}
    if unread := _unread_annotators(label_folder, whole_layout, files, folder):
        raise ValueError(
            "these files are named like labels, but would not be read. Keep all annotators in one "
            f"layout, as {' or '.join(LABEL_SUFFIXES)}, and move other files out:{listed(unread)}"
        )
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


def _unread_annotators(
    label_folder: Path, layout: Layout, images: Mapping[str, Path], image_folder: Path
) -> list[Path]:
    """The files that the layout leaves out, though their names or folders are those of images."""

    def belongs_to_an_image(path: Path) -> bool:
        stem, folders = normalized(path.stem), path.relative_to(label_folder).parts[:-1]
        if not folders and (stem in layout or stem in images):
            # The photo itself, beside its labels.
            return False
        if stem in layout and stem not in images:
            return False
        starts = (stem[: each.start()] for each in _SEPARATOR.finditer(stem))
        return any(name in images for name in (stem, *starts, *map(normalized, folders)))

    read = {path for paths in layout.values() for path in paths}
    folders = [each for each in _subfolders(label_folder) if not each.samefile(image_folder)]
    folders += [inner for each in folders for inner in _subfolders(each)]
    files = (path for each in (label_folder, *folders) for path in list_files(each, KNOWN_SUFFIXES))
    return [path for path in files if path not in read and belongs_to_an_image(path)]


def _subfolders(folder: Path) -> list[Path]:
    return [each for each in sorted(folder.glob("[!.]*")) if each.is_dir()]


def _files_of_subfolders(folder: Path) -> list[Path]:
    labelled = [each for each in _subfolders(folder) if list_files(each, LABEL_SUFFIXES)]
    return [path for each in labelled for path in files_by_stem(each, LABEL_SUFFIXES).values()]


def _grouped(pairs: Iterable[tuple[str, Path]]) -> Layout:
    layout = defaultdict(list)
    for name, path in pairs:
        layout[normalized(name)].append(path)
    return dict(layout)
