import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image
from scipy.io import savemat

from mmseg_edge.io import pair_by_stem, read_annotations, read_edge_map, write_annotations

shapes = array_shapes(min_dims=2, max_dims=2, min_side=2)


@given(
    arrays(np.uint8, shapes), st.sampled_from(["L", "LA", "RGB", "RGBA", "P", "16", "npy", "ucm"])
)
def test_a_map_reads_the_same_however_it_is_saved(tmp_path_factory, grey, form):
    path = tmp_path_factory.getbasetemp() / "kenar çizgisi.PNG"
    if form == "npy":
        np.save(path := path.with_suffix(".npy"), grey / 255)
    elif form == "ucm":
        ucm = np.ones(np.multiply(grey.shape, 2) + 1)
        ucm[2::2, 2::2] = grey / 255
        savemat(path := path.with_suffix(".mat"), {"ucm2": ucm})
    elif form == "16":
        Image.fromarray(grey.astype(np.uint16) * 257).save(path)
    else:
        Image.fromarray(grey).convert(form).save(path)
    np.testing.assert_allclose(read_edge_map(path), grey / 255, rtol=1e-6)


@given(arrays(bool, array_shapes(min_dims=3, max_dims=3)))
def test_annotations_survive_a_round_trip(tmp_path_factory, annotations):
    path = tmp_path_factory.getbasetemp() / "labels.mat"
    write_annotations(path, annotations)
    np.testing.assert_array_equal(read_annotations(path), annotations)


@pytest.mark.parametrize("name", ["a.png", "a.npy", "a.mat"])
@pytest.mark.parametrize("contents", [b"", b"not what its name says" * 20])
def test_a_corrupt_map_is_named(tmp_path, name, contents):
    (tmp_path / name).write_bytes(contents)
    with pytest.raises(ValueError, match=f"{name}: cannot be read"):
        read_edge_map(tmp_path / name)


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
        ({"other": 1}, "no `groundTruth`"),
        ({"groundTruth": np.eye(3)}, "no `groundTruth`"),
        ({"groundTruth": np.array([{"Boundaries": 7 * np.eye(3)}])}, "labels must be 0.*7"),
    ],
)
def test_bad_annotations_are_named(tmp_path, contents, message):
    savemat(tmp_path / "a.mat", contents)
    with pytest.raises(ValueError, match=f"a.mat: .*{message}"):
        read_annotations(tmp_path / "a.mat")


def pair(folder, *names):
    for name in names:
        (folder / name).touch()
    return [(a.name, b.name) for a, b in pair_by_stem(folder, [".png", ".jpg"], folder)]


def test_pairing_skips_stray_files(tmp_path):
    assert pair(tmp_path, "1.PNG", "1.mat", "._1.png", "Thumbs.db") == [("1.PNG", "1.mat")]


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["1.png", "1.mat", "2.mat"], "no file for .*2.mat"),
        (["1.png", "1.mat", "2.png"], "no file for .*2.png"),
        (["1.png", "1.jpg", "1.mat"], "same image"),
        ([], "holds no"),
    ],
)
def test_pairing_leaves_nothing_over(tmp_path, names, message):
    with pytest.raises(ValueError, match=message):
        pair(tmp_path, *names)
