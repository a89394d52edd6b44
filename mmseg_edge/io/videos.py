"""Videos, animated GIFs and folders of frames, as upright RGB frames with their times."""

import math
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageSequence

from ..extras import import_extra
from .arrays import check_size
from .files import decoding
from .photos import as_photo, list_photos, read_photo
from .suffixes import VIDEO_SUFFIXES

DEFAULT_FPS = 25
MAX_FRAME_PIXELS = 8192 * 8192
# FFmpeg would also take playlists, which name other files and addresses.
_OPTIONS = {"format_whitelist": "mov,matroska,avi", "protocol_whitelist": "none"}
# Browsers show a GIF's frame for this long if it asks for less than the second.
_USUAL_DELAY, LEAST_DELAY = Fraction(1, 10), Fraction(2, 100)
# In seconds, beside one frame: a last packet may not say how long it lasts.
_SLACK = 0.05
# FFmpeg's flag on a sound file's picture.
_COVER_ART = 1 << 10
# In bytes. A longer stretch between two packets, where time jumps too, held frames.
_LONGEST_HEADER = 1024


class Frame(NamedTuple):
    """An (H, W, 3) RGB or (H, W) grey picture. Its `start` and `duration` are in seconds."""

    picture: NDArray[np.uint8]
    start: Fraction
    duration: Fraction


class Video(NamedTuple):
    """Frames of one size, read on demand.

    Attributes:
        length: How many there are, if the file says.
        rate: Their usual number in a second.
        tick: The unit of their times, in seconds.
    """

    frames: Iterable[Frame]
    length: int | None
    rate: Fraction
    tick: Fraction


def is_video(path: Path) -> bool:
    """Whether `read_video` is for this path, and not `read_photo`."""
    if path.suffix.lower() == ".gif":
        with suppress(ValueError), decoding(), Image.open(path, formats=["GIF"]) as image:
            return getattr(image, "is_animated", False)
    return path.suffix.lower() in VIDEO_SUFFIXES or path.is_dir()


@contextmanager
def read_video(path: Path, fps: float | None = None) -> Iterator[Video]:
    """`fps` is for a folder. A damaged file raises an error, at the latest after its last frame."""
    if path.is_dir():
        yield _folder(path, Fraction(fps or DEFAULT_FPS).limit_denominator(1001))
    elif path.suffix.lower() == ".gif":
        with path.open("rb") as file:
            yield _gif(file)
    else:
        av = import_extra("av", "video")
        with path.open("rb") as file:
            with decoding():
                container = av.open(file, container_options=_OPTIONS)
            with container:
                yield _movie(container)


def _folder(folder: Path, rate: Fraction) -> Video:
    def counted(path: Path) -> list[Any]:
        return [int(each) if each.isdecimal() else each for each in re.split(r"(\d+)", path.stem)]

    def frames() -> Iterator[Frame]:
        shape = None
        for number, path in enumerate(paths):
            photo = read_photo(path)
            if photo.shape != (shape := shape or photo.shape):
                raise ValueError(f"{path} differs in size from {paths[0]}, the first frame")
            yield Frame(photo, number / rate, 1 / rate)

    # So that 10 comes after 9.
    paths = sorted(list_photos(folder), key=counted)
    return Video(frames(), len(paths), rate, 1 / rate)


def _gif(file: Any) -> Video:
    def delay(image: Image.Image) -> Fraction:
        seconds = Fraction(round(image.info.get("duration", 0)), 1000)
        return seconds if seconds >= LEAST_DELAY else _USUAL_DELAY

    def frames() -> Iterator[Frame]:
        start = Fraction(0)
        with decoding():
            for each in ImageSequence.Iterator(image):
                check_size(each.height, each.width, MAX_FRAME_PIXELS)
                yield Frame(as_photo(each), start, delay(each))
                start += delay(each)

    with decoding():
        image = Image.open(file, formats=["GIF"])
        return Video(frames(), getattr(image, "n_frames", 1), 1 / delay(image), Fraction(1, 100))


def _movie(container: Any) -> Video:
    stream = container.streams.best("video")
    if not (stream and stream.codec_context) or stream.disposition & _COVER_ART:
        raise ValueError("it holds no video that can be decoded")
    # Scalers leave pixels a hair off square.
    aspect = stream.sample_aspect_ratio or 1
    width = stream.width if abs(aspect - 1) < 0.02 else round(stream.width * aspect)
    check_size(stream.height, max(width, stream.width), MAX_FRAME_PIXELS)
    # Otherwise the decoder would paint over what is damaged.
    stream.codec_context.options = {"err_detect": "explode", "max_pixels": str(MAX_FRAME_PIXELS)}
    rate = Fraction(stream.guessed_rate or stream.average_rate or DEFAULT_FPS)
    tick, size = Fraction(stream.time_base), {"width": width, "height": stream.height}

    def frames() -> Iterator[Frame]:
        first = matrix = None
        start = -1 / rate
        with decoding():
            for frame in _decoded(container, stream, rate):
                # An AVI file has only the order of decoding.
                stamp = frame.dts if container.format.name == "avi" else frame.pts
                if first is None:
                    first, matrix = stamp or 0, frame.side_data.get("DISPLAYMATRIX")
                stated = start + 1 / rate if stamp is None else (stamp - first) * tick
                start = max(stated, start + tick)
                picture = _upright(frame.to_ndarray(format="rgb24", **size), matrix)
                yield Frame(picture, start, frame.duration * tick or 1 / rate)
        if first is None:
            raise ValueError("it holds no frames")

    return Video(frames(), stream.frames or None, rate, tick)


def _decoded(container: Any, stream: Any, rate: Fraction) -> Iterator[Any]:
    """FFmpeg passes over what a file lacks, so the file's own claims are checked."""
    is_indexed = stream.frames and container.format.name.startswith("mov")
    slack, packets, end, position = 1 / rate + _SLACK, 0, 0.0, math.inf
    for packet in container.demux():
        if packet.pts is not None and packet.pos is not None:
            start = float(packet.pts * packet.time_base)
            if not is_indexed and start > end + slack and packet.pos > position + _LONGEST_HEADER:
                raise ValueError(f"it is damaged from {end:.1f} to {start:.1f} s")
            end = max(end, start + float((packet.duration or 0) * packet.time_base))
            position = packet.pos + packet.size
        if packet.stream.index == stream.index:
            packets += packet.size > 0
            for frame in packet.decode():
                if packet.is_corrupt or frame.is_corrupt:
                    raise ValueError(f"it is damaged at {end:.1f} s")
                yield frame
    promised = (container.duration or 0) / 1e6
    if packets < len(stream.index_entries) if is_indexed else end < promised - slack:
        raise ValueError(f"it is cut short or damaged, and ends at {end:.1f} s of {promised:.1f}")


def _upright(picture: NDArray[np.uint8], matrix: Any) -> NDArray[np.uint8]:
    """Turned and mirrored as a player would, by the signs in the file's 3 × 3 display matrix."""
    if matrix is None:
        return picture
    (across, b), (c, down) = np.frombuffer(matrix, np.int32).reshape(3, 3)[:2, :2].tolist()
    if abs(b) > abs(across):
        picture, across, down = picture.swapaxes(0, 1), c, b
    return np.ascontiguousarray(picture[:: -1 if down < 0 else 1, :: -1 if across < 0 else 1])
