"""the bundled model's maps of BSDS500 val, on all cores."""

import shutil
import tempfile
from argparse import Namespace
from functools import partial
from pathlib import Path

from mmseg_edge.apis import EdgeInferencer
from mmseg_edge.benchmark import compare, evaluate, evaluate_folders, read_result
from mmseg_edge.io import read_annotations, to_8bit, write_edge_map
from mmseg_edge.io.photos import list_photos

from .inputs import COUNTS, IMAGES, LABELS, SIZES, mosaic, named
from .measuring import command, python, report


def time_folder(inferencer: EdgeInferencer, count: int, root: Path) -> None:
    soft, thin, labels = (root / each for each in ("soft", "thin", "labels"))
    labels.mkdir()
    maps, annotations = [], []
    for image in list_photos(IMAGES)[:count]:
        maps.append(to_8bit(inferencer(image, soft=True)))
        write_edge_map(soft / f"{image.stem}.png", maps[-1])
        write_edge_map(thin / f"{image.stem}.png", to_8bit(inferencer(image)), is_thin=True)
        annotations.append(
            read_annotations(Path(shutil.copy(LABELS / f"{image.stem}.mat", labels)))
        )
    files = root / "soft.json", root / "thin.json"
    jobs = {
        "evaluate": partial(evaluate, maps, annotations),
        "evaluate_folders": partial(evaluate_folders, soft, labels),
        "importing numba and SciPy's reader": python("-c", "import numba, scipy.io"),
        "eval --json": command("eval", soft, labels, "--json", files[0]),
        "eval --json, of thin maps": command("eval", thin, labels, "--json", files[1]),
    }
    report(f"{count} images", jobs, repeats=1 if count > 10 else 5)
    jobs = {
        "compare, the function": partial(compare, *map(read_result, files)),
        "compare, the command": command("compare", *files),
        "plot": command("plot", *files, "--out", root / "curves.png"),
    }
    report("Their results", jobs, repeats=1)


def run(args: Namespace) -> None:
    inferencer = EdgeInferencer(device=args.device)
    for count in COUNTS:
        with tempfile.TemporaryDirectory() as root:
            time_folder(inferencer, count, Path(root))
    jobs = {}
    for size in SIZES:
        photo, labels = mosaic(*size)
        jobs[named(size)] = partial(evaluate, [inferencer(photo, soft=True, size="full")], [labels])
    report("evaluate, for one image", jobs, repeats=3)
