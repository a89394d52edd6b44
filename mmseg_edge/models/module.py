"""A model as a plain PyTorch layer, for losses and differentiable pipelines.

Shapes: B images, each H rows by W columns.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate

from ..paths import BUNDLED, is_onnx_file
from ..prediction.detail import DEFAULT_DETAIL, blend
from ..prediction.sizes import scaled
from .finishing import finish, suppressed
from .loading import torch_network

# A generator's images overshoot a little. Beyond this they run from -1 to 1, or up to 255.
_DARKEST, _BRIGHTEST = -0.5, 16


class EdgeModule(nn.Module):
    """(B, 3, H, W) RGB images in [0, 1] give (B, 1, H, W) edge strengths, with gradients.

    It starts on the CPU, its weights are frozen, and it stays in evaluation mode.

    Args:
        model: As for `EdgeInferencer`, but no .onnx file.
        detail: From 0, the main outlines, to 1, every clear edge.
        thin: Give the thin map, whose gradient reaches only its lines, in place of the soft one.
        config: A config to build the model from, for parts of your own. It is run as Python.
    """

    def __init__(
        self,
        model: Any = BUNDLED,
        detail: float = DEFAULT_DETAIL,
        thin: bool = False,
        config: str | Path | None = None,
    ) -> None:
        super().__init__()
        if is_onnx_file(model):
            raise ValueError("an .onnx file has no gradients; give a .safetensors file instead")
        # Building draws random weights, which must not change the caller's random numbers.
        with torch.random.fork_rng([]):
            network = torch_network(model, "cpu", config)
        self.detector, self.traits = network.detector.requires_grad_(False), network.traits
        self.detail, self.thin = detail, thin
        self.traits.check_detail(detail)

    @property
    def threshold(self) -> float:
        """The strength from which a pixel of the thin map is an edge."""
        return self.traits.threshold_at(self.detail)

    def forward(self, images: Tensor) -> Tensor:
        """Grey (B, 1, H, W) images work too. The result has the images' number type."""
        self._check(images)
        if not len(images):
            return images[:, :1]
        if torch._dynamo.is_compiling():
            # PyTorch's compiler fails on the padding if sizes are symbols, so each gets its graph.
            torch._dynamo.mark_static(images)
        # In bfloat16 the map would be off by a tenth.
        with torch.autocast(images.device.type, enabled=False):
            return self._map(images).to(images.dtype)

    def _map(self, images: Tensor) -> Tensor:
        size, traits = images.shape[2:], self.traits
        levels = 255 * images.to(self.detector.calibration.scores.dtype).expand(-1, 3, -1, -1)
        if traits.scale != 1:
            levels = interpolate(levels, scaled(size, traits.scale), mode="bilinear")
        scores = self.detector.score_rgb(levels)
        if traits.outer_levels:
            scores = blend(scores.split(1, dim=1), self.detail, traits.outer_levels, torch)
        maps = finish(self.detector, traits, scores, size)
        return suppressed(maps.ridges, traits) if self.thin else maps.soft

    def train(self, mode: bool = True) -> "EdgeModule":
        """A parent's training must not change the norm layers' statistics."""
        super().train(mode)
        self.detector.eval()
        return self

    def _apply(self, fn: Callable[[Tensor], Tensor], recurse: bool = True) -> Any:
        """`.half()` leaves single precision: the scores all lie near 0.5, and would collapse."""

        def converted(tensor: Tensor) -> Tensor:
            result = fn(tensor)
            is_half = result.dtype in (torch.float16, torch.bfloat16)
            return tensor.to(result.device, torch.float32) if is_half else result

        return super()._apply(converted, recurse)

    def _check(self, images: Tensor) -> None:
        if not isinstance(images, Tensor):
            raise TypeError(f"EdgeModule takes a tensor; EdgeInferencer takes a {type(images)}")
        if images.ndim != 4 or images.shape[1] not in (1, 3) or 0 in images.shape[2:]:
            raise ValueError(f"images must be (B, 3, H, W), not {tuple(images.shape)}")
        if images.device != (own := self.detector.calibration.scores.device):
            raise ValueError(f"the images are on {images.device}, but the module is on {own}")
        # A compiled graph cannot branch on values.
        is_checked = len(images) and not torch._dynamo.is_compiling()
        if not images.is_floating_point() or (is_checked and not _is_in_range(images.detach())):
            raise ValueError(
                "images must be floats from 0 to 1; divide 8-bit levels by 255, and take "
                "(images + 1) / 2 of those from -1 to 1"
            )


def _is_in_range(images: Tensor) -> bool:
    return not ((images < _DARKEST) | (images > _BRIGHTEST)).any()
