"""From image and video files to pictures of their edges."""

import errno
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice

from ..io.photos import read_photo
from ..io.source_marks import source_mark
from ..io.writing import write_whole
from ..prediction import Prediction, Predictor
from ..prediction.network import Photo
from ..prediction.predictor import photo_workers
from ..threads import in_threads
from .jobs import Job
from .rendering import Rendering
from .video import detect_video

_CANNOT_WRITE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES, errno.ENOTDIR)


def detect_files(
    open_predictor: Callable[[], Predictor],
    jobs: Sequence[Job],
    rendering: Rendering,
    fps: float | None = None,
) -> Iterator[str | None]:
    """Write each output, and give for each why it failed, or None. The images overlap in threads.

    A folder that takes no more files, as on a full disk, ends it with an error.
    """
    refused: deque[str] = deque()

    def read(job: Job) -> tuple[Photo, tuple[Job, Photo, str]] | None:
        try:
            photo = read_photo(job.source)
            return photo, (job, photo, source_mark(job.source))
        except (OSError, ValueError) as error:
            refused.append(str(error))
            return None

    def fits(item: tuple[Photo, tuple[Job, Photo, str]]) -> bool:
        photo, (job, *_) = item
        try:
            predictor.sizing.plan(photo.shape[:2], predictor.network.traits)
        except ValueError as error:
            refused.append(f"{job.source}: {error}")
            return False
        return True

    def write(prediction: Prediction, source: tuple[Job, Photo, str]) -> str | None:
        job, photo, mark = source
        try:
            contents = rendering.file(prediction, photo, mark)
            # Only now, as another command may be writing to the same folder.
            write_whole(job.output, contents, is_new=not job.check_output(mark))
        except (OSError, ValueError) as error:
            return _failure(job, error)
        return None

    images = [job for job in jobs if not job.is_video]
    photos = filter(None, in_threads(read, images, photo_workers(), waiting=0))
    with ThreadPoolExecutor(1) as while_the_model_opens:
        first = while_the_model_opens.submit(list, islice(photos, 1))
        predictor = open_predictor()
    for outcome in predictor.stream(filter(fits, chain(first.result(), photos)), write):
        yield outcome
        while refused:
            yield refused.popleft()
    yield from refused

    for job in (job for job in jobs if job.is_video):
        try:
            detect_video(predictor, job, rendering, fps)
            yield None
        except (ImportError, OSError, ValueError) as error:
            yield _failure(job, error)


def _failure(job: Job, error: Exception) -> str:
    if getattr(error, "errno", None) in _CANNOT_WRITE:
        raise error
    return f"{job.source}: {error}"
