import errno
import re
import signal
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from commands import REPOSITORY, run
from disks import disk_full_after
from downloads import save, scene
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from mmseg_edge.apis import EdgeInferencer
from mmseg_edge.apis.jobs import Outputs, plan_jobs
from mmseg_edge.cli import main
from mmseg_edge.drawing import draw, to_svg
from mmseg_edge.io.writing import written_whole
from mmseg_edge.prediction.onnx_network import OnnxNetwork
from mmseg_edge.prediction.predictor import photo_workers

IMAGE = scene("a")[0]


@pytest.fixture(autouse=True)
def _one_photo(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(Path("in/a.png"), IMAGE)


def detect(*arguments, out="out"):
    return main(["detect", *arguments, "--out", out])


def names(folder="out"):
    return sorted(path.name for path in Path(folder).iterdir())


def test_the_command_says_only_what_it_wrote():
    save(Path("in/照片 1.JPG"), IMAGE[:38, :47])
    printed = run(sys.executable, "-m", "mmseg_edge.cli", "detect", "in", "--out", "résultats")
    assert printed == "Wrote 2 files to résultats\n"
    assert Image.open("résultats/照片 1.png").size == (47, 38)


def test_each_option_gives_its_picture():
    def saved(*flags):
        assert detect("in/a.png", *flags) == 0
        with Image.open("out/a.png") as picture:
            return np.asarray(picture), picture.info.get("mmseg-edge:nms") == "applied"

    inferencer = EdgeInferencer()
    thin, soft = inferencer(IMAGE), inferencer(IMAGE, soft=True)
    strokes = inferencer.strokes(IMAGE)
    edges = draw(strokes) > 0
    assert 0 < edges.sum() < (soft >= inferencer.threshold).sum()
    for flags, expected in {
        (): np.rint(255 * thin),
        ("--soft",): np.rint(255 * soft),
        ("--binary",): 255 * edges,
        ("--binary", "--threshold=0.9"): draw(inferencer.strokes(IMAGE, 0.9)),
        ("--binary", "--bits=16", "--dark"): 65535 * ~edges,
        ("--line-width=2.5",): draw(strokes, 2.5),
        ("--regions",): inferencer.regions(IMAGE).cut(),
        ("--regions", "--count=3"): inferencer.regions(IMAGE).cut(count=3),
        ("--regions", "--threshold=0.1"): inferencer.regions(IMAGE).cut(0.1),
        ("--dark",): 255 - np.rint(255 * thin),
        ("--bits=16",): np.rint(65535 * thin),
        ("--overlay",): np.where(edges[..., None], (0, 255, 0), IMAGE),
        ("--size=50",): np.rint(255 * inferencer(IMAGE, size=50)),
        ("--multi-scale",): np.rint(255 * EdgeInferencer(scales=(0.5, 1, 1.5))(IMAGE)),
    }.items():
        picture, is_marked_thin = saved(*flags)
        np.testing.assert_array_equal(picture, expected)
        assert is_marked_thin == (not re.search("soft|overlay|width|regions", "".join(flags)))


def test_one_inputs_result_may_be_named():
    save(Path("b.png"), IMAGE[:40])
    assert detect("in", out="a.SVG") == detect("in", "--line-width=2", out="a.SVG") == 0
    assert Path("a.SVG").read_text().startswith(to_svg(EdgeInferencer().strokes(IMAGE), 2))
    assert detect("in/a.png", out="new/c.png") == 0
    assert detect("b.png", out="new/c.png") == detect("in", "b.png", out="d.png") == 1
    assert detect("in", "--svg", out="d.png") == detect("in", "--soft", out="d.svg") == 1
    assert (
        detect("in", out="d.jpg") == detect("in", out="d.dxf") == detect("b.png", out="d.mp4") == 1
    )
    assert detect("in", "--overwrite", out="b.png") == detect("b.png", out="b.png") == 1
    assert Image.open("new/c.png").height == 70
    assert detect("b.png", "--overwrite", out="new/c.png") == 0
    assert Image.open("new/c.png").height == 40
    assert names(".") == ["a.SVG", "b.png", "in", "new"]


@pytest.mark.parametrize(
    "flag", ["binary", "line-width=2", "overlay", "svg", "regions", "hierarchy"]
)
def test_blank_noisy_and_narrow_images_give_valid_drawings(flag):
    noise = np.random.default_rng(0).integers(256, size=(60, 900, 3), dtype=np.uint8)
    images = [0 * IMAGE, 0 * IMAGE + 128, noise[:, :80], noise[:1], noise[:, :1], noise[:1, :1]]
    for number, image in enumerate(images):
        save(Path(f"odd/{number}.png"), image)
    for size in "auto", "30":
        assert detect("odd", f"--{flag}", f"--size={size}") == 0
        assert len(names()) == len(images)
        if flag == "svg":
            paths = [len(ElementTree.parse(f"out/{each}").getroot()[0]) for each in names()]
            assert paths[:2] == [0, 0]
        elif flag != "hierarchy":
            pictures = [np.array(Image.open(f"out/{each}")) for each in names()]
            assert [each.shape[:2] for each in pictures] == [each.shape[:2] for each in images]
            assert np.ptp(pictures[0]) == np.ptp(pictures[1]) == 0


def test_an_unreadable_file_is_reported_and_the_rest_are_done(capsys):
    Path("in/0.jpg").write_text("not a photo")
    Path("in/1.png").write_bytes(Path("in/a.png").read_bytes()[:999])
    Path("in/Thumbs.db").write_text("stray")
    assert detect("in", "absent.jpg") == 1
    message = capsys.readouterr().err
    assert all(each in message for each in ("0.jpg", "1.png", "absent.jpg", "3 of 4"))
    assert names() == ["a.png"]


def test_images_of_one_stem_never_share_an_output():
    save(Path("in/a.jpg"), IMAGE[:40])
    assert detect("in", "in/a.jpg") == 0
    assert names() == ["a.jpg.png", "a.png.png"]
    assert detect("in/a.jpg", out="apart") == detect("in/a.png", out="apart") == 0
    assert [Image.open(f"apart/{each}").height for each in names("apart")] == [40, 70]
    save(Path("other/a.png"), IMAGE)
    assert detect("in/a.png", "other/a.png", out="never") == 1
    assert not Path("never").exists()


def test_no_photo_is_ever_overwritten():
    before = Path("in/a.png").read_bytes()
    save(Path("a.jpg"), IMAGE)
    Path("link").symlink_to("in")
    assert detect("in", out="in") == detect("in", out="link") == detect("a.jpg", out="in") == 1
    assert Path("in/a.png").read_bytes() == before


@pytest.mark.parametrize(
    "flags",
    [
        "--threshold=0.5",
        "--overlay --dark",
        "--soft --line-width=2",
        "--line-width=0",
        "--svg --threshold=nan",
        "--count=3",
        "--regions --count=0",
        "--regions --count=3 --threshold=0.5",
        "--fps=0",
        "--scales 0",
        "--size=3",
        "--size=big",
        "--device=abacus",
        "--model=absent",
    ],
)
def test_bad_settings_write_nothing(flags, capsys):
    assert detect("in", *flags.split()) == 1
    assert "error" in capsys.readouterr().err
    assert not Path("out").exists()


def test_only_a_photos_own_result_is_replaced(capsys):
    """A card that is used again gives new photos the paths of old ones."""
    for height in 70, 40, 50, 70, 40, 50:
        save(Path("in/a.png"), IMAGE[:height])
        assert detect("in") == 0
        assert ("--overwrite" in capsys.readouterr().err) == (height != 70)
    assert sorted(Image.open(f"out/{each}").height for each in names()) == [40, 50, 70]
    assert Image.open("out/a.png").height == 70
    assert detect("in", "--overwrite") == 0
    assert Image.open("out/a.png").height == 50


@pytest.mark.parametrize("out", ["a.svg", "a.png"])
def test_an_edited_result_is_kept_though_its_editor_kept_the_marks(out, capsys):
    assert detect("in", out=out) == detect("in", out=out) == 0
    if out == "a.svg":
        Path(out).write_text(Path(out).read_text().replace("#000", "#f00"))
    else:
        Image.open(out).verify()
        with Image.open(out) as picture:
            chunks = PngInfo()
            for item in picture.text.items():
                chunks.add_text(*item)
            picture.rotate(180).save(out, pnginfo=chunks)
    edited = Path(out).read_bytes()
    assert detect("in", out=out) == 1
    assert "has been edited" in capsys.readouterr().err
    assert Path(out).read_bytes() == edited
    assert detect("in", "--overwrite", out=out) == detect("in", out=out) == 0


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_leaves_nothing_unfinished(name, monkeypatch):
    def stopped(*_):
        with written_whole(Path("out/a.mp4")) as unfinished:
            unfinished.touch()
            signal.getsignal(number)(number, None)

    number = getattr(signal, name)
    earlier = signal.signal(number, signal.SIG_DFL)
    monkeypatch.setattr("mmseg_edge.apis.detect.detect_files", stopped)
    with pytest.raises(SystemExit):
        detect("in")
    assert (signal.signal(number, earlier), names()) == (signal.SIG_DFL, [])


def test_photos_that_begin_alike_keep_their_own_results():
    photo = np.zeros((700, 700, 3), np.uint8)
    save(Path("first/b.bmp"), photo)
    photo[:50] = 255
    save(Path("second/b.bmp"), photo)
    starts = {Path(each, "b.bmp").read_bytes()[: 1 << 20] for each in ("first", "second")}
    assert len(starts) == 1
    assert detect("first") == detect("second") == 0
    assert names() == ["b.bmp.png", "b.png"]


def test_a_result_that_appears_meanwhile_is_kept(monkeypatch):
    save(Path("other/a.png"), IMAGE[:40])
    planned = plan_jobs([Path("in")], Outputs(Path("out")))
    assert detect("other") == 0
    monkeypatch.setattr("mmseg_edge.apis.jobs.plan_jobs", lambda *_: planned)
    assert detect("in") == 1
    assert Image.open("out/a.png").height == 40


def test_so_is_one_that_appears_while_it_writes(monkeypatch):
    def encode(*arguments, **options):
        Path("out/a.png").write_text("another command's")
        encode_alone(*arguments, **options)

    Path("out").mkdir()
    encode_alone = Image.Image.save
    monkeypatch.setattr(Image.Image, "save", encode)
    assert detect("in") == 1
    assert (names(), Path("out/a.png").read_text()) == (["a.png"], "another command's")


def test_a_photo_that_would_grow_too_large_is_refused_and_the_rest_are_done(capsys):
    save(Path("in/0.png"), np.zeros((5001, 5000), np.uint8))
    assert detect("in", "--scales=4") == 1
    assert "0.png: it would grow to 400,080,000 pixels" in capsys.readouterr().err
    assert names() == ["a.png"]


def test_overwriting_spares_files_that_are_not_results():
    save(Path("out/a.png"), IMAGE[:9])
    assert detect("in", "--overwrite") == 1
    assert Image.open("out/a.png").height == 9


def test_the_list_of_models_has_the_scores_of_the_docs(capsys):
    assert main(["models"]) == 0
    printed, page = capsys.readouterr().out, (REPOSITORY / "docs/bundled-model.md").read_text()
    assert all(each in printed for each in ("bundled", " MB", "Apache"))
    rows = [line for line in page.splitlines() if re.match(r"\| `(bundled|large|pico)` \|", line)]
    documented = [f"{float(each):.3f}" for each in re.findall(r"\.\d{4}", "".join(rows))]
    assert re.findall(r"0\.\d{3}", printed) == documented


def test_results_beside_their_photos_are_not_taken_for_photos():
    save(Path("jpegs/a.jpg"), IMAGE)
    assert detect("jpegs", out="jpegs") == detect("jpegs", out="jpegs") == 0
    assert names("jpegs") == ["a.jpg", "a.png"]


def test_a_full_disk_stops_it_at_once(capsys, monkeypatch):
    for number in range(40):
        save(Path(f"in/b{number}.png"), IMAGE)
    seen, score = [], OnnxNetwork.score
    monkeypatch.setattr(OnnxNetwork, "score", lambda *a: seen.append(1) or score(*a))
    with disk_full_after(10):
        assert detect("in", "--device=cpu") == 1
    # Only those that were under way in other threads.
    assert len(seen) <= photo_workers() + 1
    assert names() == []
    assert f"[Errno {errno.ENOSPC}] cannot write out/a.png" in capsys.readouterr().err
