import csv
import io
import os
import statistics
import sys

import pytest
import torch
from commands import run
from mmengine.config import Config
from mmengine.runner import Runner

from mmseg_edge.apis.reproduce.pairwise_losses import pairwise_gradient
from mmseg_edge.apis.reproduce.report import Report
from mmseg_edge.apis.reproduce.tables import read_tables
from mmseg_edge.benchmark import read_result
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


@pytest.mark.parametrize("name", TABLES)
def test_every_table_runs_to_its_end(reproduce, shared_runs, name):
    table, rows = TABLES[name], reproduce(name, shared_runs)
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


def test_two_processes_share_the_batch(reproduce, tmp_path, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    (row,) = reproduce("afpn-3", tmp_path, "--rows=HED", "--launcher=pytorch", "--gpus=2")
    assert "2 processes" in row["Notes"]
    assert Config.fromfile(next(tmp_path.glob("*/*/config.py"))).train_dataloader.batch_size == 1


def test_slurm_gets_its_arguments_and_its_failure_stops_the_table(reproduce, tmp_path, monkeypatch):
    (tmp_path / "srun").write_text(
        f'#!/bin/sh\nprintf "%s\\n" "$@" > "{tmp_path}/arguments"\nexit 1'
    )
    (tmp_path / "srun").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    slurm = ["--launcher=slurm", "--gpus=8", "--gpus-per-node=4", "--srun-args=-J 'a b'"]
    assert main(["reproduce", "ranked-4", f"--work-dir={tmp_path}", *slurm]) == 1
    arguments = (tmp_path / "arguments").read_text().splitlines()
    assert {"--ntasks=8", "--gres=gpu:4", "a b", sys.executable, "--resume", "slurm"} <= set(
        arguments
    )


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


def test_only_the_table_reaches_the_standard_output(reproduce, tmp_path):
    printed = run(
        sys.executable, "-m", "mmseg_edge.cli", "reproduce", "ranked-4", *TINY, cwd=tmp_path
    )
    assert printed.startswith("**RankED, Table 4")
