"""The guides' examples, run as they are printed."""

import re
from pathlib import Path

import pytest
from commands import REPOSITORY
from downloads import SHAPE, read_edge_map, save, scene
from mmengine.runner import Runner

from mmseg_edge.apis import EdgeInferencer
from mmseg_edge.cli import main
from mmseg_edge.paths import configs_folder


def examples(page):
    return re.findall(r"```python\n(.*?)```", (REPOSITORY / page).read_text(), re.DOTALL)


def names_after(*code):
    exec("\n".join(code), names := {})
    return names


@pytest.fixture(autouse=True)
def _beside_a_photo(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(Path("photo.jpg"), scene("a")[0])


def test_the_readme():
    assert names_after(*examples("README.md"))["edge_map"].shape == SHAPE


def test_your_own_code():
    assert names_after(*examples("docs/own-code.md"))["result"].ods > 0.9


def test_your_own_images():
    in_python, in_onnxruntime = examples("docs/detect.md")
    edges = names_after(in_python)["edges"]
    assert edges.any()
    assert main(["export", "--out", "edges.onnx"]) == 0
    assert (names_after(in_onnxruntime)["edges"] == edges).mean() > 0.999


def test_drawings():
    names = names_after(*examples("docs/drawings.md"))
    assert len(names["strong"]) > 0
    assert Path("all.svg").read_text().count("<path") == len(names["strokes"])
    assert names["numbers"].max() == 12


def test_other_libraries():
    with_pillow, as_a_loss = map(names_after, examples("docs/other-libraries.md"))
    assert with_pillow["scribble"].size == (640, 512)
    assert as_a_loss["losses"][-1] < as_a_loss["losses"][0] / 4


def test_adding_a_model(shrunk, tmp_path, monkeypatch):
    head, config, use = examples("docs/adding-a-model.md")
    Path("my_head.py").write_text(head)
    Path("my_config.py").write_text(config.replace("PATH/", f"{configs_folder()}/"))
    monkeypatch.syspath_prepend(tmp_path)
    Runner.from_cfg(shrunk("my_config.py")).train()
    use = use.replace("work_dirs/my_config/iter_5000", "iter_2")
    expected = names_after(use)["edge_map"]
    assert expected.shape == SHAPE
    page = (REPOSITORY / "docs/adding-a-model.md").read_text()
    for line in re.findall(r"(?m)^mmseg-edge (.*)", page):
        assert main(line.replace("work_dirs/my_config/iter_5000", "iter_2").split()) == 0
    for found in read_edge_map(Path("edges/photo.png")), EdgeInferencer("my.onnx")("photo.jpg"):
        assert (abs(found - expected) > 0.004).mean() < 0.003
    assert main(["detect", "photo.jpg", "--out=never", "--model=iter_2.pth"]) == 1


def test_links_lead_somewhere():
    for pattern in "*.md", "docs/*.md", "data/*.md", "configs/*/*.md":
        for page in REPOSITORY.glob(pattern):
            for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
                assert (page.parent / target).exists(), f"{page} links to {target}"
