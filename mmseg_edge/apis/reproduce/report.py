"""A filled table as Markdown, CSV or LaTeX."""

import csv
import io
import re
from dataclasses import dataclass

_LATEX = str.maketrans(
    {
        **{character: f"\\{character}" for character in "&%$#_{}"},
        **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
        **{"<": "$<$", ">": "$>$", "|": "$|$", "±": r"$\pm$", "≥": r"$\geq$", "×": r"$\times$"},
        **{"α": r"$\alpha$", "ε": r"$\varepsilon$"},
    }
)


@dataclass(frozen=True)
class Report:
    """Rows of a label and figures, each of which is MEAN or MEAN±SPREAD."""

    title: str
    header: list[str]
    rows: list[list[str]]
    notes: list[str]
    spread: str = "deviation"

    def markdown(self) -> str:
        def escaped(text: str) -> str:
            return re.sub(r"([\\`*_|<>&\[\]])", r"\\\1", " ".join(text.split()))

        rule = ["---", *["---:"] * (len(self.header) - 1)]
        header, *rows = ([escaped(cell) for cell in row] for row in (self.header, *self.rows))
        table = [f"| {' | '.join(row)} |" for row in (header, rule, *rows)]
        notes = [f"- {escaped(note)}" for note in self.notes]
        return "\n".join([f"**{escaped(self.title)}**", "", *table, "", *notes, ""])

    def csv(self) -> str:
        """Spreads have their own columns. The title and the notes are on every row."""
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        names = [name for each in self.header[1:] for name in (each, f"{each} {self.spread}")]
        writer.writerow(map(_as_text, ["Table", self.header[0], *names, "Notes"]))
        title, notes = _as_text(self.title), _as_text(" ".join(self.notes))
        for label, *figures in self.rows:
            cells = [part for each in figures for part in _mean_and_spread(each)]
            writer.writerow([title, _as_text(label), *cells, notes])
        return text.getvalue()

    def latex(self) -> str:
        header, *rows = (
            " & ".join(cell.translate(_LATEX) for cell in row) + r" \\"
            for row in (self.header, *self.rows)
        )
        lines = [
            r"\begin{table}",
            r"\centering",
            rf"\caption{{{self.title.translate(_LATEX)}}}",
            rf"\begin{{tabular}}{{l{'r' * (len(self.header) - 1)}}}",
            *[r"\hline", header, r"\hline", *rows, r"\hline"],
            r"\end{tabular}",
            *(rf"\par{{\footnotesize {note.translate(_LATEX)}}}" for note in self.notes),
            r"\end{table}",
        ]
        return "\n".join([*lines, ""])


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _mean_and_spread(figure: str) -> tuple[str, ...]:
    return ("", "") if figure == "-" else figure.partition("±")[::2]
