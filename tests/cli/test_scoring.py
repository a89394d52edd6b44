import json
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import gaussian_filter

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


def test_scoring_imports_no_openmmlab(save):
    save()
    script = (
        "import sys; from mmseg_edge.cli import main; assert main(['eval', 'maps', 'labels']) == 0;"
        "assert not {'mmseg', 'mmcv', 'mmengine', 'cv2', 'timm'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
