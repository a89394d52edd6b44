import numpy as np
import pytest
from mmcv.transforms import Compose

from mmseg_edge.benchmark import certainty_map
from mmseg_edge.datasets import (
    BSDS500Dataset,
    CertaintyMap,
    LoadEdgeAnnotations,
    Strokes,
    certainty,
)
from mmseg_edge.io import Labels, read_annotations, write_annotations

pytestmark = pytest.mark.usefixtures("plugin")
LOAD = [{"type": name} for name in ("LoadImageFromFile", "LoadEdgeAnnotations", "CertaintyMap")]


def test_the_target_is_the_certainty_map(data_root, monkeypatch):
    monkeypatch.setenv("MMSEG_EDGE_DATA", str(data_root))
    dataset = BSDS500Dataset(split=["train", "val"], pipeline=[*LOAD, {"type": "PackEdgeInputs"}])
    sample = dataset[8]["data_samples"]
    expected = certainty_map(read_annotations(data_root / "bsds500/groundTruth/val/0008.mat"))
    assert len(dataset) == 9
    np.testing.assert_array_equal(sample.gt_edge_map.data[0], expected)


def test_missing_data_names_the_command(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"mmseg-edge prepare bsds500 --data-root '.*a b'"):
        BSDS500Dataset(str(tmp_path / "a b" / "bsds500"), split="train")


def test_labels_of_another_size_are_refused(data_root):
    sample = {"labels": Labels((data_root / "bsds500/groundTruth/val/0006.mat",))}
    with pytest.raises(ValueError, match=r"0006.mat: the image and its labels differ in size"):
        LoadEdgeAnnotations()({**sample, "ori_shape": (129, 97)})


def test_edited_labels_are_read_again(tmp_path):
    sample = {"labels": Labels((tmp_path / "a.mat",)), "ori_shape": (9, 9)}
    for annotations in np.eye(9, dtype=bool)[None], np.stack([np.eye(9, k=1, dtype=bool)] * 2):
        write_annotations(tmp_path / "a.mat", annotations)
        np.testing.assert_array_equal(
            LoadEdgeAnnotations()({**sample})["strokes"].masks(), annotations
        )


@pytest.mark.parametrize(
    "transform",
    [
        {"type": "RandomFlip", "prob": 1.0},
        {"type": "Resize", "scale": (50, 50)},
        {"type": "RandomRotate", "prob": 1.0, "degree": 30},
    ],
)
def test_moving_the_image_without_its_labels_is_refused(data_root, transform):
    sample = BSDS500Dataset(data_root / "bsds500", split="val").get_data_info(0)
    with pytest.raises(ValueError, match="RandomEdgeCrop"):
        Compose([*LOAD, transform, {"type": "PackEdgeInputs"}])(sample)


def test_certainties_are_computed_once_and_never_stale(tmp_path, monkeypatch):
    calls = []
    compute = certainty.annotator_certainties
    monkeypatch.setattr(
        certainty, "annotator_certainties", lambda *args: calls.append(1) or compute(*args)
    )
    annotations = np.zeros((2, 200, 200), bool)
    annotations[0, 50] = annotations[1, 51] = True

    def highest(**settings):
        transform = CertaintyMap(cache_dir=tmp_path, **settings)
        return transform({"strokes": Strokes.of(annotations), "max_dist": 0.0075})[
            "strokes"
        ].certainties.max()

    assert (highest(), highest(), len(calls)) == (1, 1, 1)
    assert highest(method="average") == highest(max_dist=0.001) == 0.5
    annotations[1] = np.roll(annotations[1], 20, axis=0)
    assert highest() == 0.5
    for path in tmp_path.iterdir():
        path.write_bytes(path.read_bytes()[:200])
    assert highest() == 0.5
