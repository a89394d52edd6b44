"""The papers' tables, as each method's `tables.yaml` describes them."""

from dataclasses import dataclass, field, replace
from typing import Any

import yaml

from ...paths import configs_folder


@dataclass(frozen=True)
class Row:
    """One line of a table.

    Attributes:
        name: Its label.
        paper: The paper's figures as printed, one for each column.
        config: What to train and test, as a path below the configs' folder with no suffix.
        trains: The configs of the RGB and the HHA model, if `config` tests both together. Or
            one config, whose weights `config` tests.
        over: The names of the rows that the paper claims a gain over.
        options: Overrides, as for `--cfg-options`.
        tta: Test at several scales.
        certainty: Score against just the labels of this certainty.
    """

    name: str
    paper: str
    config: str = ""
    trains: list[str] = field(default_factory=list)
    over: list[str] = field(default_factory=list)
    options: dict[str, Any] = field(default_factory=dict)
    tta: bool = False
    certainty: float | None = None


@dataclass(frozen=True)
class Table:
    """Rows that are scored on `split`: "test", or "val" after training on train alone."""

    title: str
    columns: list[str]
    rows: list[Row]
    split: str = "test"
    note: str | None = None

    def narrowed(self, words: list[str]) -> "Table":
        """With only the rows that have one of these words in their names."""
        rows = [row for row in self.rows if any(w.lower() in row.name.lower() for w in words)]
        if not rows:
            raise ValueError(f"no row is named like that: {'; '.join(r.name for r in self.rows)}")
        return replace(self, rows=rows)

    def comparisons(self) -> list[tuple[Row, Row]]:
        """Each row with each of its baselines. There must be some."""
        pairs = [(row, other) for row in self.rows for other in self.rows if other.name in row.over]
        if not pairs:
            baselines = dict.fromkeys(name for row in self.rows for name in row.over)
            raise ValueError(
                f"--gains needs the baselines among the --rows too: {'; '.join(baselines)}"
                if baselines
                else "none of these rows claims a gain over another; --gains is for the ablations"
            )
        return pairs


def read_tables() -> dict[str, Table]:
    """All tables, by names such as "ranked-2"."""
    tables = {}
    for path in sorted(configs_folder().glob("*/tables.yaml")):
        method = yaml.safe_load(path.read_bytes())
        for number, table in method["tables"].items():
            table = {"columns": method["columns"], **table}
            table["title"] = f"{method['paper']}, Table {number}: {table['title']}"
            table["rows"] = [Row(**row) for row in table["rows"]]
            tables[f"{path.parent.name}-{number}"] = Table(**table)
    return tables
