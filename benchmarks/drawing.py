"""strokes, SVG and regions, beside the bundled network on the same image."""

from argparse import Namespace
from functools import partial

import numpy as np

from mmseg_edge.apis.rendering import regions_of, strokes_of
from mmseg_edge.drawing import draw, to_svg, trace
from mmseg_edge.drawing.regions import Regions
from mmseg_edge.memory import reuse_freed_memory
from mmseg_edge.networks import open_network
from mmseg_edge.prediction import Predictor, Sizing

from .inputs import mosaic
from .measuring import report

# A photo's map, repeated. By default so large a photo would be traced at a smaller size.
REPEATS = (1, 1), (4, 4), (13, 12)


def run(args: Namespace) -> None:
    reuse_freed_memory(megabytes=2000)
    predictor = Predictor(open_network("bundled", args.device), Sizing())
    photo = mosaic(321, 481)[0]
    (prediction,) = predictor.predict([photo])
    strokes = strokes_of(prediction)
    jobs = {
        "the network": partial(predictor.predict, [photo]),
        "tracing": partial(strokes_of, prediction),
        "regions, and one cut": lambda: regions_of(prediction).cut(),
        "drawing one pixel wide": partial(draw, strokes),
        "drawing three pixels wide": partial(draw, strokes, 3),
        "SVG": partial(to_svg, strokes),
    }
    report("481 × 321", jobs, repeats=21)

    for repeats in REPEATS:
        soft, thin = (np.tile(each, repeats) for each in (prediction.broad(), prediction.thin()))
        jobs = {
            "tracing": partial(trace, thin, prediction.threshold),
            "regions, and one cut": lambda soft=soft: Regions(soft).cut(),
            "SVG": partial(to_svg, trace(thin, prediction.threshold)),
        }
        seconds = report(f"A map of {soft.size / 1e6:.2f} megapixels", jobs, repeats=3)
        rates = (f"{1e9 * each / soft.size:.0f}" for each in seconds.values())
        print(f"  milliseconds a megapixel: {', '.join(rates)}")
