import struct
import zlib

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image

from mmseg_edge.io.photos import as_photo, read_photo

colours = arrays(np.uint8, st.tuples(st.integers(1, 9), st.integers(1, 9), st.just(3)))


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("фото")

    def save_and_read(image, suffix=".png", **options):
        image.save(folder / f"é{suffix}", **options)
        return read_photo(folder / f"é{suffix}")

    return save_and_read


@given(colours)
def test_every_lossless_form_gives_the_same_pixels(saved, rgb):
    image = Image.fromarray(rgb)
    for form, suffix in ("RGB", ".bmp"), ("RGBA", ".png"), ("CMYK", ".tif"):
        np.testing.assert_array_equal(saved(image.convert(form), suffix), rgb)
    palette = image.quantize()
    np.testing.assert_array_equal(saved(palette), palette.convert("RGB"))
    for form in (
        image,
        rgb / 255,
        rgb * np.uint16(257),
        rgb.astype(int),
        np.asarray(image.convert("RGBA")),
    ):
        np.testing.assert_array_equal(as_photo(form), rgb)


@given(colours)
def test_grey_of_any_depth_gives_the_same_pixels(saved, rgb):
    grey = rgb[..., 0].copy()
    grey[0, 0] = 255
    twelve_bits = np.rint(grey * (4095 / 255)).astype(np.uint16)
    for form in grey, grey * np.uint16(257), twelve_bits, grey / np.float32(255):
        for suffix in ".tif", ".png" if form.dtype.kind == "u" else ".tiff":
            np.testing.assert_array_equal(
                saved(Image.fromarray(form), suffix), np.dstack([grey] * 3)
            )


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_a_white_is_zero_tiff_is_not_read_as_its_negative(tmp_path, dtype):
    tifffile = pytest.importorskip("tifffile")
    ink = np.array([[0, 0.2], [1, 1]]) * np.iinfo(dtype).max
    tifffile.imwrite(tmp_path / "a.tif", ink.round().astype(dtype), photometric="miniswhite")
    assert read_photo(tmp_path / "a.tif")[..., 0].tolist() == [[255, 204], [0, 0]]


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_phones_photo_is_turned_upright_as_opencv_turns_it(tmp_path, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(np.random.randint(256, size=(8, 24), dtype=np.uint8)).save(
        tmp_path / "a.jpg", exif=exif
    )
    np.testing.assert_allclose(
        read_photo(tmp_path / "a.jpg"), cv2.imread(str(tmp_path / "a.jpg")), atol=1
    )


def test_what_is_transparent_is_white(saved):
    rgba = np.random.randint(256, size=(4, 4, 4), dtype=np.uint8)
    rgba[..., 3] = 0
    assert (saved(Image.fromarray(rgba)) == 255).all()
    assert (saved(Image.new("P", (4, 4)), transparency=0) == 255).all()


@pytest.mark.parametrize("side", [13_000, 100_000])
@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_an_oversized_image_is_refused_by_its_header(tmp_path, side):
    Image.new("L", (1, 1)).save(tmp_path / "a.png")
    data = bytearray((tmp_path / "a.png").read_bytes())
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    (tmp_path / "a.png").write_bytes(data)
    with pytest.raises(ValueError, match="limit"):
        read_photo(tmp_path / "a.png")


@pytest.mark.parametrize(
    "array",
    [np.zeros((3, 8, 8)), np.full((8, 8), 200.0), np.full((8, 8), np.nan), np.zeros((0, 8))],
)
def test_an_ambiguous_array_is_refused(array):
    with pytest.raises(ValueError, match="must"):
        as_photo(array)


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
def test_16_bit_colour_reads_as_8_unless_that_loses_it(tmp_path, name):
    rgb = np.random.randint(256, size=(8, 9, 3), dtype=np.uint16)
    cv2.imwrite(str(tmp_path / name), 257 * rgb[..., ::-1])
    np.testing.assert_array_equal(read_photo(tmp_path / name), rgb)
    cv2.imwrite(str(tmp_path / name), 16 * rgb)
    with pytest.raises(ValueError, match="only 12"):
        read_photo(tmp_path / name)


@given(st.sampled_from([8, 10, 12, 14, 16]), st.sampled_from([256, 4096, 4100, 65535]))
def test_a_hot_pixel_changes_no_other(bits, hot):
    grey = np.linspace(0, 1.02, 4900).clip(0, 1).reshape(70, 70)
    deep = np.rint(grey * (2**bits - 1)).astype(np.uint16)
    deep[0, 0] = hot
    assert np.abs(as_photo(deep)[1:, :, 0] - 255 * grey[1:]).max() < 0.7


def test_brightness_has_no_jump_at_the_end_of_12_bits():
    ramp = np.linspace(0, 1.2, 4900).clip(0, 1).reshape(70, 70)
    means = [as_photo((ramp * top).astype(np.uint16)).mean() for top in range(4000, 4400, 16)]
    assert np.ptp(means) < 0.03 * means[0]


def test_stuck_columns_change_no_other_but_a_drawing_keeps_its_lines():
    deep = np.linspace(0, 4200, 10_000).clip(0, 4095).astype(np.uint16).reshape(100, 100)
    clean = as_photo(deep)
    deep[:, :3] = 65535
    np.testing.assert_array_equal(as_photo(deep)[:, 3:], clean[:, 3:])
    deep[:, 3:] = 300
    assert as_photo(deep)[0, 2:4, 0].tolist() == [255, 1]
