import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from disks import disk_full_after
from PIL import Image
from scipy.ndimage import gaussian_filter, grey_dilation

from mmseg_edge.benchmark import evaluation
from mmseg_edge.cli import main
from mmseg_edge.io import read_annotations, write_edge_map


@pytest.fixture
def save(data_root, tmp_path, monkeypatch):
    """Write `maps` and `labels` below the current folder, each through a function."""
    monkeypatch.chdir(tmp_path)

    def write(of_map=lambda x: x, of_label=lambda x: x, maps="maps"):
        for path in sorted((data_root / "bsds500/groundTruth/val").iterdir()):
            annotators = read_annotations(path)
            soft = gaussian_filter(annotators[0].astype(float), 1)
            files = {f"{maps}/{path.stem}.png": of_map(np.uint8(255 * soft / soft.max()))}
            for number, each in enumerate(annotators):
                files[f"labels/{path.stem}_{number}.png"] = of_label(np.uint8(255 * each))
            for name, values in files.items():
                (tmp_path / name).parent.mkdir(exist_ok=True)
                Image.fromarray(values).save(name)

    return write


def evaluated(*flags, maps="maps", labels="labels"):
    assert main(["eval", maps, str(labels), "--json", f"{maps}.json", *flags]) == 0
    with open(f"{maps}.json") as file:
        return json.load(file)


def refusal(capsys, *arguments):
    capsys.readouterr()
    assert main(list(arguments or ["eval", "maps", "labels"])) == 1
    printed = capsys.readouterr()
    assert not printed.out
    return printed.err


def test_an_image_for_each_annotator_equals_the_mat_files(save, data_root):
    save()
    assert evaluated() == evaluated(labels=data_root / "bsds500/groundTruth/val")


def test_settings_are_passed_on_and_recorded(save):
    save()
    written = evaluated("--protocol=NYUD", "--thresholds=5", "--nms-radius=2", "--no-thinning")
    expected = {"nms": True, "max_dist": 0.011, "thresholds": 5, "nms_radius": 2, "thinning": False}
    assert written["settings"].items() >= expected.items()
    assert len(written["recall"]) == 5
    assert evaluated("--protocol=nyud", "--max-dist=0.02")["settings"]["max_dist"] == 0.02


@pytest.mark.parametrize(
    ("changes", "flag", "value"),
    [
        ({"of_map": lambda x: 255 - x}, "--map-polarity", "dark"),
        ({"of_label": lambda x: 255 - x}, "--label-polarity", "dark"),
        ({"of_map": lambda x: x.astype(np.uint16)}, "--map-scale", "255"),
        ({"of_map": lambda x: x.astype(np.uint16) * 16}, "--map-scale", "4080"),
    ],
)
def test_unusual_files_are_refused_until_a_flag_explains_them(save, capsys, changes, flag, value):
    save()
    expected = evaluated()
    save(**changes)
    assert flag in refusal(capsys)
    assert evaluated(flag, value) == expected


@pytest.mark.parametrize(
    ("name", "kind"), [("maps/0007.png", "map"), ("labels/0007_0.png", "label")]
)
def test_one_inverted_file_is_refused_under_either_polarity(save, capsys, name, kind):
    save()
    Image.fromarray(255 - np.array(Image.open(name))).save(name)
    assert f"{name}: looks dark on white" in refusal(capsys)
    assert "looks bright" in refusal(capsys, "eval", "maps", "labels", f"--{kind}-polarity=dark")


def test_0_and_1_saved_as_8_bits_needs_its_scale(save, capsys):
    save(lambda x: np.uint8(x > 150) * 255)
    expected = evaluated()
    save(lambda x: np.uint8(x > 150))
    assert "--map-scale" in refusal(capsys)
    assert evaluated("--map-scale=1") == expected


def test_maps_marked_as_thin_are_not_suppressed_and_do_not_mix_with_others(save, tmp_path, capsys):
    save()
    expected = evaluated("--no-nms")
    for path in sorted(tmp_path.glob("maps/*")):
        write_edge_map(path, np.array(Image.open(path)), is_thin=True)
    assert evaluated() == expected
    Image.open(path).copy().save(path)
    assert "0008.png is not marked" in refusal(capsys)
    assert evaluated("--no-nms") == expected


@pytest.mark.parametrize("background", [100, 126, 170])
def test_grey_maps_pass(save, background):
    save(lambda x: background + x // 3)
    assert evaluated()["ods"] > 0.5


@pytest.mark.parametrize("value", [0, 255])
def test_empty_and_full_maps_are_scored(save, value):
    save(lambda x: np.full_like(x, value))
    assert evaluated("--crisp", "--by-certainty")["ods"] < 0.1


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:300]), "cannot be read"),
        (lambda path: Image.open(path).transpose(Image.TRANSPOSE).save(path), "transposed"),
        (lambda path: Image.new("L", (9, 9)).save(path), "differ in size"),
        (lambda path: Image.open(path).save(path.with_suffix(".JPG")), "same image"),
    ],
)
def test_one_bad_file_is_found_before_any_scoring(
    save, capsys, tmp_path, monkeypatch, spoil, cause
):
    save()
    spoil(tmp_path / "maps/0008.png")
    monkeypatch.setattr(evaluation, "measure", lambda *_: pytest.fail("scoring began"))
    message = refusal(capsys)
    assert "0008.png" in message
    assert cause in message


def test_a_second_run_leaves_nothing_stale(save, tmp_path):
    save()
    first = evaluated("--error-maps=errors", "--matlab=text", "--per-image")
    assert len(list(tmp_path.glob("errors/*"))) == 3
    (tmp_path / "errors/mine.png").touch()
    Image.new("L", (129, 97)).save("maps/0007.png")
    second = evaluated("--error-maps=errors", "--worst=1", "--matlab=text")
    assert first["ods"] > second["ods"] == pytest.approx(np.loadtxt("text/eval_bdry.txt")[3], 1e-5)
    assert sorted(p.name for p in tmp_path.glob("errors/*")) == ["1_0007.errors.png", "mine.png"]


@pytest.mark.parametrize("flag", ["--error-maps=maps", "--json=maps/0006.png", "--max-dist=4"])
def test_harmful_flags_are_refused(save, capsys, flag):
    save()
    assert flag.split("=")[1] in refusal(capsys, "eval", "maps", "labels", flag)


def test_compare_takes_results_or_folders(save, capsys):
    save()
    save(lambda x: np.roll(x, 9, axis=0), maps="shifted")
    evaluated(), evaluated(maps="shifted")
    printed = []
    for arguments in ["maps.json", "shifted.json"], ["maps", "shifted.json", "labels"]:
        capsys.readouterr()
        assert main(["compare", *arguments]) == 0
        printed.append(capsys.readouterr().out.splitlines()[5:8])
    assert printed[0] == printed[1]
    assert printed[0][0].endswith("A is better")
    assert "labels" in refusal(capsys, "compare", "maps", "shifted")


def test_compare_adds_the_crisp_scores_of_results_that_have_them(save, capsys):
    save()
    save(lambda x: np.maximum(x, np.roll(x, 1, axis=0)), maps="thick")
    evaluated("--crisp"), evaluated("--crisp", maps="thick")
    assert main(["compare", "maps.json", "thick.json"]) == 0
    assert capsys.readouterr().out.partition("\nCrisp\n")[2].split("\n")[0].endswith("A is better")


@pytest.mark.parametrize(
    ("suffix", "start"), [("png", b"\x89PNG"), ("PDF", b"%PDF"), ("svg", b"<?x")]
)
def test_plot_writes_each_format(save, tmp_path, suffix, start):
    save()
    evaluated("--matlab=text")
    assert main(["plot", "maps.json", "text", "--out", f"figures/pr.{suffix}"]) == 0
    assert (tmp_path / f"figures/pr.{suffix}").read_bytes().startswith(start)


def test_it_says_how_many_annotators_it_read(save, capsys):
    save()
    Path("labels/0007_3.png").unlink()
    evaluated()
    assert capsys.readouterr().out.startswith(
        "3 images, 3 to 4 annotators each (11 in all), tolerance 0.0075, 99 thresholds, "
        "NMS of radius 1, thinning\n"
    )


def test_thick_labels_are_refused_until_a_flag_says_how_to_score_them(save, capsys):
    save()
    expected = evaluated("--max-dist=0.02")["ods"]
    save(of_label=lambda x: grey_dilation(x, 3))
    message = refusal(capsys)
    assert all(each in message for each in ("0006_0.png", "pixels wide", "--thick-labels"))
    thinned = evaluated("--max-dist=0.02", "--thick-labels=thin", "--error-maps=errors")
    assert thinned["ods"] == pytest.approx(expected, abs=0.02)
    assert evaluated("--max-dist=0.02", "--thick-labels=keep")["ods"] < expected - 0.3


@pytest.mark.parametrize("flags", [[], ["--thick-labels=thin"]])
@pytest.mark.parametrize("with_lines", [False, True])
def test_a_filled_region_is_refused_by_its_file(save, capsys, flags, with_lines):
    save()
    lines = with_lines & (np.array(Image.open("labels/0007_1.png")) > 0)
    Image.fromarray(lines | (np.hypot(*np.ogrid[-48:49, -64:65]) < 15)).save("labels/0007_1.png")
    message = refusal(capsys, "eval", "maps", "labels", *flags)
    assert "error: labels/0007_1.png: the labels look like filled regions" in message


@pytest.mark.parametrize("depth", [np.uint8, np.uint16])
def test_one_map_of_a_smaller_scale_among_others_is_refused(save, capsys, depth):
    save(lambda x: (x > 150) * depth(np.iinfo(depth).max))
    shallow = np.array(Image.open("maps/0007.png")).astype(depth) // depth(
        np.iinfo(depth).max // (1 if depth is np.uint8 else 255)
    )
    Image.fromarray(shallow).save("maps/0007.png")
    assert "0007.png" in refusal(capsys)
    evaluated(f"--map-scale={np.iinfo(depth).max}")
    # A map of ours that found next to nothing is what it is.
    write_edge_map(Path("maps/0007.png"), shallow)
    evaluated()


def test_results_for_shifted_labels_are_neither_compared_nor_plotted_together(save, capsys):
    save()
    evaluated("--matlab=text")
    save(of_label=lambda x: np.roll(x, 3, axis=0), maps="same")
    evaluated(maps="same")
    assert "different labels" in refusal(capsys, "compare", "maps.json", "same.json")
    assert "--mixed" in refusal(capsys, "plot", "maps.json", "same.json", "--out=a.png")
    assert main(["plot", "maps.json", "same.json", "--out=a.png", "--mixed"]) == 0
    Path("two.lst").write_text("0006\n0007")
    evaluated("--only=two.lst")
    assert "has 3 images" in refusal(capsys, "plot", "maps.json", "text", "--out=b.png")


def test_nyuds_labels_bring_its_protocol_by_any_path(data_root, tmp_path, monkeypatch):
    shutil.copytree(data_root / "nyud", tmp_path / "other disk")
    (tmp_path / "nyud").symlink_to("other disk")
    (tmp_path / "link").symlink_to("nyud/groundTruth/test")
    for path in tmp_path.glob("link/*"):
        write_edge_map(
            tmp_path / f"maps/{path.stem}.png", np.uint8(255 * read_annotations(path)[0])
        )
    monkeypatch.chdir(tmp_path / "nyud/images")
    for labels in tmp_path / "nyud/groundTruth/test", "../groundTruth/test", tmp_path / "link":
        settings = evaluated(maps=str(tmp_path / "maps"), labels=labels)["settings"]
        assert (settings["max_dist"], settings["nms_radius"]) == (0.011, 2)


def test_nyuds_labels_are_known_outside_a_prepared_folder(real_data, tmp_path):
    (tmp_path / "one.lst").write_text("img_5001")
    folders = (str(real_data / "nyud-sample" / each) for each in ("hed", "gt"))
    flags = "--map-polarity=dark", "--label-polarity=dark", f"--only={tmp_path}/one.lst"
    assert main(["eval", *folders, *flags, f"--json={tmp_path}/a.json"]) == 0
    assert json.loads((tmp_path / "a.json").read_text())["settings"]["max_dist"] == 0.011


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("eval maps labels --json=out/a.json", "a.json"),
        ("eval maps labels --matlab=out", "eval_bdry_thr.txt"),
        ("eval maps labels --error-maps=out --worst=1 --only=one.lst", "1_0006.errors.png"),
        *((f"plot maps.json --out=out/a.{kind}", f"a.{kind}") for kind in ("png", "pdf", "svg")),
    ],
)
def test_a_writer_replaces_its_own_file_and_no_other(save, capsys, command, name):
    save()
    evaluated()
    Path("one.lst").write_text("0006")
    assert main(command.split()) == main(command.split()) == 0
    Path("out", name).write_text("0.5 0.5 0.5 0.5")
    assert main(command.split()) == 1
    assert f"{name} is in the way" in capsys.readouterr().err
    assert Path("out", name).read_text() == "0.5 0.5 0.5 0.5"


def test_a_failed_write_keeps_the_earlier_matlab_files_and_a_cut_curve_is_refused(save, capsys):
    save()
    evaluated("--matlab=text")
    before = {path: path.read_bytes() for path in Path("text").iterdir()}
    with disk_full_after(2000):
        assert main(["eval", "maps", "labels", "--matlab=text", "--no-nms"]) == 1
    assert {path: path.read_bytes() for path in Path("text").iterdir()} == before
    curve = Path("text/eval_bdry_thr.txt")
    curve.write_text("\n".join(curve.read_text().splitlines()[:33]))
    assert "cut short" in refusal(capsys, "plot", "text", "--out=a.png")


def test_scoring_imports_no_openmmlab(save):
    save()
    script = (
        "import sys; from mmseg_edge.cli import main; assert main(['eval', 'maps', 'labels']) == 0;"
        "assert not {'mmseg', 'mmcv', 'mmengine', 'cv2', 'timm'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
