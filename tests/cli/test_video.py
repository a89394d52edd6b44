import re
import resource
import tracemalloc
from fractions import Fraction
from pathlib import Path

import cv2
import numpy as np
import pytest
from downloads import save
from PIL import Image, ImageSequence
from scipy import ndimage
from skimage import data

from mmseg_edge.apis import EdgeInferencer
from mmseg_edge.cli import main
from mmseg_edge.drawing import draw
from mmseg_edge.io.videos import read_video

av = pytest.importorskip("av")
NTSC = Fraction(30000, 1001)


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def squares(count=8, shape=(64, 96)):
    """A square that moves to the right, in the upper part."""
    frames = np.full((count, *shape, 3), 40, np.uint8)
    for step, frame in enumerate(frames):
        frame[10:34, 10 + 6 * (step % 8) : 34 + 6 * (step % 8)] = 220
    return frames


def film(name, frames, steps=None, prepare=lambda stream: None, **options):
    with av.open(name, "w", options=options) as container:
        stream = container.add_stream("libvpx" if name.endswith("webm") else "libx264", NTSC)
        stream.height, stream.width = frames[0].shape[:2]
        stream.pix_fmt = "yuv420p"
        prepare(stream)
        for step, picture in zip(steps or range(len(frames)), frames, strict=True):
            frame = av.VideoFrame.from_ndarray(picture, "rgb24")
            frame.pts = step
            container.mux(stream.encode(frame))
        container.mux(stream.encode())


def played(name):
    """The RGB frames, their times and the rate, as OpenCV's player has them."""
    player, frames, times = cv2.VideoCapture(str(name)), [], []
    while (frame := player.read()[1]) is not None:
        frames.append(frame[..., ::-1])
        times.append(player.get(cv2.CAP_PROP_POS_MSEC))
    return np.stack(frames), times, player.get(cv2.CAP_PROP_FPS)


def saved(folder):
    return np.stack([Image.open(each) for each in sorted(Path(folder).iterdir())])


def detect(line):
    return main(["detect", *line.split(), "--device=cpu"])


def everything():
    return sorted(str(each) for each in Path().rglob("*") if each.is_file())


@pytest.mark.parametrize(
    ("name", "out"), [("a.MP4", "b.webm"), ("a.mov", "o"), ("a.webm", "b.mov")]
)
def test_frames_rate_and_edges_are_kept(name, out):
    film(name, squares())
    assert detect(f"{name} --out {out} --line-width 3") == 0
    frames, times, rate = played("o/a.mp4" if out == "o" else out)
    assert (frames.shape, rate) == (squares().shape, pytest.approx(NTSC, abs=0.01))
    assert times == pytest.approx(played(name)[1], abs=1)
    expected = [draw(each, 3) for each in EdgeInferencer().strokes(squares())]
    assert abs(frames[..., 0] - np.array(expected, int)).mean() < 3
    assert (frames.min(), frames.max()) == (0, 255)


def test_uneven_times_are_kept():
    film("a.mp4", squares(5), steps=[0, 1, 5, 6, 20])
    assert detect("a.mp4 --out b.mp4") == 0
    assert played("b.mp4")[1] == pytest.approx([1000 * each / NTSC for each in (0, 1, 5, 6, 20)])


@pytest.mark.parametrize("degrees", [90, 180, 270])
@pytest.mark.parametrize("is_mirrored", [False, True])
def test_a_phones_rotation_is_applied(degrees, is_mirrored):
    film("a.mp4", squares(2), prepare=lambda s: s.set_display_rotation(degrees, hflip=is_mirrored))
    # FFmpeg's degrees go counter-clockwise, and it mirrors after turning.
    expected = np.rot90(squares()[0], degrees // 90)[:, :: -1 if is_mirrored else 1]
    with read_video(Path("a.mp4")) as video:
        assert abs(next(iter(video.frames)).picture - expected.astype(int)).mean() < 3


def test_an_overlay_keeps_its_colours_and_an_odd_size():
    frames = squares(2, (63, 97))
    frames[:, 45:] = 200, 60, 30
    for number, frame in enumerate(frames):
        save(Path(f"in/{number}.png"), frame)
    assert detect("in --out a.mp4 --overlay --fps 12") == 0
    found, _, rate = played("a.mp4")
    assert (found.shape, rate) == (frames.shape, 12)
    assert abs(found[0, 55, 50] - np.array([200, 60, 30])).max() < 5


def test_a_gif_keeps_its_delays_and_replaces_its_own_result():
    first, *rest = map(Image.fromarray, squares(3))
    first.save("a.gif", save_all=True, append_images=rest, duration=[50, 200, 120])
    assert detect("a.gif --out b.gif") == detect("a.gif --out b.gif --binary --dark") == 0
    frames = [each.convert("L") for each in ImageSequence.Iterator(Image.open("b.gif"))]
    assert [each.info["duration"] for each in frames] == [50, 200, 120]
    np.testing.assert_array_equal(frames[0], ~draw(EdgeInferencer().strokes(first)))


def test_a_folders_frames_are_counted_as_numbers_and_others_files_are_spared(capsys):
    for number, frame in enumerate(squares(4), 8):
        save(Path(f"in/frame {number}.png"), frame)
    assert detect("in --out o --frames") == 0
    Path("o/in/.DS_Store").touch()
    assert detect("in --out o --frames --binary") == 0
    centres = [np.nonzero(each)[1].mean() for each in saved("o/in")]
    assert np.diff(centres) == pytest.approx([6] * 3, abs=1)
    Path("o/in/notes.txt").write_text("mine")
    assert detect("in --out o --frames --overwrite") == 1
    assert len(list(Path("o/in").iterdir())) == 5
    save(Path("in/frame 12.png"), squares()[0, :50])
    assert detect("in --out a.mp4") == 1
    assert "frame 12.png differs in size" in capsys.readouterr().err


def test_drawings_of_a_video_are_a_file_for_each_frame():
    film("a.mp4", squares(2))
    assert detect("a.mp4 --out o --svg") == 0
    assert detect("a.mp4 --out b.svg") == detect("a.mp4 --out b.png") == 1
    assert detect("a.mp4 --out o --frames") == 1
    assert everything() == ["a.mp4", "o/a/000001.svg", "o/a/000002.svg"]


@pytest.mark.parametrize("name", ["a.mp4", "a.webm"])
@pytest.mark.parametrize("harm", ["cut", "zeros", "playlist"])
def test_a_damaged_file_is_named_and_leaves_nothing(name, harm, capsys):
    noise = np.random.default_rng(0).integers(256, size=(30, 64, 64, 3), dtype=np.uint8)
    film(
        name,
        noise,
        **({"movflags": "faststart"} if name == "a.mp4" else {"cluster_time_limit": "150"}),
    )
    film("good.mp4", squares(2))
    whole = Path(name).read_bytes()
    start, gap = whole[: len(whole) * 2 // 3], len(whole) // 6
    harmed = {
        "cut": start,
        "zeros": start + bytes(gap) + whole[len(start) + gap :],
        "playlist": b"ffconcat version 1.0\nfile good.mp4\n",
    }
    Path(name).write_bytes(harmed[harm])
    assert detect(f"{name} good.mp4 --out o") == detect(f"{name} --out o --frames") == 1
    assert capsys.readouterr().err.count(f"{name}: cannot be read") == 2
    assert everything() == [name, "good.mp4", "o/good.mp4"]


def test_a_full_disk_keeps_the_earlier_result(capsys):
    film("a.mp4", squares())
    assert detect("a.mp4 --out b.mp4") == 0
    earlier = Path("b.mp4").read_bytes()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        assert detect("a.mp4 --out b.mp4 --binary") == 1
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "cannot write b.mp4: File too large" in capsys.readouterr().err
    assert (everything(), Path("b.mp4").read_bytes()) == (["a.mp4", "b.mp4"], earlier)


def test_the_next_run_clears_up_after_a_killed_one(monkeypatch):
    film("a.mp4", squares(2))
    with monkeypatch.context() as killed:
        killed.setattr("mmseg_edge.io.writing._remove", lambda _: None)
        killed.setattr(Path, "replace", lambda *_: None)
        detect("a.mp4 --out o --frames")
    assert ".unfinished" in everything()[1]
    assert detect("a.mp4 --out o --frames") == 0
    assert everything() == ["a.mp4", "o/a/000001.png", "o/a/000002.png"]


@pytest.mark.parametrize("out", ["b.mp4", "b.webm"])
def test_a_converted_copy_of_a_result_is_not_taken_for_it(out):
    film("a.mp4", squares(2))
    assert detect(f"a.mp4 --out {out}") == detect(f"a.mp4 --out {out}") == 0
    with av.open(out) as result, av.open(f"copy-{out}", "w") as copy:
        copy.metadata.update(result.metadata)
        stream = copy.add_stream_from_template(result.streams.video[0])
        for packet in filter(lambda each: each.size, result.demux()):
            packet.stream = stream
            copy.mux(packet)
    assert detect(f"a.mp4 --out copy-{out} --overwrite") == 1


def test_an_avi_files_reordered_frames_keep_their_pace():
    film("a.avi", squares())
    with read_video(Path("a.avi")) as video:
        assert [each.start * NTSC for each in video.frames] == list(range(8))


def test_a_gif_too_fast_to_play_is_refused_and_a_folders_videos_are_mentioned(capsys):
    save(Path("in/1.png"), squares()[0])
    film("in/a.mp4", squares(2))
    assert detect("in --out a.gif --fps 60000/1001") == 1
    assert re.search(r"(?s)in/\*\.mp4.*at most 50", capsys.readouterr().err)


def test_no_other_video_is_replaced():
    film("a.mp4", squares(2))
    film("b.mp4", squares(3))
    assert detect("a.mp4 --out .") == detect("a.mp4 --out b.mp4 --overwrite") == 1
    assert len(played("b.mp4")[0]) == 3


@pytest.mark.parametrize(("size", "grain"), [("auto", 4), ("120", 4), ("auto", 12)])
def test_noise_does_not_flicker_and_a_moving_object_leaves_no_trail(size, grain):
    scene, noise = data.coffee()[::2, ::2].astype(float), np.random.default_rng(0)
    scene = np.vstack([np.full((90, 300, 3), 120), scene])
    for step in range(8):
        frame = scene + noise.normal(0, grain, scene.shape)
        frame[25:60, 20 + 25 * step : 55 + 25 * step] += 40
        save(Path(f"in/{step}.png"), frame.clip(0, 255).astype(np.uint8))
    flags = f"--binary --size {size}"
    assert detect(f"in --out o --frames {flags}") == detect(f"in --out alone {flags}") == 0
    steady, alone = saved("o/in") > 0, saved("alone") > 0

    def flicker(lines):
        return (lines[1:] ^ lines[:-1]).sum() / lines[1:].sum()

    assert flicker(steady[:, 110:]) < 0.01 < 0.05 < flicker(alone[:, 110:])
    for lines, expected in zip(steady[:, :80], alone[:, :80], strict=True):
        assert ndimage.distance_transform_edt(~expected)[lines].max() <= 2
        assert ndimage.distance_transform_edt(~lines)[expected].max() <= 2


def test_memory_does_not_grow_with_the_length():
    peaks = []
    for count in 2, 20, 120:
        film(f"{count}.mp4", squares(count))
        tracemalloc.start()
        assert (
            detect(f"{count}.mp4 --out o --model {Path(__file__).parents[1]}/released/plain.onnx")
            == 0
        )
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] - peaks[1] < squares(100).nbytes / 2
