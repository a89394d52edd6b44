"""the certainties of six annotators."""

import tempfile
from argparse import Namespace
from functools import partial

from mmseg_edge.benchmark import certainty_map
from mmseg_edge.datasets import CertaintyMap
from mmseg_edge.datasets.strokes import Strokes

from .inputs import SIZES, mosaic, named
from .measuring import report


def run(args: Namespace) -> None:
    with tempfile.TemporaryDirectory() as cache:

        def transform(strokes: Strokes, is_cached: bool) -> None:
            folder = cache if is_cached else tempfile.mkdtemp(dir=cache)
            CertaintyMap(cache_dir=folder)({"strokes": strokes, "max_dist": 0.0075})

        for size in SIZES:
            _, labels = mosaic(*size)
            jobs = {
                "certainty_map": partial(certainty_map, labels),
                "CertaintyMap, the first time": partial(transform, Strokes.of(labels), False),
                "CertaintyMap, cached": partial(transform, Strokes.of(labels), True),
            }
            report(named(size), jobs, repeats=3)
