import shutil

import downloads
import numpy as np
import pytest
from downloads import DOWNLOADS, MULTICUE, NYUD_TEST, NYUD_TRAIN, scene
from PIL import Image

from mmseg_edge.cli import main
from mmseg_edge.cli.prepare import DATASETS
from mmseg_edge.datasets import HEDBSDSDataset, MulticueDataset, NYUDDataset, PascalEdgeDataset
from mmseg_edge.io import read_annotations
from mmseg_edge.prepare import RECIPES


@pytest.fixture
def prepare(tmp_path, monkeypatch):
    monkeypatch.setenv("MMSEG_EDGE_DATA", str(tmp_path / "root"))
    return lambda name, *sources: main(
        ["prepare", name, "--any-size", "--source", *map(str, sources)]
    )


def infos(dataset):
    return {info["name"]: info for info in map(dataset.get_data_info, range(len(dataset)))}


def files(folder):
    return sorted(path.relative_to(folder) for path in folder.rglob("*.*"))


def test_the_command_offers_every_recipe():
    assert set(DATASETS) == set(RECIPES)


@pytest.mark.parametrize("name", DOWNLOADS)
def test_a_repacked_archive_gives_the_same_folder(name, prepare, data_root, tmp_path):
    DOWNLOADS[name](tmp_path / "source/a mirror/v1")
    for path in list((tmp_path / "source").rglob("*.png")):
        path.with_name(f"._{path.name}").write_text("resource fork")
        path.with_name("Thumbs.db").write_text("stray")
        path.rename(path.with_suffix(".PNG"))
    assert (
        prepare(name, shutil.make_archive(str(tmp_path / "a"), "bztar", tmp_path / "source")) == 0
    )
    assert files(tmp_path / "root" / name) == files(data_root / name)


@pytest.mark.parametrize("name", DOWNLOADS)
def test_another_number_of_images_is_refused_by_default(name, tmp_path, capsys):
    DOWNLOADS[name](tmp_path / "source")
    assert main(["prepare", name, f"--source={tmp_path}/source", f"--data-root={tmp_path}/r"]) == 1
    assert "--any-size" in capsys.readouterr().err
    assert not any((tmp_path / "r").iterdir())


def test_nyuds_missing_parts_are_named_and_can_be_added(prepare, data_root, tmp_path, capsys):
    assert main(["prepare", "nyud"]) == 1
    assert "NYUD.tar.gz" in capsys.readouterr().err
    downloads.write_nyud(tmp_path / "rgb", hha=False, test_labels=False)
    assert prepare("nyud", tmp_path / "rgb") == 0
    assert "test labels are missing" in capsys.readouterr().err
    assert len(NYUDDataset(split=["train", "val"])) == 5
    with pytest.raises(FileNotFoundError, match=r"test labels are missing.*drive\.google.*prepare"):
        NYUDDataset(split="test")
    with pytest.raises(FileNotFoundError, match=r"HHA training images are missing.*NYUD\.tar\.gz"):
        NYUDDataset(split="train", modality="hha")
    assert prepare("nyud", tmp_path / "rgb") == 1

    downloads.write_nyud(tmp_path / "whole", test_labels=False)
    downloads.write_nyud_labels(tmp_path / "labels")
    assert prepare("nyud", tmp_path / "whole", tmp_path / "labels") == 0
    assert files(tmp_path / "root/nyud") == files(data_root / "nyud")


@pytest.mark.parametrize("path", ["test/GT/{}.png", "labels/{}.mat"])
def test_nyuds_test_labels_are_found_in_other_forms(prepare, data_root, tmp_path, path):
    downloads.write_nyud(tmp_path / "a", test_labels=False)
    for name in NYUD_TEST:
        target = tmp_path / "b" / path.format(name)
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.suffix == ".png":
            downloads.save(target, ~scene(name)[1][0])
        else:
            shutil.copy(data_root / f"nyud/groundTruth/test/{name}.mat", target)
    assert prepare("nyud", tmp_path / "a", tmp_path / "b") == 0
    for name, info in infos(NYUDDataset(split="test")).items():
        np.testing.assert_array_equal(info["labels"].annotations(), scene(name)[1][:1])


def test_the_real_nyud_sample(prepare, real_data, tmp_path):
    downloads.write_nyud(tmp_path / "a", hha=False, test_labels=False)
    shutil.rmtree(tmp_path / "a/NYUD/test")
    shutil.copytree(real_data / "nyud-sample/img", tmp_path / "a/NYUD/test/Images")
    assert prepare("nyud", tmp_path / "a", real_data / "nyud-sample/gt") == 0
    drawn = np.asarray(Image.open(real_data / "nyud-sample/gt/img_5001.png"))
    stored = read_annotations(tmp_path / "root/nyud/groundTruth/test/img_5001.mat")
    np.testing.assert_array_equal(stored[0], drawn == 0)


def test_nyud_has_its_modalities_splits_and_tolerance(data_root):
    train, val, hha = (
        infos(NYUDDataset(data_root=data_root / "nyud", split=split, modality=modality))
        for split, modality in [("train", "rgb"), ("val", "rgb"), (["train", "val"], "hha")]
    )
    assert (len(val), sorted([*train, *val])) == (1, NYUD_TRAIN)
    for name, info in (train | val).items():
        np.testing.assert_array_equal(Image.open(info["img_path"]), scene(name)[0])
        np.testing.assert_array_equal(Image.open(hha[name]["img_path"]), 255 - scene(name)[0])
        np.testing.assert_array_equal(info["labels"].annotations(), scene(name)[1][:1])
        assert (info["source"], info["max_dist"]) == (hha[name]["source"], 0.011)


@pytest.mark.parametrize("task", ["edges", "boundaries"])
def test_multicue_keeps_each_annotator(data_root, task):
    found = infos(
        MulticueDataset(data_root=data_root / "multicue", task=task, split=["train", "test"])
    )
    assert sorted(found) == MULTICUE
    for name, info in found.items():
        expected = downloads.multicue_labels(name, task)
        np.testing.assert_array_equal(info["labels"].annotations(), expected)


def test_multicue_with_a_lost_annotator_is_refused(prepare, tmp_path, capsys):
    downloads.write_multicue(tmp_path / "a")
    next((tmp_path / "a").rglob("edges/*.3.png")).unlink()
    assert prepare("multicue", tmp_path / "a") == 1
    assert "has 5 labels of edges, but needs 6" in capsys.readouterr().err


def test_multicues_folds_are_fixed_and_divide_the_images(data_root):
    folds = RECIPES["multicue"].splits([f"{4100 + i}_left_0082" for i in range(100)])
    assert [len(set(names)) for names in folds.values()] == [20] * 3
    assert [names[0][:4] for names in folds.values()] == ["4103", "4103", "4108"]
    for fold in 1, 2, 3:
        train, test = (
            infos(MulticueDataset(data_root=data_root / "multicue", fold=fold, split=split))
            for split in ("train", "test")
        )
        assert (len(test), sorted([*train, *test])) == (2, MULTICUE)


def test_multicue_takes_pidinets_lists(data_root, tmp_path):
    test_list, train_list = tmp_path / "test_edge_set_1.lst", tmp_path / "train_pair_edge_set_1.lst"
    test_list.write_text("".join(f"../images_official/{name}.png\n" for name in MULTICUE[:3]))
    copies = [f"s{scale}/r0.0/{name}.png" for name in MULTICUE[5:] for scale in (0.5, 1.0)]
    train_list.write_text("".join(f"images/{each} gt/edge/{each}\n" for each in copies))

    def names(split, **lists):
        return sorted(
            infos(MulticueDataset(data_root=data_root / "multicue", split=split, **lists))
        )

    assert names("test", test_list=test_list) == MULTICUE[:3]
    assert names("train", test_list=test_list) == MULTICUE[3:]
    assert names("train", test_list=test_list, train_list=train_list) == MULTICUE[5:]
    assert names("test", train_list=train_list) == MULTICUE[:5]
    test_list.write_text("9999_left_0001.png")
    with pytest.raises(ValueError, match=r"lacks:\s+9999_left_0001"):
        names("train", test_list=test_list)


def test_pascal_keeps_the_originals_and_hed_bsds_every_copy(data_root):
    pascal = infos(PascalEdgeDataset(data_root / "pascal", split="train"))
    assert list(pascal) == ["2008_000002", "2010_005297"]
    np.testing.assert_array_equal(
        pascal["2008_000002"]["labels"].maps(), scene("2008_000002")[1][:1]
    )
    hed = infos(HEDBSDSDataset(data_root / "hed-bsds", split="train"))
    assert sorted(each["source"] for each in hed.values()) == 4 * ["bsds500/100075"] + 4 * [
        "bsds500/100080"
    ]
    mean = scene("100075")[1].mean(axis=0, keepdims=True)
    np.testing.assert_allclose(hed["0.0_1_0_100075"]["labels"].maps(), mean, atol=1 / 255)
