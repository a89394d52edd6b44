"""One table, from its plan to its report."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...benchmark import read_result
from ...engine.work_folders import POINTER
from ...io import listed
from ..timing import device_name
from .figures import CRISP, gain_cells, paper_gains, score_cells
from .launch import Launcher
from .plan import Planner, distinct_jobs
from .report import Report
from .scales import Scale
from .speeds import POSITIVES, SEMI_VECTORISED, frames_per_second, loss_milliseconds
from .tables import Row, Table


class Reproduction:
    """Plans a table's runs at once. `run` then does those that are not done yet.

    Args:
        table: What to reproduce.
        scale: How much of each recipe to run.
        work_dir: Where the runs go.
        launcher: How to start them.
        options: Overrides for all rows, as for `--cfg-options`.
        split: "val" trains on train alone and scores on val. By default, what the paper does.
    """

    def __init__(
        self,
        table: Table,
        scale: Scale,
        work_dir: Path,
        launcher: Launcher,
        options: dict[str, Any],
        split: str | None = None,
    ) -> None:
        self.table, self.scale, self.launcher, self.options = table, scale, launcher, options
        self.split = split or table.split
        planner = Planner(work_dir, scale, self.split, options, launcher.per_run)
        self.inputs = planner.inputs
        self.trials = {row.name: planner.trials(row) for row in table.rows if row.config}
        self.jobs = distinct_jobs(trial for each in self.trials.values() for trial in each)

    def plan(self) -> str:
        """Each row's config, overrides and folders, and how far its runs have come."""
        lines, seen = [self._title()], set()
        for row in self.table.rows:
            options = (f"{key}={value}" for key, value in row.options.items())
            source = f"{row.config}.py" if row.config else "to time"
            lines.append(" ".join([f"{row.name}:", source, *options]))
            for job in distinct_jobs(self.trials.get(row.name, [])):
                is_started = job.output.with_name(POINTER).exists()
                state = "done" if job.is_done else "to resume" if is_started else "to do"
                if job.output not in seen:
                    lines.append(f"  {job.tool:5} {state:9} {job.output.parent}")
                seen.add(job.output)
        return "\n".join(lines)

    def check_data(self) -> None:
        """Refuse to start while any dataset, or any part of one, is missing."""
        if missing := list(self.inputs.missing):
            raise FileNotFoundError(f"data is missing; --rows can leave rows out:{listed(missing)}")

    def run(self) -> None:
        self.check_data()
        self.launcher.run([job for job in self.jobs if not job.is_done])

    def scores(self) -> Report:
        """The table as the paper has it, once it has run, and our crisp ODS."""
        rows = self.table.rows
        ours = [self._cells(row) for row in rows] if self.jobs else self._loss_times()
        lines = [(row.name, own, row.paper.split()) for row, own in zip(rows, ours, strict=True)]
        notes = list(self._notes())
        if self.jobs and self.scale.seeds > 1:
            notes.append(f"Ours are means over {self.scale.seeds} seeds, ± their deviation.")
        if any(trial.fold for each in self.trials.values() for trial in each):
            notes.append("On Multicue, ours are means ± the deviation over our three splits.")
        return self._report(lines, notes)

    def gains(self) -> Report:
        """How far each row is ahead of those that the paper sets it against."""
        lines = [
            (
                f"{row.name}, over {baseline.name}",
                gain_cells(row, baseline, self.trials, self._scored_columns(row)),
                paper_gains(row, baseline),
            )
            for row, baseline in self.table.comparisons()
        ]
        seeds = self.scale.seeds
        covers = f"images and of {seeds} seeds" if seeds > 1 else "images, but not of the seed"
        note = f"Ours are paired gains ± their 95% interval, over the choice of {covers}."
        report = self._report(lines, [*self._notes(), note])
        return replace(report, title=f"Gains in {report.title}", spread="95% margin")

    def _report(self, lines: list[tuple[str, dict, list[str]]], notes: list[str]) -> Report:
        columns = self.table.columns
        ours = [each for each in (*columns, CRISP) if each in lines[0][1]]
        header = ["Row", *(f"Our {each}" for each in ours), *(f"Paper's {c}" for c in columns)]
        rows = [[label, *(own[each] for each in ours), *paper] for label, own, paper in lines]
        return Report(self._title(), header, rows, notes)

    def _scored_columns(self, row: Row) -> list[str]:
        columns = [each for each in self.table.columns if each != "FPS"]
        return [*columns, CRISP] if row.certainty is None else columns

    def _cells(self, row: Row) -> dict[str, str]:
        trials = self.trials[row.name]
        cells = score_cells(row, trials, self._scored_columns(row))
        if "FPS" in self.table.columns:
            cells["FPS"] = f"{frames_per_second(trials[0].test, self.scale.repeats):.1f}"
        return cells

    def _loss_times(self) -> list[dict[str, str]]:
        names = [row.name for row in self.table.rows]
        times = loss_milliseconds(names, self.scale.loss_side, self.scale.repeats)
        return [{"ms": f"{times[name]:.2f}"} for name in names]

    def _departures(self) -> list[str]:
        if not self.jobs:
            side = self.scale.loss_side
            return [] if side == Scale.loss_side else [f"maps of {side} × {side}"]
        departures = [*self.scale.describe()]
        departures += (f"{key}={value}" for key, value in self.options.items())
        if (count := self.launcher.per_run) > 1:
            sizes = {job.config.train_dataloader.batch_size * count for job in self.jobs}
            batches = " or ".join(map(str, sorted(sizes)))
            departures.append(f"batches of {batches}, split over {count} processes")
        if self.split != self.table.split:
            departures.append("trained without val")
        if resized := self.inputs.not_as_published:
            departures.append(f"other numbers of images than published in {', '.join(resized)}")
        return departures

    def _title(self) -> str:
        split = f", scored on {self.split}" if self.jobs else ""
        scale = "reduced scale" if self.scale.crop or self.scale.steps else "changed recipe"
        scale += ", smoke test" if self.scale.images else ""
        departures = "; ".join(self._departures())
        return f"{self.table.title}{split}" + (f" ({scale}): {departures}" if departures else "")

    def _protocols(self) -> Iterator[str]:
        """Each way of scoring, with its rows unless it is that of all."""
        rows = defaultdict(list)
        for name, trials in self.trials.items():
            rows[read_result(trials[0].test.output).describe()].append(name)
        for protocol, names in rows.items():
            subject = "Ours are" if len(rows) == 1 else f"{'; '.join(names)}:"
            yield f"{subject} scored on {protocol}."

    def _notes(self) -> Iterator[str]:
        table, side = self.table, self.scale.loss_side
        if self._departures():
            yield "Not the paper's recipe, as the title says, so not comparable with its figures."
        if not self.jobs:
            yield (
                f"Our times are medians on {device_name()}, forward and backward, at {side} × "
                f"{side} with {POSITIVES:.0%} positives; the paper's are on its GPU. The baselines "
                f"are our own. The semi-vectorised one takes {SEMI_VECTORISED} positives at a time."
            )
            return
        if self.split != table.split:
            yield f"The paper's figures are on {table.split}, and ours on {self.split}."
        yield from self._protocols()
        if any("multicue" in row.config for row in table.rows):
            yield "The paper's Multicue figures follow an unknown protocol, on unpublished splits."
        if "AP" in table.columns:
            yield "Published AP runs higher than that of MATLAB's benchmark, which ours follows."
        if "FPS" in table.columns:
            yield f"Our FPS is on {device_name()}, and the paper's on a 2080 Ti."
        if table.note:
            yield table.note
