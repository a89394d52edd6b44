"""Score all that a model with levels of detail draws, from one pass over a split of BSDS500."""

import argparse
from collections.abc import Sequence

import numpy as np

from mmseg_edge.benchmark import Result, evaluate, intervals, summarize
from mmseg_edge.benchmark.scores import f_measure, recall_precision
from mmseg_edge.io import list_samples, read_annotations, split_folders, to_8bit
from mmseg_edge.io.photos import read_photo
from mmseg_edge.memory import reuse_freed_memory
from mmseg_edge.networks import open_network
from mmseg_edge.paths import default_data_root
from mmseg_edge.prediction import Predictor, Sizing


def best_of(results: Sequence[Result]) -> float:
    """The ODS if each image takes, at each threshold, the result that scores best there."""
    counts = np.stack([each.counts for each in results])
    best = f_measure(*recall_precision(np.moveaxis(counts, 2, 0))).argmax(axis=0)
    return summarize(np.take_along_axis(counts, best[None, :, None], 0)[0]).ods


def report(name: str, maps: Sequence, labels: Sequence, **settings: bool) -> Result:
    # With 8 bits, as `detect` writes them.
    result = evaluate([to_8bit(np.array(each)) for each in maps], labels, **settings)
    print(f"{name:24} ODS {result.ods:.4f}  OIS {result.ois:.4f}  AP {result.ap:.4f}", flush=True)
    return result


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("split", choices=["val", "test"])
    args = parser.parse_args()
    reuse_freed_memory(megabytes=2000)
    samples = list_samples(*split_folders(default_data_root() / "bsds500", args.split))
    brind = default_data_root() / "brind/groundTruth" / args.split.replace("val", "trainval")
    labels = [read_annotations(each.labels[0]) for each in samples]
    fine_labels = [read_annotations(brind / each.labels[0].name) for each in samples]
    predictor = Predictor(open_network(args.model), Sizing())
    predictions = [predictor.predict([read_photo(each.image)])[0] for each in samples]

    levels = [
        report(
            f"--detail {detail}",
            [each.at(detail).thin() for each in predictions],
            labels,
            nms=False,
        )
        for detail in np.arange(11) / 10
    ]
    print(f"The best of those: ODS {best_of(levels):.4f}\nThe default: {intervals(levels[5])}")
    soft = [each.soft() for each in predictions]
    report("--soft", soft, labels)
    report("--soft, crisp", soft, labels, nms=False, thinning=False)
    report(
        "--detail 1, on BRIND", [each.at(1).thin() for each in predictions], fine_labels, nms=False
    )
