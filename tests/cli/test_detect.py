import errno
import sys
from pathlib import Path

import numpy as np
import pytest
from commands import run
from disks import disk_full_after
from downloads import save, scene
from PIL import Image

from mmseg_edge.apis import EdgeInferencer
from mmseg_edge.cli import main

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
    edges = thin >= inferencer.threshold
    assert 0 < edges.sum() < (soft >= inferencer.threshold).sum()
    for flags, expected in {
        (): np.rint(255 * thin),
        ("--soft",): np.rint(255 * soft),
        ("--binary",): 255 * edges,
        ("--binary", "--threshold=0.9"): 255 * (thin >= 0.9),
        ("--dark",): 255 - np.rint(255 * thin),
        ("--bits=16",): np.rint(65535 * thin),
        ("--overlay",): np.where(edges[..., None], (0, 255, 0), IMAGE),
        ("--multi-scale",): np.rint(255 * EdgeInferencer(scales=(0.5, 1, 1.5))(IMAGE)),
    }.items():
        picture, is_marked_thin = saved(*flags)
        np.testing.assert_array_equal(picture, expected)
        assert is_marked_thin == (flags not in [("--soft",), ("--overlay",)])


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
    ["--threshold=0.5", "--overlay --dark", "--scales 0", "--device=abacus", "--model=absent"],
)
def test_bad_settings_write_nothing(flags, capsys):
    assert detect("in", *flags.split()) == 1
    assert "error" in capsys.readouterr().err
    assert not Path("out").exists()


def test_another_photo_of_the_same_name_keeps_its_result_but_an_edited_one_does_not():
    save(Path("other/a.png"), IMAGE[:40])
    assert detect("in") == detect("other") == 0
    save(Path("in/a.png"), IMAGE[:50])
    assert detect("in") == 0
    assert [Image.open(f"out/{each}").height for each in names()] == [50, 40]


def test_results_beside_their_photos_are_not_taken_for_photos():
    save(Path("jpegs/a.jpg"), IMAGE)
    assert detect("jpegs", out="jpegs") == detect("jpegs", out="jpegs") == 0
    assert names("jpegs") == ["a.jpg", "a.png"]


def test_a_full_disk_stops_it_at_once(capsys, monkeypatch):
    for name in "bc":
        save(Path(f"in/{name}.png"), IMAGE)
    seen, predict = [], EdgeInferencer.__call__
    monkeypatch.setattr(
        EdgeInferencer, "__call__", lambda *a, **k: seen.append(1) or predict(*a, **k)
    )
    with disk_full_after(10):
        assert detect("in") == 1
    assert (len(seen), names()) == (1, [])
    assert f"[Errno {errno.ENOSPC}] cannot write out/a.png" in capsys.readouterr().err
