import numpy as np
import pytest
import torch

from mmseg_edge.benchmark import evaluate, read_result
from mmseg_edge.engine import EdgeMetric
from mmseg_edge.io import Labels, write_annotations


@pytest.fixture
def samples(tmp_path):
    """More than the threads hold at once."""
    labels = np.random.rand(20, 2, 30, 40) < 0.05
    maps = np.round(127 * labels[:, 0] + 128 * np.random.rand(20, 30, 40)).astype(np.uint8)
    for index, each in enumerate(labels):
        write_annotations(tmp_path / f"{index}.mat", each)
    return [
        {
            "name": str(index),
            "labels": Labels((tmp_path / f"{index}.mat",)),
            "pred_edge_map": {"data": torch.tensor(each / 255)[None]},
        }
        for index, each in enumerate(maps)
    ], evaluate(maps, labels)


def test_every_round_scores_each_image_once_and_in_order(samples, tmp_path):
    samples, expected = samples
    metric = EdgeMetric(result_file=str(tmp_path / "result.json"))
    for _ in range(2):
        for sample in samples:
            metric.process(None, [sample])
        metric.evaluate(len(samples))
        assert read_result(tmp_path / "result.json") == expected


def test_a_fault_in_the_last_image_is_raised(samples, tmp_path):
    (tmp_path / "19.mat").write_bytes(b"")
    metric = EdgeMetric()
    metric.process(None, samples[0])
    with pytest.raises(ValueError, match=r"19\.mat: cannot be read"):
        metric.evaluate(20)
