"""From a video to a video, or to frames, of its edges. Only a few frames are held at a time."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import partial
from typing import Any

from ..io import decoding
from ..io.seals import seal_video
from ..io.source_marks import source_mark, source_note
from ..io.video_writing import write_video
from ..io.videos import Frame, read_video
from ..io.writing import written_whole
from ..prediction import Prediction, Predictor
from ..prediction.network import Photo
from ..prediction.predictor import photo_workers
from ..prediction.steadying import Steadier
from ..threads import in_threads
from .jobs import Job
from .rendering import Rendering


def detect_video(predictor: Predictor, job: Job, rendering: Rendering, fps: float | None) -> None:
    """Write the job's output whole, or not at all. `fps` is the rate of a folder of frames."""
    from tqdm import tqdm

    with decoding():
        mark = source_mark(job.source)
    job.check_output(mark)
    with read_video(job.source, fps) as video, written_whole(job.output) as unfinished:
        read = tqdm(video.frames, job.source.name, video.length, False, unit="frame", disable=None)
        with read:
            if job.frame_suffix:
                files = _finished(predictor, iter(read), partial(rendering.file, mark=mark))
                unfinished.mkdir()
                with closing(files):
                    for number, (contents, _) in enumerate(files, 1):
                        (unfinished / f"{number:06}{rendering.suffix}").write_bytes(contents)
            else:
                with closing(_finished(predictor, iter(read), rendering.picture)) as pictures:
                    frames = (frame._replace(picture=picture) for picture, frame in pictures)
                    result = video._replace(frames=frames)
                    write_video(unfinished, suffix := job.output.suffix.lower(), result)
                seal_video(unfinished, suffix, source_note(mark))
        # Again, as another command may have written there meanwhile.
        job.check_output(mark)


def _finished(
    predictor: Predictor, frames: Iterator[Frame], finish: Callable[[Prediction, Photo], Any]
) -> Generator[tuple[Any, Frame], None, None]:
    """`finish` of each frame's steadied prediction. Only steadying must go frame by frame."""

    def calibrated(prediction: Prediction, frame: Frame) -> tuple[Prediction, Frame]:
        prediction.broad()
        return prediction, frame

    steadier = Steadier()
    with closing(predictor.stream(((each.picture, each) for each in frames), calibrated)) as scored:
        steady = ((steadier.steadied(each, frame.picture), frame) for each, frame in scored)
        yield from in_threads(
            lambda each: (finish(each[0], each[1].picture), each[1]), steady, photo_workers(), 0
        )
