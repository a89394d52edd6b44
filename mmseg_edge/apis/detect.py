"""From image files to pictures of their edges."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ..io import IMAGE_SUFFIXES, write_edge_map
from ..io.edge_maps import read_source_marks, source_marks
from ..io.photos import list_photos, read_photo
from .inferencer import EdgeInferencer

_OVERLAY_COLOUR = np.array([0, 255, 0], np.uint8)


@dataclass(frozen=True)
class Rendering:
    """What to save for each image.

    Attributes:
        kind: The "thin" map, the "soft" one, the "binary" edges, or those as an "overlay".
        threshold: For the last two, in place of the model's own.
        dark: Draw dark edges on white.
        bits: 8 or 16.
    """

    kind: Literal["thin", "soft", "binary", "overlay"] = "thin"
    threshold: float | None = None
    dark: bool = False
    bits: int = 8

    def __post_init__(self) -> None:
        if self.threshold is not None and self.kind not in ("binary", "overlay"):
            raise ValueError("--threshold needs --binary or --overlay")
        if self.threshold is not None and not 0 < self.threshold <= 1:
            raise ValueError(f"--threshold must be above 0 and at most 1, not {self.threshold}")
        if self.kind == "overlay" and (self.dark or self.bits != 8):
            raise ValueError("an overlay has the photo's own colours, and so no --dark or --bits")

    def draw(self, photo: NDArray[np.uint8], edge_map: NDArray, threshold: float) -> NDArray:
        if self.kind in ("binary", "overlay"):
            edge_map = edge_map >= (self.threshold or threshold)
        if self.kind == "overlay":
            return np.where(edge_map[..., None], _OVERLAY_COLOUR, photo)
        white = 2**self.bits - 1
        levels = np.rint(edge_map * np.float32(white)).astype(f"uint{self.bits}")
        return white - levels if self.dark else levels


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
    """Write each output, and give for each in turn why it failed, or None."""
    for image, output in outputs.items():
        try:
            if output.exists() and not _is_result_of(output, image):
                raise ValueError(f"{image}: {output} is in the way, and is not its earlier result")
            photo = read_photo(image)
            edge_map = inferencer(photo, soft=rendering.kind == "soft")
            picture = rendering.draw(photo, edge_map, inferencer.threshold)
            write_edge_map(output, picture, rendering.kind in ("thin", "binary"), image)
        except (OSError, ValueError) as error:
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
