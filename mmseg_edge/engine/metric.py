"""The boundary benchmark as an mmengine metric."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from mmengine.evaluator import BaseMetric
from mmengine.logging import print_log
from mmseg.registry import METRICS
from numpy.typing import NDArray

from ..benchmark import Protocol, Scores, edge_counts, measure, pool, summarize, write_result
from ..benchmark.records import Record
from ..benchmark.result_files import check_result_path
from ..io import as_edge_map, to_8bit, write_edge_map
from ..io.writing import check_replaceable
from ..threads import Backlog, core_count
from .samples import samples_of

# Enough to keep up with a GPU, and each of a node's processes has as many.
_MAX_WORKERS = 8
_MARK = "mmseg-edge test"


@METRICS.register_module()
class EdgeMetric(BaseMetric):
    """Log `edge/ods`, `edge/ois`, `edge/ap` and `edge/max_recall`, each in [0, 1].

    The maps of a model with an NMS layer are not suppressed again. `by_certainty` and `crisp` add
    further scores, under prefixes such as `edge/c0.2_` and `edge/crisp_`.

    Args:
        output_dir: Where to save each map as NAME.png, as the model gave it.
        result_file: Where to write the whole result, with each image's scores, as JSON.
        keep_results: Has no effect; mmseg's test script passes it along with `output_dir`.
        collect_device: How to gather the counts of several processes: "gpu" sends them, whatever
            the device, and "cpu" needs a folder that all nodes share.
        prefix: What to put before each name in place of "edge".
        **settings: A `protocol`'s name, and the fields of `mmseg_edge.benchmark.Protocol`. The
            tolerance and the radius of suppression are the dataset's unless they give others.
    """

    default_prefix = "edge"

    def __init__(
        self,
        output_dir: str | None = None,
        result_file: str | None = None,
        keep_results: bool = False,
        collect_device: str = "gpu",
        prefix: str | None = None,
        **settings: Any,
    ) -> None:
        super().__init__(collect_device, prefix)
        self.output_dir, self.result_file = output_dir, result_file
        self.settings = settings
        Protocol.named(**settings)
        self._backlog: Backlog | None = None
        self._thins_labels = False

    @property
    def protocol(self) -> Protocol:
        return dataset_protocol(self.dataset_meta, self.settings)

    def check_outputs(self, dataset: Any) -> None:
        """Refuse, before the first image, to write over any file that is not the metric's own."""
        if self.result_file:
            check_result_path(self.result_file)
        for sample in samples_of(dataset) if self.output_dir else ():
            self._map_path(sample)

    def process(self, data_batch: Any, data_samples: Sequence[dict]) -> None:
        """Hand the images to threads, so that the model need not wait for the scorer."""
        self._backlog = self._backlog or Backlog(self._measure, min(core_count(), _MAX_WORKERS))
        for sample in data_samples:
            self._thins_labels |= sample["labels"].thins_strokes
            self.results.extend(self._backlog.add(sample))

    def evaluate(self, size: int) -> dict:
        backlog, self._backlog = self._backlog, None
        if backlog:
            self.results.extend(backlog.finish())
        return super().evaluate(size)

    def _measure(self, sample: dict) -> tuple[Record, NDArray | None]:
        edge_map = _as_saved(sample["pred_edge_map"])
        annotations = sample["labels"].annotations(edge_map.shape)
        is_thin = sample.get("edge_is_thin", False)
        protocol = self.protocol.for_map(is_thin)
        record = measure(sample["name"], as_edge_map(edge_map), annotations, protocol)
        before_nms = None
        if protocol.crisp and is_thin:
            soft_map = _as_saved(sample["pred_soft_map"])
            before_nms = edge_counts(soft_map, annotations, protocol.for_crisp_scores())
        if self.output_dir:
            write_edge_map(self._map_path(sample), edge_map, is_thin, mark=_MARK)
        return record, before_nms

    def _map_path(self, sample: dict) -> Path:
        folder = Path(self.output_dir or "")
        inputs = Path(sample["img_path"]), *sample["labels"].paths
        if any(folder.resolve() == each.parent.resolve() for each in inputs):
            raise ValueError(f"{folder} holds input images or labels; save maps elsewhere")
        check_replaceable(path := folder / f"{sample['name']}.png", _MARK, "map of a test")
        return path

    def compute_metrics(self, results: list) -> dict[str, float]:
        result = pool([record for record, _ in results], self.protocol)
        print_log(f"Scored {result.describe(self._thins_labels)}", logger="current")
        if self.result_file:
            write_result(self.result_file, result)

        groups: dict[str, Scores] = {"": result}
        groups |= {f"c{level}_": scores for level, scores in result.by_certainty.items()}
        if result.crisp:
            groups["crisp_"] = result.crisp
        if before_nms := [counts for _, counts in results if counts is not None]:
            groups["crisp_before_nms_"] = summarize(before_nms)
        metrics = {
            prefix + name: getattr(scores, name)
            for prefix, scores in groups.items()
            for name in ("ods", "ois", "ap")
        }
        metrics["max_recall"] = result.max_recall
        if result.average_crispness is not None:
            metrics["average_crispness"] = result.average_crispness
        return metrics


def dataset_protocol(dataset_meta: dict | None, settings: dict[str, Any]) -> Protocol:
    """The protocol of these settings, on top of a dataset's own unless they name another."""
    if "protocol" not in settings and dataset_meta:
        own = {key: dataset_meta[key] for key in ("max_dist", "nms_radius") if key in dataset_meta}
        settings = own | settings
    return Protocol.named(**settings)


def _as_saved(prediction: dict) -> NDArray[np.uint8]:
    """Rounded as a saved map is, so that scoring the files gives the same numbers."""
    return to_8bit(prediction["data"][0].cpu().numpy())
