"""Which input of `detect` goes to which output, and what that may replace."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..io import IMAGE_SUFFIXES
from ..io.files import list_files
from ..io.photos import list_photos
from ..io.seals import is_changed
from ..io.source_marks import is_mark_of, read_source_mark, source_mark
from ..io.suffixes import VIDEO_SUFFIXES
from ..io.video_writing import WRITTEN_VIDEO_SUFFIXES
from ..io.videos import is_video
from ..io.writing import in_the_way

_FILE_SUFFIXES = {*IMAGE_SUFFIXES, *VIDEO_SUFFIXES, ".gif", ".mat", ".svg"}
# We cannot write these, but whoever names one does not mean a folder.
_FILE_SUFFIXES |= {".ai", ".dxf", ".eps", ".gcode", ".hpgl", ".npy", ".pdf"}


class Job(NamedTuple):
    """An image or a video, and its output.

    Attributes:
        frame_suffix: That of each frame's file, if the output is a folder of those.
        overwrites: Whether the output may replace another source's result.
        steps_aside: Whether it has a longer name, as such a result has the usual one.
    """

    source: Path
    output: Path
    is_video: bool
    frame_suffix: str
    overwrites: bool
    steps_aside: bool = False

    def check_output(self, mark: str) -> bool:
        """Refuse to replace what this job may not. Give whether there is anything to replace."""
        if not self.output.exists():
            return False
        if not (earlier := read_source_mark(self.output)):
            what = "folder of nothing but frames" if self.output.is_dir() else "result"
            raise in_the_way(self.output, what)
        if not self.overwrites and (objection := self._objection(earlier, mark)):
            raise FileExistsError(
                f"{self.output} {objection}; write elsewhere, or replace it with --overwrite"
            )
        return True

    def _objection(self, earlier: str, mark: str) -> str | None:
        # Comparing with the `mark` in hand saves hashing the source again.
        if not (earlier == mark or is_mark_of(earlier, self.source)):
            return "is the result of another input"
        if self.output.is_dir() and not any(self.output.glob(f"*{self.frame_suffix}")):
            return "holds frames of another kind"
        return "has been edited since it was written" if is_changed(self.output) else None


@dataclass(frozen=True)
class Outputs:
    """Where results go.

    Attributes:
        path: A folder, or the file for the only input.
        suffix: That of an image's result.
        as_frames: Whether a video's result is a folder of such files.
        overwrite: Whether any earlier result may be replaced.
    """

    path: Path
    suffix: str = ".png"
    as_frames: bool = False
    overwrite: bool = False


def named_suffix(out: Path) -> str:
    """The lower-case suffix if `out` names a file, and otherwise nothing."""
    return out.suffix.lower() if out.suffix.lower() in _FILE_SUFFIXES and not out.is_dir() else ""


def plan_jobs(
    inputs: Sequence[Path], outputs: Outputs, folders_are_videos: bool = False
) -> list[Job]:
    """Give each image or video its own output."""
    folder, named = outputs.path, named_suffix(outputs.path)
    if folder.exists() and not (named or folder.is_dir()):
        raise ValueError(f"--out names a folder or a result, not a file such as {folder}")
    is_whole = folders_are_videos or named in WRITTEN_VIDEO_SUFFIXES
    found = (each for path in inputs for each in _sources(path, folder, is_whole))
    sources = list({each.parent.resolve() / each.name: each for each in found}.values())
    if not sources:
        raise ValueError(f"{folder} holds only earlier results, and no images to work on")
    if named and sources[1:]:
        raise ValueError(
            f"{folder} is one file, but there are {len(sources)} inputs; "
            + ("give the frames' folder as the input" if is_whole else "make --out a folder")
        )
    # Some file systems ignore letter case.
    stems = Counter(each.stem.casefold() for each in sources)
    originals = {each.resolve() for each in sources}
    jobs: dict[str, Job] = {}
    for source in sources:
        shares_stem = stems[source.stem.casefold()] > 1
        job = _named_job(source, outputs) if named else _job(source, outputs, shares_stem)
        if (other := jobs.setdefault(job.output.name.casefold(), job).source) != source:
            raise ValueError(
                f"{other} and {source} would share {job.output}; give each its own --out"
            )
        if job.output.resolve() in originals:
            raise ValueError(
                f"{job.output} is an input, and would be overwritten; choose another --out"
            )
    return list(jobs.values())


def passed_over(inputs: Sequence[Path]) -> list[Path]:
    """The videos in folders, which stand only for their images."""
    folders = (each for each in inputs if each.is_dir())
    found = (each for folder in folders for each in list_files(folder, VIDEO_SUFFIXES))
    return [each for each in found if each not in inputs and not read_source_mark(each)]


def _sources(path: Path, out: Path, is_whole: bool) -> list[Path]:
    if not path.is_dir():
        return [path]
    if is_whole:
        # "." and ".." say nothing of what to call the result.
        return [path.resolve() if path.name in ("", "..") else path]
    holds_results = path.resolve() == out.resolve()
    return [each for each in list_photos(path) if not (holds_results and read_source_mark(each))]


def _named_job(source: Path, outputs: Outputs) -> Job:
    job = Job(source, outputs.path, is_video(source), "", outputs.overwrite)
    if job.is_video and outputs.as_frames:
        raise ValueError(f"{outputs.path} must be a folder, to take a file for each frame")
    fitting = WRITTEN_VIDEO_SUFFIXES if job.is_video else (outputs.suffix,)
    if source.exists() and named_suffix(outputs.path) not in fitting:
        raise ValueError(
            f"this result of {source} needs a folder or a {' or '.join(fitting)} file, "
            f"not {outputs.path}"
        )
    return job


def _job(source: Path, outputs: Outputs, shares_stem: bool) -> Job:
    """Named by the source's stem, or else its name, or else that and the start of its hash."""
    moves, overwrite = is_video(source), outputs.overwrite
    suffix = outputs.suffix if not moves else "" if outputs.as_frames else ".mp4"
    frame_suffix = "" if suffix else outputs.suffix
    names = [source.name] if shares_stem or source.is_dir() else [source.stem, source.name]
    for tries, name in enumerate(names):
        mark = read_source_mark(output := outputs.path / f"{name}{suffix}")
        if overwrite or not (mark and source.exists()) or is_mark_of(mark, source):
            return Job(source, output, moves, frame_suffix, overwrite, tries > 0)
    output = outputs.path / f"{source.name}.{source_mark(source)[:12]}{suffix}"
    return Job(source, output, moves, frame_suffix, overwrite, True)
