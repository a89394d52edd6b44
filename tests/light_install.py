"""Does the light install do its jobs? `make test-light` runs this where there are no extras."""

import os
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

# Without the bytecode that pip adds.
MAX_MEGABYTES = 600


def command(*arguments, status=0):
    line = [Path(sys.executable).with_name("mmseg-edge"), *arguments]
    result = subprocess.run(line, capture_output=True, text=True)
    assert result.returncode == status, result.stdout + result.stderr
    return result.stdout + result.stderr


def main():
    import mmseg_edge
    from mmseg_edge.benchmark import read_result
    from mmseg_edge.prepare.scenes import write_scenes

    site = Path(mmseg_edge.__file__).parents[1]
    assert site.is_relative_to(sys.prefix), site
    assert not any(map(find_spec, ["torch", "mmengine", "mmcv", "mmseg", "cv2", "yaml"]))
    files = (each for each in site.rglob("*") if each.is_file() and each.suffix != ".pyc")
    megabytes = sum(each.stat().st_size for each in files) / 1e6
    assert megabytes < MAX_MEGABYTES, megabytes

    write_scenes(Path("BSDS500"), {"train": 1, "val": 1, "test": 3})
    command("prepare", "bsds500", "--source=BSDS500", "--any-size")
    photos, labels = "data/bsds500/images/test", "data/bsds500/groundTruth/test"
    for name, flags in {"thin": [], "soft": ["--soft"], "coarse": ["--detail=0.3"]}.items():
        command("detect", photos, f"--out={name}", *flags)
        command("eval", name, labels, f"--json={name}.json")
        # The model draws the scenes' broadest stripes, which their labels leave out.
        assert read_result(f"{name}.json").ods > 0.85
    for flag in "--svg", "--regions", "--line-width=2":
        command("detect", photos, "--out=drawn", flag)
    assert len(os.listdir("drawn")) == 6
    assert '".[video]"' in command("detect", photos, "--out=a.mp4", status=1)
    assert '".[app]"' in command("app", status=1)
    assert (site / "mmseg_edge/apis/page/page.js").is_file()
    released = Path(__file__).with_name("released")
    command("detect", photos, "--out=exported", f"--model={released}/plain.onnx")
    assert "ODS" in command("compare", "thin.json", "soft.json")
    command("plot", "thin.json", "soft.json", "--out=curves.pdf")
    assert "bundled" in command("models")
    assert Path(command("configs").strip(), "ranked").is_dir()
    for arguments in (
        ["export", "--out=a.onnx"],
        ["demo"],
        ["detect", photos, "--out=never", "--model=large"],
        ["reproduce", "ranked-2"],
        ["detect", photos, "--out=never", f"--model={released}/crisp.pth"],
    ):
        (line,) = command(*arguments, status=1).splitlines()
        assert '".[train]"' in line
    print(f"The light install works, and takes {megabytes:.0f} MB without bytecode")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
