import json

import numpy as np
import pytest
from downloads import save, scene
from PIL import Image, ImageDraw

from mmseg_edge.datasets import EdgeFolderDataset

pytestmark = pytest.mark.usefixtures("plugin")
IMAGE, ANNOTATIONS = scene("a")
MEAN = np.rint(255 * ANNOTATIONS.mean(axis=0)).astype(np.uint8)


def target(root, method="average", **settings):
    pipeline = [{"type": "LoadImageFromFile"}, {"type": "LoadEdgeAnnotations"}]
    pipeline += [{"type": "CertaintyMap", "method": method}, {"type": "PackEdgeInputs"}]
    (sample,) = (EdgeFolderDataset(root, pipeline=pipeline, **settings)[0],)
    return sample["data_samples"].gt_edge_map.data[0].numpy()


def test_biped_loads_from_its_folders_and_both_its_lists(tmp_path):
    images, labels = "edges/imgs/test/rgbr", "edges/edge_maps/test/rgbr"
    save(tmp_path / images / "RGB_008.jpg", IMAGE)
    save(tmp_path / labels / "RGB_008.png", ANNOTATIONS[0] * np.uint8(254) + (MEAN == 255))
    pairs = [[f"{images}/RGB_008.jpg", f"{labels}/RGB_008.png"]]
    (tmp_path / "test_pair.lst").write_text(json.dumps(pairs))
    (tmp_path / "test_rgb.lst").write_text("rgbr/RGB_008.jpg rgbr/RGB_008.png")
    roots = {"images": "edges/imgs/{split}", "labels": "edges/edge_maps/{split}"}
    for settings in (
        {"images": images, "labels": labels},
        {"pair_list": "{split}_pair.lst"},
        {"pair_list": "{split}_rgb.lst", **roots},
    ):
        np.testing.assert_array_equal(target(tmp_path, split="test", **settings), ANNOTATIONS[0])


def test_uded_loads_with_its_rgba_image(tmp_path):
    save(tmp_path / "imgs/10-196062.png", np.dstack([IMAGE, np.full_like(MEAN, 255)]))
    save(tmp_path / "gt/10-196062.png", ANNOTATIONS[0])
    (tmp_path / "test_pair.lst").write_text('[["imgs/10-196062.png", "gt/10-196062.png"]]')
    np.testing.assert_array_equal(target(".", pair_list=tmp_path / "test_pair.lst"), ANNOTATIONS[0])


def test_several_annotators_stay_separate(tmp_path):
    save(tmp_path / "images/a.png", IMAGE)
    for k, edges in enumerate(ANNOTATIONS):
        save(tmp_path / f"groundTruth/a_{k}.png", ~edges)
    with pytest.raises(ValueError, match="label_polarity"):
        target(tmp_path)
    np.testing.assert_allclose(target(tmp_path, label_polarity="dark"), ANNOTATIONS.mean(axis=0))


@pytest.mark.parametrize(
    ("stored", "polarity"), [(MEAN, None), (MEAN * np.uint16(257), None), (255 - MEAN, "dark")]
)
def test_soft_labels_train_but_never_pass_for_annotators(tmp_path, stored, polarity):
    save(tmp_path / "images/a.png", IMAGE)
    save(tmp_path / "groundTruth/a.png", stored)
    soft = {"soft_labels": True, "label_polarity": polarity}
    np.testing.assert_allclose(target(tmp_path, **soft), MEAN / 255, atol=1e-6)
    np.testing.assert_array_equal(target(tmp_path, label_threshold=0.4, **soft), MEAN > 102)
    with pytest.raises(ValueError, match="soft_labels or label_threshold"):
        target(tmp_path)
    with pytest.raises(ValueError, match="needs each annotator's own map"):
        target(tmp_path, method="match", **soft)
    with pytest.raises(ValueError, match="needs each annotator's own map"):
        EdgeFolderDataset(tmp_path, **soft).get_data_info(0)["labels"].annotations()
    with pytest.raises(ValueError, match="polarity"):
        target(tmp_path, soft_labels=True, label_polarity=None if polarity else "dark")


def test_unpaired_files_of_both_sides_are_listed(tmp_path):
    for path in [
        "images/a.jpg",
        "images/b.jpg",
        "images/c.JPG",
        "groundTruth/a.png",
        "groundTruth/d.png",
    ]:
        save(tmp_path / path, MEAN)
    with pytest.raises(ValueError, match=r"(?s)d\.png.*b\.jpg.*c\.JPG"):
        EdgeFolderDataset(tmp_path)


def test_images_of_one_name_get_their_own_names(tmp_path):
    for split in "xy":
        save(tmp_path / f"images/{split}/a.png", IMAGE)
        save(tmp_path / f"groundTruth/{split}/a.png", ANNOTATIONS[0])
    dataset = EdgeFolderDataset(tmp_path, split=["x", "y"])
    assert [dataset.get_data_info(index)["name"] for index in (0, 1)] == ["0_a", "1_a"]


@pytest.mark.parametrize("width", [2, 3, 7, 13])
def test_thick_strokes_become_their_centre_lines_unless_they_are_a_benchmarks(tmp_path, width):
    drawing = Image.new("1", (300, 200))
    ImageDraw.Draw(drawing).line([(0, 100), (300, 100)], 1, width)
    save(tmp_path / "images/a.png", np.zeros((200, 300), np.uint8))
    save(tmp_path / "groundTruth/a.png", np.array(drawing))
    rows, columns = np.nonzero(target(tmp_path))
    assert len(set(columns)) == len(columns) >= 300 - width
    assert set(rows) <= {100, 101}
    np.testing.assert_array_equal(target(tmp_path, thick_labels="keep"), drawing)
