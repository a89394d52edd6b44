import signal
import subprocess
import sys

import pytest
from downloads import write_pascal

from mmseg_edge.cli import main
from mmseg_edge.io.writing import locked

KILLED = """
import os, sys
from mmseg_edge.cli import main
from mmseg_edge.prepare import assembly

assembly._check = lambda *_: os.kill(os.getpid(), int(sys.argv[1]))
main(sys.argv[2:])
"""


@pytest.fixture
def command(tmp_path):
    write_pascal(tmp_path / "source")
    return [
        "prepare",
        "pascal",
        f"--source={tmp_path}/source",
        f"--data-root={tmp_path}/data",
        "--any-size",
    ]


@pytest.mark.parametrize(
    ("number", "left"), [(signal.SIGTERM, []), (signal.SIGKILL, ["pascal.unfinished"])]
)
def test_a_kill_leaves_nothing_hidden_and_the_next_run_clears_up(command, tmp_path, number, left):
    assert subprocess.run([sys.executable, "-c", KILLED, str(int(number)), *command]).returncode
    assert [each.name for each in tmp_path.glob("data/*")] == left
    assert main(command) == 0
    assert [each.name for each in tmp_path.glob("data/*")] == ["pascal"]


def test_a_second_run_leaves_the_first_alone(command, tmp_path, capsys):
    with locked(tmp_path / "data/pascal.unfinished", "test"):
        assert main(command) == 1
    assert "in use by another" in capsys.readouterr().err
