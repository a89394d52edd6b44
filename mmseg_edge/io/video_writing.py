"""Encoding frames, each at its own time."""

from itertools import chain
from pathlib import Path
from typing import Any

from ..extras import import_extra
from .videos import LEAST_DELAY, Frame, Video

# Lines a pixel wide need a finer quality than photos do.
_H264 = "libx264", {"crf": "16", "preset": "superfast"}
_VP9 = "libvpx-vp9", {"crf": "20", "b": "0", "deadline": "realtime", "cpu-used": "8"}
_FORMATS = {
    ".mp4": ("mp4", *_H264),
    ".mov": ("mov", *_H264),
    ".webm": ("webm", *_VP9),
    ".gif": ("gif", "gif", {}),
}
WRITTEN_VIDEO_SUFFIXES = tuple(_FORMATS)
# FFmpeg's numbers for BT.601's colours, and for the range of levels that players expect.
_BT601, _LIMITED = 5, 1


def write_video(path: Path, suffix: str, video: Video) -> None:
    """Write the format of a `suffix`, whatever the path's own."""
    av, frames = import_extra("av", "video"), iter(video.frames)
    name, codec, options = _FORMATS[suffix]
    if codec == "gif" and video.rate > 1 / LEAST_DELAY:
        raise ValueError(
            f"a GIF plays at most {1 / LEAST_DELAY} frames a second, not {float(video.rate):.0f}; "
            "write an .mp4 or .webm file"
        )
    first = next(frames)
    height, width = first.picture.shape[:2]
    durations: dict[int, int] = {}

    def mux(frame: Any) -> None:
        for packet in stream.encode(frame):
            # Encoders drop these, and without it the last frame would be cut off.
            packet.duration = durations.pop(packet.pts, 0)
            container.mux(packet)

    try:
        with av.open(f"file:{path}", "w", name) as container:
            stream = container.add_stream(codec, video.rate, options)
            stream.width, stream.height = width, height
            stream.pix_fmt = _pixel_format(codec, first)
            stream.time_base = stream.codec_context.time_base = video.tick
            stream.codec_context.colorspace, stream.codec_context.color_range = _BT601, _LIMITED
            for picture, start, duration in chain([first], frames):
                layout = "gray" if picture.ndim == 2 else "rgb24"
                frame = av.VideoFrame.from_ndarray(picture, layout).reformat(
                    format=stream.pix_fmt,
                    dst_colorspace=_BT601,
                    dst_color_range=None if codec == "gif" else _LIMITED,
                )
                frame.pts, frame.time_base = round(start / video.tick), video.tick
                durations[frame.pts] = round(duration / video.tick)
                mux(frame)
            mux(None)
    except av.FFmpegError as error:
        if isinstance(error, OSError):
            raise
        raise ValueError(f"{codec} cannot encode {width} × {height} ({error.strerror})") from error


def _pixel_format(codec: str, frame: Frame) -> str:
    if codec == "gif":
        return "gray" if frame.picture.ndim == 2 else "rgb8"
    is_odd = any(side % 2 for side in frame.picture.shape[:2])
    # In the format that every player knows, H.264 needs even sides.
    return "yuv444p" if is_odd and codec == "libx264" else "yuv420p"
