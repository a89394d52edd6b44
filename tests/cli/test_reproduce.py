import csv
import io
import os
import re
import select
import shutil
import statistics
import subprocess
import sys
from functools import reduce

import numpy as np
import pytest
import torch
from commands import run
from downloads import save
from mmengine.config import Config
from mmengine.runner import Runner

from mmseg_edge.apis.reproduce.pairwise_losses import pairwise_gradient
from mmseg_edge.apis.reproduce.report import Report
from mmseg_edge.apis.reproduce.reproduction import Reproduction
from mmseg_edge.apis.reproduce.tables import read_tables
from mmseg_edge.benchmark import evaluate_folders, read_result
from mmseg_edge.cli import main
from mmseg_edge.ops import rank_sort_loss

TABLES = read_tables()
TINY = ["--scale=smoke", "--cfg-options", "model.backbone.model_name=test_resnet"]


@pytest.fixture(scope="module")
def shared_runs(tmp_path_factory):
    return tmp_path_factory.mktemp("runs")


@pytest.fixture
def reproduce(data_root, monkeypatch, capsys):
    monkeypatch.setenv("MMSEG_EDGE_DATA", str(data_root))

    def rows_of(table, work_dir, *flags):
        assert (
            main(["reproduce", table, f"--work-dir={work_dir}", "--format=csv", *flags, *TINY]) == 0
        )
        return list(csv.DictReader(io.StringIO(capsys.readouterr().out)))

    return rows_of


def test_both_papers_tables_are_there():
    assert set(TABLES) == {
        *(f"ranked-{n}" for n in range(2, 10)),
        *(f"afpn-{n}" for n in range(1, 8)),
        "afpn-6b",
    }
    for table in TABLES.values():
        assert {name for row in table.rows for name in row.over} <= {r.name for r in table.rows}


def rescored(table, row, trial, data_root):
    """A test's saved maps, scored afresh against the labels and by the protocol of its paper."""
    split = "test" if table.split == "test" else "val"
    labels, radius = f"bsds500/groundTruth/{split}", 1 + table.title.startswith("AFPN")
    if "nyud" in row.config:
        labels, radius = f"nyud/groundTruth/{split.replace('val', 'trainval')}", 2 * radius
    if task := re.search("multicue-([a-z]+)", row.config):
        labels = f"multicue/groundTruth/{task[1]}"
    maps = trial.test.output.with_name("maps")
    result = evaluate_folders(
        maps,
        data_root / labels,
        only=[path.stem for path in maps.iterdir()],
        max_dist=0.011 if "nyud" in row.config else 0.0075,
        nms_radius=radius,
        by_certainty=row.certainty is not None,
        map_polarity="bright",
        map_scale=255,
    )
    return result if row.certainty is None else result.at_certainty(row.certainty)


@pytest.mark.parametrize("name", TABLES)
def test_every_table_prints_the_scores_of_each_rows_own_maps(
    reproduce, shared_runs, data_root, monkeypatch, name
):
    planned, run_all = [], Reproduction.run
    monkeypatch.setattr(
        Reproduction, "run", lambda self: planned.append(self.trials) or run_all(self)
    )
    table, rows = TABLES[name], reproduce(name, shared_runs)
    (trials,) = planned
    for row, printed in zip(table.rows, rows, strict=True) if trials else ():
        results = [rescored(table, row, trial, data_root) for trial in trials[row.name]]
        for column in set(table.columns) - {"FPS"}:
            expected = statistics.fmean(getattr(each, column.lower()) for each in results)
            assert float(printed[f"Our {column}"]) == pytest.approx(expected, abs=5.1e-5)
        assert results[0].describe() in printed["Notes"]
        trained = trials[row.name][0].trainings[0].config
        assert all(
            reduce(getattr, key.split("."), trained) == value
            for key, value in row.options.items()
            if "backbone" not in key and "size_divisor" not in key
        )
    assert len({(trials[r.name][0].test.output, r.certainty) for r in table.rows if trials}) == len(
        trials
    )
    assert [row["Row"] for row in rows] == [row.name for row in table.rows]
    for row in rows:
        assert "(reduced scale, smoke test)" in row["Table"]
        assert all(float(row[f"Our {column}"]) > 0 for column in table.columns)
        assert row[f"Paper's {table.columns[0]}"] or name in ("ranked-9", "afpn-6b")
        assert ("unknown protocol" in row["Notes"]) == (name in ("ranked-5", "ranked-7"))
        assert ("higher than that of MATLAB" in row["Notes"]) == ("AP" in table.columns)


def test_gains_are_differences_between_the_rows_beside_the_papers(reproduce, shared_runs, capsys):
    average, _, ranked = reproduce("ranked-8", shared_runs)
    (gain,) = reproduce("ranked-8", shared_runs, "--gains", "--rows", "averaging", "RankED")
    assert (gain["Row"], gain["Paper's ODS"]) == ("RankED, over Label averaging", "+.006")
    for column in "Our ODS", "Our AP", "Our crisp ODS":
        expected = float(ranked[column]) - float(average[column])
        assert float(gain[column]) == pytest.approx(expected, abs=2e-4)
        assert float(gain[f"{column} 95% margin"]) > 0
    assert main(["reproduce", "ranked-8", "--gains", "--rows", "RankED"]) == 1
    assert "Label averaging; Uncertainty weighting" in capsys.readouterr().err


def test_multicue_is_a_mean_over_three_splits(reproduce, shared_runs):
    (row,) = reproduce("ranked-5", shared_runs, "--rows", "edges, rank + sort")
    results = list(
        map(read_result, shared_runs.glob("*-b_1xb1-140k_multicue-edges*/*/*/result.json"))
    )
    assert len({each.names for each in results}) == len(results) == 3
    scores = [each.ods for each in results]
    assert float(row["Our ODS"]) == pytest.approx(statistics.mean(scores), abs=1e-4)
    assert float(row["Our ODS deviation"]) == pytest.approx(statistics.stdev(scores), abs=1e-4)


def test_it_resumes_where_it_stopped_and_never_reuses_another_recipe(
    reproduce, tmp_path, monkeypatch
):
    calls, stop = [], [True]
    train, test = Runner.train, Runner.test

    def interrupted_test(runner):
        if len(calls) == 2 and stop and stop.pop():
            raise KeyboardInterrupt
        return test(runner)

    monkeypatch.setattr(Runner, "train", lambda runner: calls.append(runner.seed) or train(runner))
    monkeypatch.setattr(Runner, "test", interrupted_test)
    assert main(["reproduce", "ranked-4", f"--work-dir={tmp_path}", "--seeds=2", *TINY]) == 130
    rows = reproduce("ranked-4", tmp_path, "--seeds=2")
    assert rows == reproduce("ranked-4", tmp_path, "--seeds=2")
    assert (calls, float(rows[0]["Our ODS deviation"]) > 0) == ([0, 1], True)
    assert (
        main(
            [
                "reproduce",
                "ranked-4",
                f"--work-dir={tmp_path}",
                *TINY,
                "test_evaluator.max_dist=0.02",
            ]
        )
        == 0
    )
    assert calls == [0, 1]
    reproduce("ranked-4", tmp_path, "--steps=3")
    assert calls == [0, 1, 0]


@pytest.mark.parametrize("flags", [[], ["--dry-run"]])
def test_missing_data_is_listed_before_anything_runs(tmp_path, monkeypatch, capsys, flags):
    monkeypatch.chdir(tmp_path)
    assert main(["reproduce", "ranked-7", *flags]) == 1
    printed = "".join(capsys.readouterr())
    assert printed.count("train to do") == 3 + 4 + 8 * 3
    assert all(f"prepare {name}" in printed for name in ("bsds500", "nyud", "multicue"))
    assert not any(tmp_path.iterdir())


def test_other_data_is_another_run_but_moved_data_is_not(
    reproduce, data_root, tmp_path, monkeypatch
):
    def counts():
        rows = reproduce("ranked-4", tmp_path / "runs")
        return rows[0]["Our ODS"], *(
            len(list(tmp_path.glob(f"runs/**/{each}"))) for each in ("iter_2.pth", "result.json")
        )

    score, *_ = counts()
    shutil.copytree(data_root / "nyud", tmp_path / "nyud")
    monkeypatch.setenv("MMSEG_EDGE_DATA", str(tmp_path))
    assert counts() == (score, 1, 1)
    noise = np.random.randint(256, size=(70, 90, 3), dtype=np.uint8)
    save(tmp_path / "nyud/images/test/img_5001.png", noise)
    other_score, *runs = counts()
    assert (other_score != score, runs) == (True, [1, 2])
    save(tmp_path / "nyud/images/trainval/img_5003.png", noise[::-1])
    assert counts()[1:] == (2, 3)


@pytest.mark.gpu
def test_several_gpus_give_the_table_of_one(reproduce, tmp_path, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", str(torch.get_num_threads()))
    gpus = 2 if torch.cuda.device_count() != 1 else 1
    flags = "--seeds=2", "--launcher=pytorch", f"--gpus={gpus}"
    side_by_side = reproduce("ranked-4", tmp_path, *flags)
    assert len(list(tmp_path.glob("*/*/iter_2.pth"))) == 2
    assert reproduce("ranked-4", tmp_path, "--seeds=2") == side_by_side
    assert len(list(tmp_path.glob("*/*/iter_2.pth"))) == 2


def test_a_split_batch_is_in_the_title(reproduce, tmp_path, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    (row,) = reproduce("afpn-3", tmp_path, "--rows=HED", "--gpus=2", "--gpus-per-run=2")
    for departure in "batches of 2, split over 2 processes", "=test_resnet", "published in bsds500":
        assert departure in row["Table"]
    assert Config.fromfile(next(tmp_path.glob("*/*/config.py"))).train_dataloader.batch_size == 1


@pytest.fixture
def failed_launches(reproduce, tmp_path, monkeypatch):
    """Runs a table in which each job only notes how it was started, and then fails."""
    (tmp_path / "srun").write_text(
        '#!/bin/sh\nprintf "%s\\n" "$MASTER_PORT" "$CUDA_VISIBLE_DEVICES" "$@"\nexit 1'
    )
    (tmp_path / "srun").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr(sys, "executable", str(tmp_path / "srun"))

    def launches(*flags):
        assert main(["reproduce", "ranked-4", f"--work-dir={tmp_path}", "--seeds=3", *flags]) == 1
        return {p.parent: p.read_text().splitlines() for p in tmp_path.glob("*/*/output.log")}

    return launches


def test_runs_start_side_by_side_each_on_its_own_gpu_with_the_papers_batch(
    failed_launches, monkeypatch
):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "5,3,1")
    assert not failed_launches("--gpus=4")
    launches = failed_launches("--gpus=2")
    assert sorted(each[1] for each in launches.values()) == ["3", "5"]
    for folder, arguments in launches.items():
        assert Config.fromfile(folder / "config.py").train_dataloader.batch_size == 1
        assert "--launcher" not in arguments


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux ends a process with its parent")
def test_jobs_end_when_the_command_is_killed(reproduce, tmp_path, monkeypatch):
    os.mkfifo(pipe := tmp_path / "pipe")
    (tmp_path / "srun").write_text(f'#!/bin/sh\nexec 3> "{pipe}"\nkill -9 $PPID\nexec sleep 60')
    (tmp_path / "srun").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    command = sys.executable, "-m", "mmseg_edge.cli", "reproduce", "ranked-4", "--launcher=slurm"
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == -9
    # The pipe reaches its end only once the job is gone.
    assert select.select([reader], [], [], 30)[0]
    os.close(reader)


def test_slurm_gets_cpus_a_port_for_each_run_and_its_arguments(failed_launches):
    slurm = "--gpus=16", "--gpus-per-run=8", "--gpus-per-node=4", "--srun-args=-J 'a b'"
    first, second = failed_launches("--launcher=slurm", *slurm).values()
    assert 1024 < int(first[0]) != int(second[0])
    expected = {"--ntasks=8", "--nodes=2", "--gres=gpu:4", "--cpus-per-task=5", "a b", "--resume"}
    assert {*expected, sys.executable, "slurm"} <= set(first)


@pytest.mark.parametrize("at_once", [1, 7, 1000])
@pytest.mark.parametrize("sort_weight", [0, 2])
def test_the_timed_baselines_compute_the_same_gradient(at_once, sort_weight):
    scores = torch.rand(1, 1, 20, 20, dtype=torch.float64, requires_grad=True)
    certainty = (torch.rand_like(scores) < 0.2) * torch.randint_like(scores, 1, 6) / 5
    rank_sort_loss(scores, certainty, sort_weight=sort_weight).backward()
    torch.testing.assert_close(
        pairwise_gradient(scores, certainty, sort_weight, at_once), scores.grad
    )


def test_text_stays_text_in_every_format():
    report = Report("T", ["Row", "ODS"], [["a|b_c, α", "-.5±.1"]], [r"x=<b>\input{y} 7%"])
    assert r"| a\|b\_c, α | -.5±.1 |" in report.markdown()
    assert r"x=\<b\>\\input{y}" in report.markdown()
    assert r"a$|$b\_c, $\alpha$ & -.5$\pm$.1 \\" in report.latex()
    assert r"\textbackslash{}input\{y\} 7\%" in report.latex()
    assert list(csv.reader(report.csv().splitlines()))[1][1:4] == ["a|b_c, α", "-.5", ".1"]


@pytest.mark.parametrize("text", ["=1+1", "+a", "-a", "@a", "\t=a"])
def test_no_cell_of_a_csv_file_is_a_formula(text):
    report = Report(text, [text, "ODS"], [[text, "-.5"]], [text])
    header, row = csv.reader(report.csv().splitlines())
    assert [header[1], *row] == [f"'{text}"] * 3 + ["-.5", "", f"'{text}"]


def test_only_the_table_reaches_the_standard_output(reproduce, tmp_path):
    printed = run(
        sys.executable, "-m", "mmseg_edge.cli", "reproduce", "ranked-4", *TINY, cwd=tmp_path
    )
    assert printed.startswith("**RankED, Table 4")
