"""A detector that is called as those of `controlnet_aux` are."""

from dataclasses import replace
from typing import Any

import numpy as np
from PIL import Image

from ..drawing import draw
from ..io import naming, to_8bit
from ..io.arrays import check_size
from ..io.photos import MAX_PHOTO_PIXELS
from ..networks import open_network
from ..paths import BUNDLED
from ..prediction import Predictor, Sizing
from ..prediction.detail import DEFAULT_DETAIL
from ..prediction.resizing import resize_map
from ..prediction.sizes import Shape
from .inferencer import photo_of
from .rendering import strokes_of

# Diffusion models take sides that are multiples of this.
_SIDE_STEP = 64
# The width of `controlnet_aux`'s scribbles, which ControlNet's scribble models learned from.
_SCRIBBLE_WIDTH = 13


class PillowDetector:
    """Pillow in, Pillow out: white edges on black, in RGB.

    Args:
        model: As for `EdgeInferencer`, and so are `device` and `detail`.

    >>> PillowDetector()(Image.new("RGB", (300, 200)), 128, 256).size
    (384, 256)
    """

    def __init__(
        self, model: Any = BUNDLED, device: Any = None, detail: float = DEFAULT_DETAIL
    ) -> None:
        self._model = model
        self._predictor = Predictor(open_network(model, device), Sizing("full"), detail)

    @classmethod
    def from_pretrained(cls, model: Any = BUNDLED, **settings: Any) -> "PillowDetector":
        return cls(model, **settings)

    def to(self, device: Any) -> "PillowDetector":
        network = open_network(self._model, device)
        self._predictor = replace(self._predictor, network=network)
        return self

    def __call__(
        self,
        input_image: Any,
        detect_resolution: int = 512,
        image_resolution: int = 512,
        safe: bool = False,
        output_type: str = "pil",
        scribble: bool = False,
    ) -> Any:
        """The soft edges of a Pillow image, an array or a file.

        Args:
            input_image: What is transparent becomes white.
            detect_resolution: The shorter side that the network sees.
            image_resolution: That of the result. All sides are rounded to multiples of 64.
            safe: Give only three levels, which hides faint traces of the image.
            output_type: "pil", or "np" for an (H, W, 3) array of 8 bits.
            scribble: Give broad, hard strokes.
        """
        if output_type not in ("pil", "np"):
            raise ValueError(f"output_type is 'pil' or 'np', not {output_type!r}")
        image = Image.fromarray(photo_of(input_image))
        seen = _shape((image.height, image.width), detect_resolution)
        shape = _shape(seen, image_resolution)
        resized = image.resize(seen[::-1], Image.Resampling.LANCZOS)
        (prediction,) = self._predictor.predict([np.asarray(resized)])
        if scribble:
            levels = draw(strokes_of(prediction).resized(shape), _SCRIBBLE_WIDTH)
            levels = (levels > 127) * np.uint8(255)
        else:
            strengths = prediction.broad()
            if safe:
                strengths = np.minimum(np.floor(3 * strengths) / 2, 1)
            levels = to_8bit(resize_map(strengths, shape))
        result = Image.fromarray(levels).convert("RGB")
        return result if output_type == "pil" else np.array(result)


def _shape(shape: Shape, resolution: int) -> Shape:
    if not resolution > _SIDE_STEP / 2:
        raise ValueError(f"a resolution must be above {_SIDE_STEP // 2} pixels, not {resolution}")
    factor = resolution / min(shape)
    height, width = (round(side * factor / _SIDE_STEP) * _SIDE_STEP for side in shape)
    with naming(f"the image at a resolution of {resolution}"):
        check_size(height, width, MAX_PHOTO_PIXELS)
    return height, width
