"""Generated scenes in the layouts that the public datasets are downloaded in."""

import numpy as np
from PIL import Image

from mmseg_edge.io import write_annotations
from mmseg_edge.io.edge_maps import as_edge_map, read_stored_map
from mmseg_edge.prepare.scenes import _scene

SHAPE = (70, 90)
NYUD_TRAIN, NYUD_TEST = [f"img_{5003 + i}" for i in range(5)], ["img_5001", "img_6179", "img_6200"]
MULTICUE = [f"{4113 + i // 2}_left_00{80 + i}" for i in range(10)]


def scene(name):
    """The same RGB image and (4, H, W) annotations for the same name."""
    return _scene(np.random.default_rng(list(name.encode())), SHAPE)


def save(path, array):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(array.astype(np.uint8) * 255 if array.dtype == bool else array).save(path)


def write_nyud(root, hha=True, test_labels=True):
    for name in NYUD_TRAIN:
        image, annotations = scene(name)
        for variant, view in ("", np.s_[:]), ("_flip", np.s_[:, ::-1]):
            save(root / f"NYUD/train/Images/images{variant}/{name}.png", image[view])
            save(root / f"NYUD/train/GT/GT{variant}/{name}.png", annotations[0][view])
            if hha:
                save(root / f"NYUD/train/HHA/HHA{variant}/{name}.png", 255 - image[view])
        save(root / f"NYUD/train/Images_05/images/{name}.png", image[::2, ::2])
        save(root / f"NYUD/train/GT_05/GT/{name}.png", annotations[0, ::2, ::2])
    for name in NYUD_TEST:
        save(root / f"NYUD/test/Images/{name}.png", scene(name)[0])
        if hha:
            save(root / f"NYUD/test/HHA/{name}.png", 255 - scene(name)[0])
    if test_labels:
        write_nyud_labels(root)


def write_nyud_labels(root):
    """As Gupta's archive has them: for every image, beside other files of the same names."""
    for folder in "benchmarkData/groundTruth", "benchmarkData/gt_box_cache_dir":
        (root / "eccv14-data" / folder).mkdir(parents=True)
    for name in NYUD_TRAIN + NYUD_TEST:
        write_annotations(
            root / f"eccv14-data/benchmarkData/groundTruth/{name}.mat", scene(name)[1][:1]
        )
        (root / f"eccv14-data/benchmarkData/gt_box_cache_dir/{name}.mat").write_text("boxes")


def multicue_labels(name, task):
    annotations = scene(name)[1]
    return np.stack([np.roll(annotations[k % 4], k // 4, 0) for k in range(5 + (task == "edges"))])


def write_multicue(root):
    for name in MULTICUE:
        for frame in name, name.replace("left", "right"), name.replace("_00", "_01"):
            save(root / f"multicue/images/{frame}.png", scene(name)[0])
        for task in "edges", "boundaries":
            for k, edges in enumerate(multicue_labels(name, task), 1):
                path = root / f"multicue/ground-truth/images/{task}/{name}.{k}.png"
                save(path, edges.astype(np.uint16) * 65535)


def write_pascal(root):
    for name in "2008_000002", "2010_005297":
        image, annotations = scene(name)
        for variant, view in ("0.0_0", np.s_[:]), ("0.0_1", np.s_[:, ::-1]):
            save(root / f"PASCAL/aug_data/{variant}/{name}.jpg", image[view])
            save(root / f"PASCAL/aug_gt/{variant}/{name}.png", annotations[0][view])


def write_hed_bsds(root, names=("100075", "100080")):
    for name in names:
        image, annotations = scene(name)
        mean = np.dstack([(255 * annotations.mean(axis=0)).astype(np.uint8)] * 3)
        for scale in "", "_scale_0.5":
            for variant, turns in ("0.0_1_0", 0), ("90.0_1_0", 1):
                train = root / "HED-BSDS/train"
                save(train / f"aug_data{scale}/{variant}/{name}.jpg", np.rot90(image, turns))
                save(train / f"aug_gt{scale}/{variant}/{name}.png", np.rot90(mean, turns))
    save(root / "HED-BSDS/test/100007.jpg", scene("100007")[0])


def write_brind(root, train=range(9), test=range(9, 12)):
    """For the scenes that stand in for BSDS500. Its lines are not quite white."""
    for folder, numbers in ("train_gt/gt_all", train), ("test_gt", test):
        for number in numbers:
            edges = _scene(np.random.default_rng(number), (97, 129))[1][0]
            save(root / f"BRIND/{folder}/{number:04}.png", np.dstack(3 * [edges * np.uint8(253)]))


def write_own_data(root):
    for split, names in ("train", "abc"), ("val", "de"):
        for name in names:
            image, annotations = scene(name)
            save(root / f"{split}/images/{name}.jpg", image)
            save(root / f"{split}/labels/{name}.png", annotations[0])


DOWNLOADS = {
    "brind": write_brind,
    "nyud": write_nyud,
    "multicue": write_multicue,
    "pascal": write_pascal,
    "hed-bsds": write_hed_bsds,
}


def read_edge_map(path):
    return as_edge_map(read_stored_map(path)[0])
