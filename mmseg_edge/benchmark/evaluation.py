"""Scoring a whole dataset, from arrays or from folders."""

import os
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import fields
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike
from tqdm import tqdm

from ..io import (
    Encoding,
    Look,
    MapFolder,
    ThinMap,
    as_annotations,
    check_looks,
    check_sizes_agree,
    naming,
)
from ..io.map_folders import LabelledMap
from ..threads import in_threads
from .counts import check_matchable
from .label_widths import as_lines
from .protocol import Protocol
from .records import Record, measure
from .results import Result, pool

_NYUD_NAME, _NYUD_SHAPE = re.compile(r"img_[56]\d{3}"), (425, 560)


def evaluate(
    maps: Iterable[ArrayLike],
    annotations: Iterable[Iterable[ArrayLike]],
    *,
    workers: int | None = None,
    **settings: Any,
) -> Result:
    """Score edge maps as the BSDS boundary benchmark does.

    Args:
        maps: An (H, W) array or tensor for each image: floats in [0, 1], or 8- or 16-bit integers.
        annotations: For each image, a list of binary (H, W) maps, one for each annotator.
        workers: How many threads to use; one for each core by default.
        **settings: A `protocol`'s name, and the fields of `Protocol` and of `Encoding`, such as
            `nms=False` for maps that are thin already. Those of `EdgeInferencer` say so themselves.

    >>> import numpy as np
    >>> line = np.zeros((200, 200))
    >>> line[100] = 1
    >>> evaluate([np.roll(line, 2, axis=0)], [[line]], nms=False).ods
    1.0
    """
    if isinstance(maps, str | Path | Mapping) or getattr(maps, "ndim", None) == 2:
        raise ValueError("evaluate takes a list of maps; for folders, use evaluate_folders")
    protocol, encoding = split_settings(settings)

    def score(item: tuple[int, tuple[Any, Any]]) -> tuple[Record, Look]:
        index, (values, annotators) = item
        if values is None or annotators is None:
            raise ValueError(f"maps and annotations differ in number: one ends after {index}")
        with naming(f"image {index}"):
            edge_map, look = encoding.edge_map(values)
            labels = encoding.annotations(as_annotations(annotators))
            check_sizes_agree("map", edge_map.shape, labels)
            encoding.check_polarity(edge_map, labels)
            labels = as_lines(labels, encoding.thick_labels)
            own = protocol.for_map(isinstance(values, ThinMap))
            return measure(str(index), edge_map, labels, own), look

    scored = list(in_threads(score, enumerate(zip_longest(maps, annotations)), workers))
    check_looks({f"image {record.name}": look for record, look in scored})
    _check_all_thin_or_none({f"image {each.name}": not each.suppressed for each, _ in scored})
    return pool([record for record, _ in scored], protocol)


def evaluate_folders(
    maps: str | Path,
    annotations: str | Path,
    *,
    only: Collection[str] | None = None,
    workers: int | None = None,
    **settings: Any,
) -> Result:
    """`evaluate` for a folder of maps and one of labels. Every file is checked first.

    With `only`, just the images of those names are scored. NYUD's labels bring its protocol.
    """
    _, encoding = split_settings(settings)
    folder = MapFolder(maps, annotations, encoding, only)
    protocol, _ = split_settings({"protocol": _usual_protocol(folder, annotations), **settings})
    progress = partial(tqdm, total=len(folder.files), unit="image", disable=None, leave=False)

    def read(name: str) -> LabelledMap:
        image = folder.read(name)
        lines = as_lines(image.annotations, encoding.thick_labels, folder.files[name][1])
        return image._replace(annotations=lines)

    def check(name: str) -> tuple[Look, bool]:
        image = read(name)
        with naming(folder.files[name][0]):
            check_matchable(image.edge_map, image.annotations, protocol.for_map(image.is_thin))
        return image.look, image.is_thin

    checked = progress(in_threads(check, folder.files, workers), "Checking")
    looks, are_thin = zip(*checked, strict=True)
    with naming(maps):
        check_looks(dict(zip((path.name for path, _ in folder.files.values()), looks, strict=True)))
    if protocol.nms:
        paths = (path for path, _ in folder.files.values())
        _check_all_thin_or_none(dict(zip(paths, are_thin, strict=True)))
    protocol = protocol.for_map(all(are_thin))

    def score(name: str) -> Record:
        image = read(name)
        with naming(folder.files[name][0]):
            return measure(name, image.edge_map, image.annotations, protocol)

    return pool(list(progress(in_threads(score, folder.files, workers), "Scoring")), protocol)


def _check_all_thin_or_none(are_thin: Mapping[Any, bool]) -> None:
    unmarked = [name for name, is_thin in are_thin.items() if not is_thin]
    if 0 < len(unmarked) < len(are_thin):
        raise ValueError(
            f"{unmarked[0]} is not marked as thin, but {len(are_thin) - len(unmarked)} maps beside "
            "it are; if all are thin, say so with --no-nms (nms=False in Python)"
        )


def _usual_protocol(folder: MapFolder, labels: str | Path) -> str:
    """NYUD is known by its images' names and size or, by whichever path, as a prepared dataset."""
    paths = Path(os.path.abspath(labels)), Path(labels).resolve()
    if any(path.parts[-3:-1] == ("nyud", "groundTruth") for path in paths):
        return "nyud"
    if not all(map(_NYUD_NAME.fullmatch, folder.files)):
        return "bsds"
    # Behind a link, the prepared folder may have any name.
    if (paths[1].parent / "trainval").is_dir():
        return "nyud"
    first = folder.read(next(iter(folder.files)))
    return "nyud" if first.edge_map.shape == _NYUD_SHAPE else "bsds"


def split_settings(settings: dict[str, Any]) -> tuple[Protocol, Encoding]:
    """Sort the keyword arguments of `evaluate` by what they describe."""
    rest = dict(settings)
    encoding = {each.name: rest.pop(each.name, None) for each in fields(Encoding)}
    return Protocol.named(**rest), Encoding(**encoding)
