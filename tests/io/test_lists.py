import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mmseg_edge.io import Sample, lists, read_names, read_pairs

PAIRS = [["imgs/a.jpg", "gt/a.png"], ["imgs/é.jpg", "gt/é.png"]]
gaps = st.text(" \t", max_size=3)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("listed")
    for path in *PAIRS[0], *PAIRS[1], "gt/a 2.png":
        (root / path).parent.mkdir(exist_ok=True)
        (root / path).touch()
    return root


def read(folder, text, encoding="utf-8"):
    (folder / "pairs.lst").write_bytes(text.encode(encoding))
    return read_pairs(folder / "pairs.lst", folder, folder)


@given(st.data(), st.sampled_from(["\n", "\r\n", "\r"]), st.sampled_from(["utf-8", "utf-8-sig"]))
def test_an_untidy_list_reads_as_a_clean_one(folder, data, line_end, encoding):
    lines = []
    for image, label in PAIRS:
        lines += data.draw(st.lists(gaps, max_size=2))
        lines.append(f"{data.draw(gaps)}{image} {data.draw(gaps)}{label}{data.draw(gaps)}")
    text = line_end.join(lines) + data.draw(st.sampled_from(["", line_end]))
    text = text.replace("/", data.draw(st.sampled_from("/\\")))
    expected = [Sample(folder / image, (folder / label,)) for image, label in PAIRS]
    assert read(folder, text, encoding) == expected
    assert read_names(folder / "pairs.lst") == ["a", "é"]
    assert read(folder, line_end + json.dumps(PAIRS), encoding) == expected


def test_an_images_rows_are_joined(folder):
    (once,) = read(folder, "imgs/a.jpg gt/a.png 1.00\nimgs/a.jpg gt/a.png 0.75")
    (twice,) = read(folder, json.dumps([PAIRS[0], ["imgs/a.jpg", "gt/a 2.png"]]))
    assert (len(once.labels), len(twice.labels)) == (1, 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "is empty"),
        ("imgs/a.jpg", "names no label"),
        ("imgs/a.jpg imgs/a.jpg", "names no label"),
        ("imgs/b.jpg gt/b.png", r"2 files that do not exist.*\s+\S+b.jpg\s+\S+b.png"),
        ('[["imgs/a.jpg", 3]]', "each row must be"),
        ('{"imgs/a.jpg": "gt/a.png"}', "must be an array"),
        ('[["imgs/a.jpg", "gt/a.png"]', "cannot be read"),
    ],
)
def test_a_faulty_list_is_refused(folder, text, message):
    with pytest.raises((ValueError, FileNotFoundError), match=message):
        read(folder, text)


def test_an_oversized_list_is_refused(monkeypatch):
    monkeypatch.setattr(lists, "MAX_LIST_BYTES", 10)
    with pytest.raises(ValueError, match="limit"):
        read_names(Path(__file__))


@pytest.mark.parametrize(
    "text",
    [
        "img.png\nimg 2.png\nimg 3.png",
        "# To score\nimg\n  # img 4\nimg 2\nimg 3",
        "a b/img.JPG gt/img.png\nimg 2.jpg  gt/img 2.png 0.5\nimg 3\tgt/img 3",
    ],
)
def test_names_may_have_spaces_and_lists_comments(tmp_path, text):
    (tmp_path / "a.lst").write_text(text)
    assert read_names(tmp_path / "a.lst") == ["img", "img 2", "img 3"]


def test_paths_may_have_spaces_and_either_spelling_of_an_accent(folder):
    (sample,) = read(folder, "imgs/e\u0301.jpg gt/a 2.png gt/a.png")
    assert sample == (folder / "imgs/é.jpg", (folder / "gt/a 2.png", folder / "gt/a.png"))
    assert read_names(folder / "pairs.lst") == ["é"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_a_list_in_another_encoding_is_refused_as_such(folder, encoding):
    with pytest.raises(ValueError, match="is not UTF-8"):
        read(folder, "imgs/a.jpg gt/a.png" + " é" * (encoding == "cp1252"), encoding)
