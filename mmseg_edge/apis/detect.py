"""From image files to pictures of their edges."""

import errno
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from ..drawing.rendering import Rendering
from ..io import IMAGE_SUFFIXES, write_edge_map
from ..io.edge_maps import read_source_mark
from ..io.photos import list_photos, read_photo
from ..io.source_marks import is_mark_of, source_mark
from ..io.writing import in_the_way
from ..prediction import Prediction, Predictor
from ..prediction.network import Photo
from ..prediction.predictor import photo_workers
from ..threads import in_threads

_CANNOT_WRITE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES, errno.ENOTDIR)


class Job(NamedTuple):
    """An image and its output.

    Attributes:
        overwrites: Whether the output may replace another image's result.
        steps_aside: Whether it has a longer name, as such a result has the usual one.
    """

    image: Path
    output: Path
    overwrites: bool
    steps_aside: bool


def plan_jobs(inputs: Sequence[Path], folder: Path, overwrite: bool = False) -> list[Job]:
    """Give each image its own output. With `overwrite`, that may be any earlier result."""
    if not folder.is_dir() and (folder.exists() or folder.suffix.lower() in IMAGE_SUFFIXES):
        raise ValueError(f"--out names a folder, not a file such as {folder}")
    found = (each for path in inputs for each in _images(path, folder))
    images = {each.parent.resolve() / each.name: each for each in found}.values()
    # Some file systems ignore letter case.
    stems = Counter(each.stem.casefold() for each in images)
    originals = {each.resolve() for each in images}
    jobs: dict[str, Job] = {}
    for image in images:
        job = _job(image, folder, stems[image.stem.casefold()] > 1, overwrite)
        if (other := jobs.setdefault(job.output.name.casefold(), job).image) != image:
            raise ValueError(
                f"{other} and {image} would share {job.output}; give each its own --out"
            )
        if job.output.resolve() in originals:
            raise ValueError(
                f"{job.output} is an input, and would be overwritten; choose another --out"
            )
    if not jobs:
        raise ValueError(f"{folder} holds only earlier results, and no images to work on")
    return list(jobs.values())


def _images(path: Path, out: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    holds_results = path.resolve() == out.resolve()
    return [each for each in list_photos(path) if not (holds_results and read_source_mark(each))]


def _job(image: Path, folder: Path, shares_stem: bool, overwrite: bool) -> Job:
    """STEM.png, or else NAME.png, or else that with the start of the image's hash."""
    for tries, name in enumerate([image.stem, image.name][shares_stem:]):
        mark = read_source_mark(output := folder / f"{name}.png")
        if overwrite or not (mark and image.is_file()) or is_mark_of(mark, image):
            return Job(image, output, overwrite, tries > 0)
    return Job(image, folder / f"{image.name}.{source_mark(image)[:12]}.png", overwrite, True)


def detect_files(
    open_predictor: Callable[[], Predictor], jobs: Sequence[Job], rendering: Rendering
) -> Iterator[str | None]:
    """Write each output, and give for each why it failed, or None. The images overlap in threads.

    A folder that takes no more files, as on a full disk, ends it with an error.
    """
    refused: deque[str] = deque()

    def read(job: Job) -> tuple[Photo, tuple[Job, Photo, str]] | None:
        try:
            photo = read_photo(job.image)
            return photo, (job, photo, source_mark(job.image))
        except (OSError, ValueError) as error:
            refused.append(str(error))
            return None

    def fits(item: tuple[Photo, tuple[Job, Photo, str]]) -> bool:
        photo, (job, *_) = item
        try:
            predictor.sizing.plan(photo.shape[:2], predictor.network.traits)
        except ValueError as error:
            refused.append(f"{job.image}: {error}")
            return False
        return True

    def write(prediction: Prediction, source: tuple[Job, Photo, str]) -> str | None:
        job, photo, mark = source
        try:
            edge_map = prediction.soft() if rendering.kind == "soft" else prediction.thin()
            picture = rendering.draw(photo, edge_map, prediction.threshold)
            # Only now, as another command may be writing to the same folder.
            if replaces := job.output.exists():
                _check_replaceable(job, mark)
            is_thin = rendering.kind in ("thin", "binary")
            write_edge_map(job.output, picture, is_thin, mark, is_new=not replaces)
        except (OSError, ValueError) as error:
            if getattr(error, "errno", None) in _CANNOT_WRITE:
                raise
            return f"{job.image}: {error}"
        return None

    photos = filter(None, in_threads(read, jobs, photo_workers(), waiting=0))
    with ThreadPoolExecutor(1) as while_the_model_opens:
        first = while_the_model_opens.submit(list, islice(photos, 1))
        predictor = open_predictor()
    for outcome in predictor.stream(filter(fits, chain(first.result(), photos)), write):
        yield outcome
        while refused:
            yield refused.popleft()
    yield from refused


def _check_replaceable(job: Job, mark: str) -> None:
    earlier = read_source_mark(job.output)
    # Comparing with the `mark` in hand saves hashing the image again.
    if not (earlier and (job.overwrites or earlier == mark or is_mark_of(earlier, job.image))):
        raise in_the_way(job.output, "result of this image")
