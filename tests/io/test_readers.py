import numpy as np
import pytest
from downloads import read_edge_map
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from matlab73 import save_v73
from PIL import Image
from scipy.io import savemat

from mmseg_edge.io import (
    Encoding,
    Labels,
    MapFolder,
    list_samples,
    read_annotations,
    write_annotations,
)
from mmseg_edge.io.photos import read_photo

shapes = array_shapes(min_dims=2, max_dims=2, min_side=2)


def image_in(mode):
    return lambda path, grey: Image.fromarray(grey).convert(mode).save(path)


def as_ucm(grey):
    ucm = np.ones(np.multiply(grey.shape, 2) + 1)
    ucm[2::2, 2::2] = grey / 255
    return {"ucm2": ucm, "other": np.eye(3)}


WRITERS = {
    **{f"{mode} çizgi.PNG": image_in(mode) for mode in ("L", "LA", "RGB", "RGBA", "P")},
    "rgb.TIF": image_in("RGB"),
    "a.gif": image_in("L"),
    "a.bmp": image_in("L"),
    "16.png": lambda path, grey: Image.fromarray(grey.astype(np.uint16) * 257).save(path),
    "16.tiff": lambda path, grey: Image.fromarray((grey * np.int64(257)).astype(">u2")).save(path),
    "float.tif": lambda path, grey: Image.fromarray(np.float32(grey / 255)).save(path),
    "float.npy": lambda path, grey: np.save(path, grey / 255),
    "batch.npy": lambda path, grey: np.save(path, grey[None, None]),
    "rgb.npy": lambda path, grey: np.save(path, np.dstack([grey / 255] * 3)),
    "plain.MAT": lambda path, grey: savemat(path, {"result": grey / 255, "n": 1}, appendmat=False),
    "plain73.mat": lambda path, grey: save_v73(path, {"E": grey}),
    "ucm.mat": lambda path, grey: savemat(path, as_ucm(grey)),
    "ucm73.mat": lambda path, grey: save_v73(path, as_ucm(grey)),
}


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=15)
@given(arrays(np.uint8, shapes))
def test_a_map_reads_the_same_however_it_is_saved(tmp_path_factory, name, grey):
    WRITERS[name](path := tmp_path_factory.getbasetemp() / name, grey)
    np.testing.assert_allclose(read_edge_map(path), grey / 255, rtol=1e-6)


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=15)
@given(arrays(bool, shapes))
def test_a_label_reads_the_same_however_it_is_saved(tmp_path_factory, name, mask):
    WRITERS[name](path := tmp_path_factory.getbasetemp() / name, np.uint8(255 * mask))
    np.testing.assert_array_equal(read_annotations(path), [mask])


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize(
    ("mode", "suffix"), [("L", "png"), ("P", "png"), ("1", "png"), ("L", "tif")]
)
def test_labels_and_maps_are_turned_as_their_photo_is(tmp_path, orientation, mode, suffix):
    exif, drawing = Image.Exif(), Image.fromarray(np.uint8(255 * (np.random.rand(6, 9) < 0.3)))
    exif[274] = orientation
    drawing.save(tmp_path / "photo.png", exif=exif)
    drawing.convert(mode).save(path := tmp_path / f"a.{suffix}", exif=exif)
    upright = read_photo(tmp_path / "photo.png")[..., 0] > 0
    np.testing.assert_array_equal(read_photo(path)[..., 0] > 0, upright)
    np.testing.assert_array_equal(read_annotations(path), [upright])
    np.testing.assert_array_equal(read_edge_map(path), upright)


@pytest.mark.parametrize("threshold", [None, 0.5])
@pytest.mark.parametrize(
    ("palette", "edge_index", "polarity"),
    [
        ([0, 0, 0, 128, 0, 0], 1, None),
        ([90, 90, 90, 0, 200, 200], 1, None),
        ([255, 255, 255, 0, 0, 0], 1, None),
        ([255, 255, 255, 0, 0, 0], 1, "dark"),
        ([255, 255, 255, 0, 0, 0], 0, None),
        ([0, 0, 0, 255, 255, 255], 0, "dark"),
    ],
)
def test_a_palette_label_of_two_classes_gives_its_edges(
    tmp_path, palette, edge_index, polarity, threshold
):
    edges = np.eye(9, dtype=bool)
    image = Image.fromarray(np.uint8(edges == edge_index))
    image.putpalette(palette)
    image.save(tmp_path / "a.png")
    labels = Labels((tmp_path / "a.png",), polarity, threshold=threshold)
    np.testing.assert_array_equal(labels.annotations(), [edges])


@pytest.mark.parametrize("mode", ["L", "RGB"])
def test_a_jpeg_map_is_close(tmp_path, mode):
    grey = np.tile(np.arange(0, 256, 4, dtype=np.uint8), (40, 1))
    image_in(mode)(tmp_path / "a.JPG", grey)
    np.testing.assert_allclose(read_edge_map(tmp_path / "a.JPG"), grey / 255, atol=0.02)


@given(st.integers(1, 7), shapes, st.booleans())
def test_annotations_survive_a_round_trip(tmp_path_factory, count, shape, is_v73):
    annotations = np.random.default_rng(0).random((count, *shape)) < 0.5
    path = tmp_path_factory.getbasetemp() / "labels.mat"
    if is_v73:
        cells = [{"Segmentation": np.ones(shape), "Boundaries": each} for each in annotations]
        save_v73(path, {"groundTruth": cells})
    else:
        write_annotations(path, annotations)
    np.testing.assert_array_equal(read_annotations(path), annotations)


@pytest.mark.parametrize("name", ["a.png", "a.npy", "a.mat"])
@pytest.mark.parametrize("contents", [b"", b"not what its name says" * 20])
def test_a_corrupt_map_is_named(tmp_path, name, contents):
    (tmp_path / name).write_bytes(contents)
    with pytest.raises(ValueError, match=f"{name}: cannot be read"):
        MapFolder(tmp_path, tmp_path, Encoding()).read("a")


@pytest.mark.parametrize(
    ("mode", "size", "fill", "message"),
    [
        ("RGB", (4, 4), (255, 0, 0), "colour"),
        ("LA", (4, 4), (255, 0), "transparent"),
        ("1", (5000, 5000), 0, "limit"),
    ],
)
def test_an_image_that_is_no_edge_map_is_refused(tmp_path, mode, size, fill, message):
    Image.new(mode, size, fill).save(tmp_path / "a.png")
    with pytest.raises(ValueError, match=message):
        read_edge_map(tmp_path / "a.png")


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ({"a": np.eye(3), "b": np.eye(3)}, "just one matrix"),
        ({"groundTruth": np.array([{"Edges": np.eye(3)}])}, "structs with `Boundaries`"),
        ({"mean": np.diag([0.5, 1])}, "not a mean"),
        ({"groundTruth": np.array([{"Boundaries": 7 * np.eye(3)}])}, "labels: must be 0.*7"),
    ],
)
def test_bad_annotations_are_named(tmp_path, contents, message):
    savemat(tmp_path / "a.mat", contents)
    with pytest.raises(ValueError, match=f"a.mat: .*{message}"):
        read_annotations(tmp_path / "a.mat")


def pair(folder, *names):
    (folder / "labels").mkdir()
    for name in names:
        (folder / ("labels" if name.endswith(".mat") else "") / name).touch()
    return [(a.name, b.name) for a, (b,) in list_samples(folder, folder / "labels")]


def test_pairing_skips_stray_files(tmp_path):
    assert pair(tmp_path, "1.PNG", "1.mat", "._1.png", "Thumbs.db") == [("1.PNG", "1.mat")]


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["1.png", "1.mat", "2.mat"], "same name for:\\s+.*2.mat"),
        (["1.png", "1.mat", "2.png"], "same name for:\\s+.*2.png"),
        (["1.png", "1.jpg", "1.mat"], "same image"),
        ([], "holds no"),
    ],
)
def test_pairing_leaves_nothing_over(tmp_path, names, message):
    with pytest.raises(ValueError, match=message):
        pair(tmp_path, *names)
