import json
import re
import shutil
import sys
import zipfile
from importlib.metadata import requires
from importlib.util import find_spec
from pathlib import Path

import pytest
from commands import QUICK, REPOSITORY, run
from packaging.requirements import Requirement
from packaging.version import Version
from PIL import Image

from mmseg_edge.apis.demo import run_demo
from mmseg_edge.cli import main


@pytest.mark.parametrize("front", ["tools", "mim"])
def test_train_test_and_eval_agree(front, data_root, tmp_path, monkeypatch):
    if front == "mim" and not find_spec("mim"):
        pytest.skip("mim is not installed")
    monkeypatch.setenv("MMSEG_EDGE_DATA", str(data_root))
    monkeypatch.chdir(tmp_path)
    short = [
        "--work-dir",
        "run",
        "--cfg-options",
        "train_cfg.max_iters=2",
        "model.backbone.weights=None",
    ]
    outputs = ["--work-dir", "scored", "--out", "maps", "--show-dir", "pictures"]
    if front == "mim":
        run("mim", "train", "mmseg", QUICK, *short)
        run("mim", "test", "mmseg", QUICK, "--checkpoint", "run/iter_2.pth", *outputs)
    else:
        run(sys.executable, REPOSITORY / "tools/train.py", QUICK, *short)
        run(
            sys.executable, REPOSITORY / "tools/test.py", QUICK, "run/iter_2.pth", *outputs, "--tta"
        )

    labels = data_root / "bsds500/groundTruth/test"
    assert main(["eval", "maps", str(labels), "--json", "results/eval.json"]) == 0
    evaluated = json.loads(Path("results/eval.json").read_text())
    (log,) = tmp_path.glob("scored/*/2*.json")
    tested = json.loads(log.read_text())
    assert all(tested[f"edge/{name}"] == evaluated[name] > 0 for name in ("ods", "ois", "ap"))
    assert [Image.open(path).size for path in tmp_path.glob("pictures/**/*.png")] == [(516, 97)] * 3


def test_bad_input_gives_a_message_and_a_failure(tmp_path, capsys):
    assert main(["eval", str(tmp_path / "absent"), str(tmp_path)]) == 1
    assert "absent" in capsys.readouterr().err


def test_the_demo_learns(tmp_path):
    result = run_demo(tmp_path, steps=120)
    assert result.after["edge/ods"] > result.before["edge/ods"] + 0.2
    assert Image.open(result.picture).size == (4 * 256, 4 * 192)


def test_the_demo_leaves_another_runs_folder_alone(tmp_path):
    (tmp_path / "iter_1200.pth").touch()
    assert main(["demo", "--out", str(tmp_path)]) == 1
    assert [path.name for path in tmp_path.iterdir()] == ["iter_1200.pth"]


def test_the_declared_versions_are_ones_that_our_dependencies_accept():
    if not find_spec("mim"):
        pytest.skip("the original stack is installed with --no-deps")
    text = (REPOSITORY / "pyproject.toml").read_text()
    lowest = dict(
        re.findall(
            r'"([a-z-]+)>=([\d.]+)',
            text.partition("dev = ")[0].partition("[project]")[2],
        )
    )
    for package in filter(lambda name: name.startswith("onedl"), lowest):
        for needed in map(Requirement, requires(package)):
            on_oldest_python = {"extra": "torch", "python_version": "3.10"}
            if needed.name.lower() in lowest and (
                not needed.marker or needed.marker.evaluate(on_oldest_python)
            ):
                assert lowest[needed.name.lower()] in needed.specifier, (package, needed)
    # The first Pillow whose wheels read AVIF, and the last Python with wheels of mim's pandas.
    assert Version(lowest["pillow"]) >= Version("11.3")
    assert "pandas==2.2.3" not in requires("onedl-mim") or ',<3.14"' in text


def test_the_wheel_carries_its_configs_and_tools(tmp_path):
    ignored = shutil.ignore_patterns(".*", "data", "work_dirs", "build", "*.egg-info")
    shutil.copytree(REPOSITORY, tmp_path / "source", ignore=ignored)
    build = "from setuptools import build_meta; build_meta.build_wheel('..')"
    run(sys.executable, "-c", build, cwd=tmp_path / "source")
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")

    printed = run(sys.executable, "-m", "mmseg_edge.cli", "configs", cwd=tmp_path / "site")
    configs = Path(printed.strip())
    assert configs.is_relative_to(tmp_path.resolve() / "site")
    assert len(list(configs.rglob("*.py"))) == len(list(REPOSITORY.glob("configs/**/*.py")))
    assert (configs.parent / "tools/train.py").is_file()
    assert (configs / "ranked/tables.yaml").is_file()
    assert [len(list(configs.parents[1].glob(each))) for each in ("*.onnx", "*.safetensors")] == [
        2,
        3,
    ]
