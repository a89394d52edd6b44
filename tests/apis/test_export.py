from disks import disk_full_after

from mmseg_edge.cli import main
from mmseg_edge.paths import packaged


def test_exporting_never_replaces_a_file(tmp_path, capsys):
    copy = tmp_path / "a.safetensors"
    assert main(["export", "--out", str(copy)]) == 0
    assert copy.read_bytes() == packaged("bundled").read_bytes()
    assert main(["export", str(copy), "--out", str(copy)]) == 1
    assert "exists" in capsys.readouterr().err


def test_a_full_disk_leaves_nothing_behind(tmp_path):
    with disk_full_after(1_000_000):
        assert main(["export", "--out", str(tmp_path / "a.safetensors")]) == 1
    assert not any(tmp_path.iterdir())
