import os
import signal
import subprocess
import sys

import pytest

from mmseg_edge.io.writing import clear_unfinished, write_whole


def test_two_writers_of_one_file_do_not_mix(tmp_path, monkeypatch):
    path = tmp_path / ("long" * 60)
    # The second starts and ends while the first is under way.
    monkeypatch.setattr(os, "fsync", lambda _: write_whole(path, b"second"))
    write_whole(path, b"the first", durable=True)
    assert {each: each.read_bytes() for each in tmp_path.iterdir()} == {path: b"the first"}


@pytest.mark.parametrize("cleared", ["a", ""])
def test_what_a_killed_writer_left_can_be_cleared(tmp_path, cleared):
    code = (
        "import os, pathlib; from mmseg_edge.io.writing import write_whole;"
        f"os.fsync = lambda _: os.kill(os.getpid(), {signal.SIGKILL});"
        "write_whole(pathlib.Path('a'), b'1', durable=True)"
    )
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path)
    clear_unfinished(tmp_path / "b")
    assert len(list(tmp_path.iterdir())) == 1
    clear_unfinished(tmp_path / cleared)
    assert not any(tmp_path.iterdir())
