"""The benchmarks are too slow to run here, but must keep up with the code that they call."""

from importlib import import_module

import pytest
from commands import REPOSITORY


def test_every_group_imports_and_the_losses_run(monkeypatch, capsys):
    pytest.importorskip("onnxruntime")
    monkeypatch.syspath_prepend(REPOSITORY)
    for group in import_module("benchmarks.__main__").GROUPS:
        assert callable(import_module(f"benchmarks.{group}").run)
    jobs = import_module("benchmarks.losses").jobs((1, 1, 16, 16), "cpu")
    assert import_module("benchmarks.measuring").report("Losses", jobs, 1).keys() == jobs.keys()
    assert "RankSortLoss" in capsys.readouterr().out
