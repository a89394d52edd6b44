"""non-maximum suppression and the sharpener, on the bundled model's soft maps."""

from argparse import Namespace
from functools import partial

import torch

from mmseg_edge.apis import EdgeInferencer
from mmseg_edge.benchmark import suppress
from mmseg_edge.models import NMSLayer, Sharpener
from mmseg_edge.ops import edge_nms

from .inputs import SIZES, mosaic, named
from .measuring import report


def run(args: Namespace) -> None:
    inferencer, layer = EdgeInferencer(device=args.device), NMSLayer()
    sharpener = Sharpener().to(args.device).eval().requires_grad_(False)

    def train(maps: torch.Tensor) -> None:
        layer(maps.detach().requires_grad_()).sum().backward()

    for size in SIZES:
        soft_map = inferencer(mosaic(*size)[0], soft=True, size="full")
        maps = torch.tensor(soft_map, device=args.device)[None, None]
        jobs = {
            "edge_nms": partial(edge_nms, maps),
            "NMSLayer, forward and backward": partial(train, maps),
            "the scorer's suppress": partial(suppress, soft_map),
            "Sharpener": partial(sharpener, maps),
        }
        report(named(size), jobs, repeats=9)
