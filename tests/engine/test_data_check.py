import shutil

import cv2
import numpy as np
import pytest
from commands import QUICK
from downloads import MULTICUE, SHAPE, save, scene, write_hed_bsds
from mmengine.runner import Runner
from PIL import Image

from mmseg_edge.io import duplicates
from mmseg_edge.io.duplicates import find_duplicates
from mmseg_edge.paths import configs_folder
from mmseg_edge.prepare import RECIPES
from mmseg_edge.prepare.assembly import prepare

OWN = configs_folder() / "ranked/ranked_pico_finetune_own.py"


def refused(config, message):
    runner = Runner.from_cfg(config)
    with pytest.raises(ValueError, match=message):
        runner.train()
    assert runner.iter == 0


@pytest.fixture
def own(shrunk, data_root, tmp_path):
    config = shrunk(OWN)
    shutil.copytree(data_root / "own", tmp_path / "own")
    for name in "train", "val", "test":
        config[f"{name}_dataloader"].dataset.data_root = str(tmp_path / "own")
    return config


def test_validating_on_the_originals_of_augmented_copies_is_refused(shrunk, tmp_path):
    write_hed_bsds(tmp_path / "download", names=["0007"])
    prepare(RECIPES["hed-bsds"], tmp_path, [str(tmp_path / "download")], any_size=True)
    config = shrunk(QUICK)
    config.train_dataloader.dataset.update(
        type="HEDBSDSDataset", data_root=str(tmp_path / "hed-bsds")
    )
    refused(config, r"1 validation images are also in the training set:\s+\S+val/0007.png is")


def test_a_test_list_for_only_one_loader_is_refused(shrunk, tmp_path):
    (tmp_path / "test.lst").write_text("\n".join(MULTICUE[:5]))
    config = shrunk(configs_folder() / "ranked/ranked_swin-b_1xb1-140k_multicue-edges-320x320.py")
    config.test_dataloader.dataset.test_list = str(tmp_path / "test.lst")
    refused(config, "test images are also in the training set")


def test_a_leak_inside_joined_datasets_is_refused(shrunk):
    config = shrunk(configs_folder() / "afpn/afpn_vgg16_1xb10-40k_bsds-voc-320x320.py")
    config.test_dataloader.dataset.split = "val"
    refused(config, "3 test images")


def test_a_renamed_copy_of_an_own_image_is_refused(own, tmp_path):
    Image.open(tmp_path / "own/train/images/b.jpg").save(
        tmp_path / "own/val/images/e.jpg", quality=90
    )
    refused(own, r"e\.jpg is \S+b\.jpg")
    own.default_hooks.data_check.allow_leaks = True
    Runner.from_cfg(own).train()


@pytest.mark.parametrize(
    ("pattern", "label", "message"),
    [
        ("train/labels/c.png", np.eye(9, dtype=bool), "differ in size"),
        ("val/labels/e.png", np.eye(9, dtype=bool), "differ in size"),
        ("train/labels/*", np.zeros(SHAPE, bool), "all blank"),
        ("train/labels/*", np.pad(np.ones((40, 60), bool), 15), "filled regions"),
    ],
)
def test_faulty_own_labels_are_refused_before_training(own, tmp_path, pattern, label, message):
    for path in tmp_path.glob(f"own/{pattern}"):
        save(path, label)
    refused(own, message)


def test_the_calibration_finds_the_few_images_that_have_edges(own, tmp_path):
    for name in "ac":
        save(tmp_path / f"own/train/labels/{name}.png", np.zeros(SHAPE, bool))
    own.default_hooks.calibration.images = 2
    Runner.from_cfg(own).train()
    assert (tmp_path / "iter_2.pth").exists()


def test_the_same_drawing_trains_calibrates_and_validates_alike_at_any_pen_width(own, tmp_path):
    outcomes = []
    for width in 1, 3, 5:
        for path in tmp_path.glob("own/*/labels/*.png"):
            outline = np.zeros(SHAPE, np.uint8)
            cv2.circle(outline, (45, 35), 20 + ord(path.stem) % 5, 1)
            pen = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (width, width))
            save(path, cv2.dilate(outline, pen) > 0)
            inside = cv2.circle(outline.copy(), (45, 35), 20 + ord(path.stem) % 5, 1, cv2.FILLED)
            photo = scene(path.stem)[0] // 4 + 150 * inside[..., None]
            save(path.parents[1] / f"images/{path.stem}.jpg", photo)
        own.work_dir = str(tmp_path / str(width))
        for name in "train", "val":
            own[f"{name}_dataloader"].dataset.max_dist = 0.02
        runner = Runner.from_cfg(own)
        threshold = runner.train().calibration.threshold.item()
        outcomes.append((runner.val()["edge/ods"], threshold))
    (ods, threshold), *others = outcomes
    assert ods > 0.9
    for each in others:
        assert each == (pytest.approx(ods, abs=0.03), pytest.approx(threshold, abs=0.05))


def test_soft_validation_labels_are_refused_before_training(own):
    own.val_dataloader.dataset.soft_labels = True
    refused(own, "scoring needs each annotator's own map")


def test_the_f_measure_loss_refuses_merged_labels(shrunk):
    config = shrunk(configs_folder() / "afpn/afpn_vgg16_1xb10-40k_bsds-320x320.py")
    config.train_dataloader.dataset.update(type="HEDBSDSDataset", split="train")
    refused(config, "ODSFLoss and Sharpener need each annotator's own map")


def test_different_dim_images_are_not_duplicates(tmp_path):
    paths = [str(tmp_path / f"{index}.png") for index in range(4)]
    for index in range(4):
        save(tmp_path / f"{index}.png", np.random.randint(4, size=(200, 300), dtype=np.uint8))
    assert find_duplicates(paths[:2], paths[1:]) == [(paths[1], paths[1])]


def test_copies_of_real_photos_are_found_and_other_photos_are_not(real_data, tmp_path):
    photos = sorted(map(str, real_data.glob("BSR/BSDS500/data/images/*/*.jpg")))
    assert find_duplicates(photos[:250], photos[250:]) == []
    copies = {}
    for index, path in enumerate(photos[::10]):
        image = Image.open(path)
        image = image.resize((image.width * 2 // 3, image.height * 2 // 3)) if index % 2 else image
        image.save(copy := str(tmp_path / f"{index}.jpg"), quality=75)
        copies[copy] = path
    assert dict(find_duplicates(list(copies), photos)) == copies


@pytest.mark.parametrize("method", [cv2.INTER_LINEAR, cv2.INTER_NEAREST])
def test_carelessly_resized_copies_are_found(real_data, tmp_path, method):
    photos = sorted(map(str, real_data.glob("BSR/BSDS500/data/images/*/*.jpg")))
    copies = {str(tmp_path / f"{index}.jpg"): path for index, path in enumerate(photos[::10])}
    for copy, path in copies.items():
        cv2.imwrite(copy, cv2.resize(cv2.imread(path), (224, 224), interpolation=method))
    assert dict(find_duplicates(list(copies), photos)) == copies


def test_a_fixed_cameras_frames_differ_and_each_meets_only_a_few_others(tmp_path, monkeypatch):
    paths = [str(tmp_path / f"{index}.png") for index in range(300)]
    background = scene("a")[0]
    for index, path in enumerate(paths):
        frame, (top, left) = background.copy(), np.multiply(divmod(index, 20), 4)
        frame[top : top + 5, left : left + 5] = 255 * (frame[top, left].mean() < 128)
        Image.fromarray(frame).save(path)
    Image.open(paths[100]).resize((224, 224), Image.Resampling.NEAREST).save(paths[7])
    compared, are_same = [], duplicates._are_same
    monkeypatch.setattr(duplicates, "_are_same", lambda *a: compared.extend(a[1]) or are_same(*a))
    assert find_duplicates(paths[1::2], paths[::2]) == [(paths[7], paths[100])]
    assert len(compared) <= 8 * 150
