"""Every benchmark, run once on tiny inputs. No time is judged here."""

import re
import subprocess
import sys
from argparse import Namespace
from contextlib import nullcontext, suppress
from importlib import import_module

import pytest
import torch
from commands import QUICK, REPOSITORY

from mmseg_edge.cli import main

sys.path.insert(0, str(REPOSITORY))
GROUPS = import_module("benchmarks.__main__").GROUPS
TINY = {
    "SIZES": [(40, 50)] * 3,
    "LARGE_SIZES": [(60, 90)],
    "SHAPES": [(1, 1, 16, 16)],
    "TEN_TIMES": (1, 1, 8, 8),
    "COUNTS": [3],
    "SAMPLES": 2,
    "REPEATS": [(1, 2)],
    "FRAME": (40, 50),
}


def in_this_process(line, **_):
    if line[1] == "-c":
        exec(line[2], {})
    else:
        with suppress(SystemExit) if "--help" in line else nullcontext():
            assert main(line[3:]) == 0


@pytest.mark.parametrize("name", GROUPS)
def test_every_job_of_every_group_runs(name, data_root, monkeypatch, capsys):
    if name == "video":
        pytest.importorskip("av")
    monkeypatch.setenv("MMSEG_EDGE_DATA", str(data_root))
    group, measuring = (import_module(f"benchmarks.{each}") for each in (name, "measuring"))
    for constant in TINY.keys() & vars(group).keys():
        monkeypatch.setattr(group, constant, TINY[constant])
    ran = []

    def once(jobs, _):
        ran.extend((name, job())[0] for name, job in jobs.items())
        return {name: 0.002 * 3**index for index, name in enumerate(jobs)}

    monkeypatch.setattr(measuring, "median_seconds", once)
    monkeypatch.setattr(measuring, "subprocess", Namespace(run=in_this_process))
    monkeypatch.setattr(torch, "set_num_threads", lambda _: None)
    group.run(Namespace(device="cpu", config=[QUICK]))
    rows = re.findall(r"(?m)^  (.*?) *([\d,.]+) ms *([\d.]+)×$", capsys.readouterr().out)
    assert [row[0] for row in rows] == ran
    assert [row[1:] for row in rows[:2]] == [("2.00", "1.00"), ("6.00", "3.00")]


def test_a_median_leaves_out_the_first_round(monkeypatch):
    from mmseg_edge.apis import timing

    clock = iter([0, 100, 0, 100, 0, 1, 0, 7, 0, 2, 0, 9, 0, 6, 0, 8])
    monkeypatch.setattr(timing, "time", Namespace(perf_counter=clock.__next__))
    assert timing.median_seconds({"a": int, "b": int}, repeats=3) == {"a": 2, "b": 8}


def test_with_no_gpu_its_command_says_so_and_fails(monkeypatch, tmp_path):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    command = sys.executable, "-m", "benchmarks.gpu", f"--out={tmp_path}/figures.txt"
    result = subprocess.run(command, cwd=REPOSITORY, capture_output=True, text=True)
    assert (result.returncode, list(tmp_path.iterdir())) == (1, [])
    assert "no usable GPU" in result.stderr


def test_the_gpu_command_keeps_every_stages_figures_and_fails_with_any(
    monkeypatch, tmp_path, data_root
):
    gpu = import_module("benchmarks.gpu")
    monkeypatch.setenv("MMSEG_EDGE_DATA", str(data_root))
    monkeypatch.setattr(torch.cuda, "init", lambda: None)
    monkeypatch.setattr(torch.cuda, "get_device_name", lambda: "a card")
    monkeypatch.setattr(
        gpu, "STAGES", {"Tests": ["absent_module"], "Benchmarks": ["calendar", "2000"]}
    )
    monkeypatch.setattr(sys, "argv", ["gpu", f"--out={tmp_path}/figures.txt"])
    with pytest.raises(SystemExit, match=r"^Tests failed"):
        gpu.main()
    figures = (tmp_path / "figures.txt").read_text()
    assert re.search("(?s)a card.*Tests failed.*January.*Benchmarks passed", figures)
