"""SAM 2.1's Hiera and DINOv2, as their makers trained them.

Shapes: B images, each H rows by W columns. Both are multiples of the coarsest stride.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Protocol

import timm
import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate

from ...ops import at_least_float
from ..hub import Published, read_published

_SAMS = {
    "tiny": Published(
        "facebook/sam2.1-hiera-tiny",
        "de431c4043854a71d8101e17995dfe596bf101a5",
        "48c14467e5cf9e51870511feb72c89688e82dd74523142c0538b663e193ac2a7",
    ),
    "small": Published(
        "facebook/sam2.1-hiera-small",
        "ee5bba1d82bb8749febdf90f45e84b687142ba03",
        "0a4067b11ce1e23d5229203f11c718a823060d15a4b23fa2372a7d4b77cbbc60",
    ),
}
_DINOS = {
    "small": Published(
        "timm/vit_small_patch14_dinov2.lvd142m",
        "4610ca143709d58a633b6397a74412c2c3842454",
        "04d27f3400d059fc0cfd7d17dd1909a75bf3ea8fb3eeb48b97cb99e57ee20081",
    ),
    "base": Published(
        "timm/vit_base_patch14_dinov2.lvd142m",
        "4685c99dabffe5affac90bd99dbffd25801ae58d",
        "55cbb5d887b336d430e649c277b85a1429e724871f9d02ac16203235886d8c7b",
    ),
}
_DINO_WIDTHS, _DINO_PATCH, _DINO_BLOCKS = {"small": 384, "base": 768}, 14, 12
# The hub's names for the layers, and timm's.
_SAM_PREFIX = "vision_encoder.backbone."
_SAM_NAMES = {
    "layer_norm": "norm",
    "mlp.proj_in": "mlp.fc1",
    "mlp.proj_out": "mlp.fc2",
    "projection": "proj",
}


class Encoder(Hashable, Protocol):
    """Settings that say all about an encoder's features. Its layers are built on first use."""

    @property
    def published(self) -> Published: ...

    @property
    def levels(self) -> list[tuple[int, int]]:
        """The stride and the width of each feature map."""

    def build(self) -> nn.Module:
        """Its layers, with random weights."""

    def own_weights(self, published: dict[str, Tensor]) -> dict[str, Tensor]:
        """Those of the published file that its layers take, under their names."""

    def encode(self, layers: Any, images: Tensor) -> list[Tensor]:
        """The (B, C, H / stride, W / stride) features of normalised RGB images."""


@dataclass(frozen=True)
class Hiera:
    """The image encoder of SAM 2.1, without its neck.

    Attributes:
        size: "tiny" or "small".
        scale: How many times it sees the image enlarged: 1, 2 or 4.
    """

    size: str = "tiny"
    scale: int = 2

    def __post_init__(self) -> None:
        if self.size not in _SAMS or self.scale not in (1, 2, 4):
            raise ValueError(f"Hiera is tiny or small, at a scale of 1, 2 or 4, not {self}")

    @property
    def published(self) -> Published:
        return _SAMS[self.size]

    @property
    def levels(self) -> list[tuple[int, int]]:
        return [(4 * 2**stage // self.scale, 96 * 2**stage) for stage in range(4)]

    def build(self) -> nn.Module:
        layers: Any = timm.create_model(f"sam2_hiera_{self.size}")
        layers.head = nn.Identity()
        return layers

    def own_weights(self, published: dict[str, Tensor]) -> dict[str, Tensor]:
        return {_timm_name(key): each for key, each in published.items() if _SAM_PREFIX in key}

    def encode(self, layers: Any, images: Tensor) -> list[Tensor]:
        enlarged = _resized(images, [side * self.scale for side in images.shape[2:]], layers)
        tokens, window = layers.patch_embed(enlarged), layers.pos_embed_window
        # timm's `tile` would become a branch, at which an exported graph cannot be cut.
        repeats = [side // window.shape[2] for side in tokens.shape[1:3]]
        positions = interpolate(layers.pos_embed, tokens.shape[1:3], mode="bicubic")
        tokens, features = (
            tokens + (positions + window.repeat(1, 1, *repeats)).permute(0, 2, 3, 1),
            [],
        )
        for index, block in enumerate(layers.blocks):
            tokens = block(tokens)
            if index in layers.stage_ends:
                features.append(tokens.permute(0, 3, 1, 2))
        return features


@dataclass(frozen=True)
class DINOv2:
    """DINOv2's vision transformer.

    Attributes:
        size: "small" or "base".
        stride: How many of the image's pixels lie between two tokens: 8, 16 or 32.
        blocks: Whose normalised outputs to give, counted from 0.
    """

    size: str = "base"
    stride: int = 16
    blocks: Sequence[int] = (4, 8, 11)

    def __post_init__(self) -> None:
        object.__setattr__(self, "blocks", tuple(sorted(set(self.blocks))))
        if self.size not in _DINOS or self.stride not in (8, 16, 32):
            raise ValueError(f"DINOv2 is small or base, at a stride of 8, 16 or 32, not {self}")
        if not self.blocks or not set(self.blocks) <= set(range(_DINO_BLOCKS)):
            raise ValueError(f"DINOv2 has blocks 0 to {_DINO_BLOCKS - 1}, not {self.blocks}")

    @property
    def published(self) -> Published:
        return _DINOS[self.size]

    @property
    def levels(self) -> list[tuple[int, int]]:
        return [(self.stride, _DINO_WIDTHS[self.size])] * len(self.blocks)

    def build(self) -> nn.Module:
        return timm.create_model(f"vit_{self.size}_patch14_dinov2")

    def own_weights(self, published: dict[str, Tensor]) -> dict[str, Tensor]:
        return published

    def encode(self, layers: Any, images: Tensor) -> list[Tensor]:
        rows, columns = (side // self.stride for side in images.shape[2:])
        resized = _resized(images, [rows * _DINO_PATCH, columns * _DINO_PATCH], layers)
        # timm would antialias the positions, which the makers do not, and which ONNX cannot.
        learned = layers.pos_embed[:, 1:].unflatten(1, layers.patch_embed.grid_size)
        positions = interpolate(learned.permute(0, 3, 1, 2), (rows, columns), mode="bicubic")
        patches = (layers.patch_embed.proj(resized) + positions).flatten(2).transpose(1, 2)
        summary = (layers.cls_token + layers.pos_embed[:, :1]).expand(patches.shape[0], -1, -1)
        tokens, features = torch.cat([summary, patches], 1), []
        for index in range(self.blocks[-1] + 1):
            tokens = layers.blocks[index](tokens)
            if index in self.blocks:
                grid = layers.norm(tokens[:, 1:]).reshape(-1, rows, columns, layers.embed_dim)
                features.append(grid.permute(0, 3, 1, 2))
        return features


ENCODERS = {"Hiera": Hiera, "DINOv2": DINOv2}


@cache
def frozen_layers(
    encoder: Encoder, is_pretrained: bool, device: torch.device, dtype: torch.dtype
) -> nn.Module:
    """One set of layers for all copies of a model, such as its running average."""
    # Whether or when this runs must not change a training run's random numbers.
    with torch.random.fork_rng([]), torch.inference_mode(False):
        torch.default_generator.manual_seed(0)
        with torch.device("meta" if is_pretrained else "cpu"):
            layers = encoder.build()
        if is_pretrained:
            weights = encoder.own_weights(read_published(encoder.published))
            layers.load_state_dict(weights, assign=True)
        return layers.requires_grad_(False).eval().to(device, dtype)


def _timm_name(key: str) -> str:
    for theirs, timms in _SAM_NAMES.items():
        key = key.replace(theirs, timms)
    return key.removeprefix(_SAM_PREFIX)


def _resized(images: Tensor, size: list[int], layers: Any) -> Tensor:
    return interpolate(at_least_float(images), size, mode="bilinear").to(layers.pos_embed.dtype)
