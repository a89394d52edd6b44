import pytest

from mmseg_edge.io.label_folders import pair_with_labels


def pair(root, maps, labels):
    for name in [f"maps/{each}" for each in maps] + [f"labels/{each}" for each in labels]:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    pairs = pair_with_labels(root / "maps", [".png"], root / "labels")
    return {a.stem: [str(b.relative_to(root / "labels")) for b in each] for a, each in pairs}


@pytest.mark.parametrize(
    "expected",
    [
        {"a": ["a.mat"], "img_1": ["img_1.PNG"]},
        {"img_1": ["img_1.png"], "img_2": ["img_2.png"]},
        {"a": ["a_1.png", "a_2.png"], "img_1": ["img_1-gt0.tif"]},
        {"a": ["a_1.png", "a_2.gif"]},
        {"e\u0301": ["é_1.png"], "ü": ["u\u0308_1.png"]},
        {"a": ["a/1.png", "a/2.png"], "b": ["b/1.png"]},
        {"a": ["first/a.png", "second/a.png"], "b": ["first/b.png"]},
        {"1": ["1/1.png", "2/1.png"], "2": ["1/2.png"], "3": ["2/3.png"]},
    ],
)
def test_every_layout_is_found_among_stray_files(tmp_path, expected):
    labels = [name for names in expected.values() for name in names]
    strays = ["Thumbs.db", "._a.png", "__MACOSX/._a.png", ".cache/a.png", "a.jpg", "notes/a.txt"]
    assert pair(tmp_path, [f"{name}.png" for name in expected], labels + strays) == expected


@pytest.mark.parametrize(
    ("maps", "labels", "message"),
    [
        (["a"], ["a.png", "a_1.png"], "maps has no file of the same name for:\\s+.*a_1.png"),
        (["a"], ["a_1.png", "b_1.png"], "maps has no file of the same name for:\\s+.*b_1.png"),
        (["a", "b"], ["a/1.png"], "labels has no file of the same name for:\\s+.*b.png"),
        (
            ["a"],
            ["test/a.mat", "train/b.mat"],
            "maps has no file of the same name for:\\s+.*train/b.mat",
        ),
        (["a"], ["a.mat", "a.png"], "same image"),
        (["a"], ["x/a.mat", "x/a.png"], "same image"),
        (["1", "2"], ["1/1.png", "1/2.png", "2/1.png", "2/2.png"], "either could"),
        (["a"], ["a.jpg"], "holds no"),
        (["a"], ["a_1.png", "a_2.jpg"], r"would not be read.*\s+\S+a_2.jpg"),
        (["a"], ["a.png", "a (2).JPG"], r"would not be read.*\s+\S+a \(2\).JPG"),
        (["a"], ["a/1.png", "a/2.webp"], r"would not be read.*\s+\S+a/2.webp"),
        (["a"], ["x/a.png", "y/a.jpeg"], r"would not be read.*\s+\S+y/a.jpeg"),
        (["a"], ["a.png", "x/a.png", "y/a.png"], r"would not be read.*\s+\S+x/a.png\s+\S+y/a.png"),
        (["a"], ["a.png", "a/2.png"], r"would not be read.*\s+\S+a/2.png"),
        (["a"], ["x/a.png", "more/y/a.png"], r"would not be read.*\s+\S+y/a.png"),
    ],
)
def test_nothing_is_left_over_or_guessed(tmp_path, maps, labels, message):
    with pytest.raises(ValueError, match=message):
        pair(tmp_path, [f"{name}.png" for name in maps], labels)
