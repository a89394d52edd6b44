"""A table's cells, from the results of its tests."""

import statistics
from collections import defaultdict

from ...benchmark import Result, compare_runs, read_result
from .plan import Trial
from .tables import Row

CRISP = "crisp ODS"


def score_cells(row: Row, trials: list[Trial], columns: list[str]) -> dict[str, str]:
    """Means ± deviations: over the folds if there are any, and otherwise over the seeds."""
    results, cells = _results(row, trials), {}
    for column in columns:
        by_fold = defaultdict(list)
        for trial, result in zip(trials, results, strict=True):
            value = result.as_crisp().ods if column == CRISP else getattr(result, column.lower())
            by_fold[trial.fold].append(value)
        values = by_fold.get(None) or [statistics.fmean(each) for each in by_fold.values()]
        deviation = f"±{statistics.stdev(values):.4f}" if len(values) > 1 else ""
        cells[column] = _short(f"{statistics.fmean(values):.4f}{deviation}")
    return cells


def gain_cells(
    row: Row, baseline: Row, trials: dict[str, list[Trial]], columns: list[str]
) -> dict[str, str]:
    """The row's mean gains over the baseline, ± the half-width of their 95% intervals."""
    both = [_results(each, trials[each.name]) for each in (row, baseline)]
    gains = compare_runs(*both)
    if CRISP in columns:
        crisp = compare_runs(*([result.as_crisp() for result in each] for each in both))
        gains[CRISP.lower()] = crisp["ods"]
    estimates = {column: gains[column.lower()] for column in columns}
    return {
        column: _short(f"{value:+.4f}±{high - value:.4f}")
        for column, (value, _, high) in estimates.items()
    }


def paper_gains(row: Row, baseline: Row) -> list[str]:
    """The differences between the paper's figures, with as many digits as it prints."""
    cells = []
    for pair in zip(row.paper.split(), baseline.paper.split(), strict=True):
        first, second = (each.partition("±")[0] for each in pair)
        digits = len(first.partition(".")[2])
        cells.append("-" if "-" in pair else _short(f"{float(first) - float(second):+.{digits}f}"))
    return cells


def _results(row: Row, trials: list[Trial]) -> list[Result]:
    results = [read_result(trial.test.output) for trial in trials]
    return results if row.certainty is None else [r.at_certainty(row.certainty) for r in results]


def _short(figures: str) -> str:
    return figures.replace("0.", ".")
