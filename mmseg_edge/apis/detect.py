"""From image files to pictures of their edges."""

import errno
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..io import IMAGE_SUFFIXES, write_edge_map
from ..io.edge_maps import read_source_marks, source_marks
from ..io.photos import list_photos, read_photo
from .inferencer import EdgeInferencer
from .rendering import Rendering

_CANNOT_WRITE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES, errno.ENOTDIR)


def plan_outputs(inputs: Sequence[Path], folder: Path) -> dict[Path, Path]:
    """Each image's own output: STEM.png, or NAME.png where that is another image's."""
    if not folder.is_dir() and (folder.exists() or folder.suffix.lower() in IMAGE_SUFFIXES):
        raise ValueError(f"--out names a folder, not a file such as {folder}")
    found = (each for path in inputs for each in _images(path, folder))
    images = {each.parent.resolve() / each.name: each for each in found}.values()
    # Some file systems ignore letter case.
    stems = Counter(each.stem.casefold() for each in images)
    outputs: dict[Path, Path] = {}
    taken: dict[str, Path] = {}
    for image in images:
        output = folder / f"{image.stem}.png"
        is_anothers = read_source_marks(output) and not _is_result_of(output, image)
        if stems[image.stem.casefold()] > 1 or is_anothers:
            output = folder / f"{image.name}.png"
        if (other := taken.setdefault(output.name.casefold(), image)) != image:
            raise ValueError(f"{other} and {image} would share {output}; give each its own --out")
        outputs[image] = output
    if not outputs:
        raise ValueError(f"{folder} holds only earlier results, and no images to work on")
    originals = {each.resolve() for each in images}
    for output in outputs.values():
        if output.resolve() in originals:
            raise ValueError(
                f"{output} is an input, and would be overwritten; choose another --out"
            )
    return outputs


def detect_files(
    inferencer: EdgeInferencer, outputs: dict[Path, Path], rendering: Rendering
) -> Iterator[str | None]:
    """Write each output, and give for each in turn why it failed, or None.

    A folder that takes no more files, as on a full disk, ends it with an error.
    """
    for image, output in outputs.items():
        try:
            if output.exists() and not _is_result_of(output, image):
                raise ValueError(f"{image}: {output} is in the way, and is not its earlier result")
            photo = read_photo(image)
            edge_map = inferencer(photo, soft=rendering.kind == "soft")
            picture = rendering.draw(photo, edge_map, inferencer.threshold)
            write_edge_map(output, picture, rendering.kind in ("thin", "binary"), image)
        except (OSError, ValueError) as error:
            if getattr(error, "errno", None) in _CANNOT_WRITE:
                raise
            yield str(error)
        else:
            yield None


def _images(path: Path, out: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    holds_results = path.resolve() == out.resolve()
    return [each for each in list_photos(path) if not (holds_results and read_source_marks(each))]


def _is_result_of(output: Path, image: Path) -> bool:
    return image.is_file() and not read_source_marks(output).isdisjoint(source_marks(image))
