"""From images to edge maps.

Shapes: B images, each H rows by W columns.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..io.photos import as_photo, list_photos, read_photo
from ..networks import open_network
from ..paths import BUNDLED
from ..prediction import Prediction, Predictor, Size, Sizing
from ..prediction.detail import DEFAULT_DETAIL
from ..prediction.network import Photo
from ..prediction.predictor import photo_workers
from ..threads import in_threads
from .rendering import regions_of, strokes_of


class EdgeInferencer:
    """Detect edges with the bundled model, or any other of ours.

    Args:
        model: "bundled" or an exported .onnx file. With the `train` extra also "large", a
            .safetensors file, a checkpoint, or a built `EdgeDetector`, which is copied.
        device: Where to run; on a GPU by default, if there is one.
        scales: Average the maps of the image enlarged by these factors, on top of the model's own.
        size: The longer side that the network sees, "full", or "auto" to shrink an image that is
            larger than those the model learned from. With `scales`, the default is "full".
        config: A config to build the model from, for parts of your own. It is run as Python.
        detail: From 0, the main outlines, to 1, every clear edge.

    >>> image = np.zeros((100, 150, 3), np.uint8)
    >>> image[:, 75:] = 200
    >>> inferencer = EdgeInferencer()
    >>> edges = inferencer(image) >= inferencer.threshold
    >>> edges.shape, bool(edges[50, 73:77].any()), bool(edges[:, :70].any())
    ((100, 150), True, False)
    """

    def __init__(
        self,
        model: Any = BUNDLED,
        device: Any = None,
        scales: float | Sequence[float] | None = None,
        size: Size | None = None,
        config: str | Path | None = None,
        detail: float = DEFAULT_DETAIL,
    ) -> None:
        self.sizing = Sizing(size, None if scales is None else np.ravel(scales).tolist())
        self.network = open_network(model, device, config)
        self.detail = detail
        self.network.traits.check_detail(detail)

    @property
    def threshold(self) -> float:
        """The strength from which a pixel of the thin map is an edge, as fitted in training."""
        return self.threshold_at(self.detail)

    def threshold_at(self, detail: float) -> float:
        """The threshold at another detail than the inferencer's own."""
        return self.network.traits.threshold_at(detail)

    def __call__(
        self, images: Any, soft: bool = False, size: Size | None = None, detail: float | None = None
    ) -> Any:
        """Each image's (H, W) float32 strengths in [0, 1]: thin, or with `soft` before suppression.

        Args:
            images: A path, a Pillow image, or an RGB, RGBA or grey array. A list of those gives a
                list, a (B, H, W, C) array a (B, H, W) one, and a folder a dict by file name.
            soft: Skip non-maximum suppression.
            size: In place of the inferencer's own.
            detail: Likewise.
        """
        return self._each(
            images, Prediction.soft if soft else Prediction.thin, size, detail, np.stack
        )

    def strokes(
        self,
        images: Any,
        threshold: float | None = None,
        size: Size | None = None,
        detail: float | None = None,
    ) -> Any:
        """Each image's `Strokes`, at the model's threshold unless another is given."""
        return self._each(images, partial(strokes_of, threshold=threshold), size, detail)

    def regions(self, images: Any, size: Size | None = None, detail: float | None = None) -> Any:
        """Each image's `Regions`: a hierarchy to `cut`."""
        return self._each(images, regions_of, size, detail)

    def _each(
        self,
        images: Any,
        finish: Callable[[Prediction], Any],
        size: Size | None,
        detail: float | None,
        as_batch: Callable[[list], Any] = list,
    ) -> Any:
        sizing = self.sizing if size is None else Sizing(size, self.sizing.scales)
        predictor = Predictor(self.network, sizing, self.detail if detail is None else detail)

        def maps(images: Iterable[Any]) -> list:
            photos = in_threads(lambda each: (photo_of(each), None), images, photo_workers(), 0)
            return list(predictor.stream(photos, lambda prediction, _: finish(prediction)))

        if _is_path(images) and (folder := Path(images).expanduser()).is_dir():
            paths = list_photos(folder)
            return dict(zip((path.name for path in paths), maps(paths), strict=True))
        if getattr(images, "ndim", None) == 4:
            return as_batch(maps(images))
        if not isinstance(images, list | tuple | Iterator):
            return finish(predictor.predict([photo_of(images)])[0])
        if isinstance(images, Iterator):
            # It may hand out one buffer again and again, so no thread may read that later.
            images = (each if _is_path(each) else photo_of(each).copy() for each in images)
        return maps(images)


def _is_path(image: Any) -> bool:
    return isinstance(image, str | os.PathLike)


def photo_of(image: Any) -> Photo:
    """From a path, a Pillow image, an array or a tensor."""
    if getattr(image, "requires_grad", False):
        raise ValueError(
            "this tensor requires a gradient, which a NumPy map cannot pass on; use EdgeModule, or "
            "give the tensor's .detach()"
        )
    return read_photo(Path(image).expanduser()) if _is_path(image) else as_photo(image)
