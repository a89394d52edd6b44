"""A whole evaluation: its scores, its settings, and what each image added."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from .protocol import Protocol
from .records import CERTAINTY_LEVELS, LabelSummary, Record
from .scores import Point, Scores, best_point, recall_precision, summarize


@dataclass(frozen=True)
class Result(Scores):
    """The scores, and besides:

    Attributes:
        settings: The protocol. Its `nms` is false if no map was suppressed.
        by_certainty: The scores at each level of certainty, lowest first, if asked for.
        crisp: The scores with neither suppression nor thinning, if asked for.
        average_crispness: The mean crispness of the maps that are not empty, if asked for.
        names: The N images' names.
        counts: (N, 4, T), what `edge_counts` gives for each.
        crisp_counts: The same behind `crisp`, or None.
        certainty_counts: (N, 6, 4, T), the same behind `by_certainty`, or None.
        labels: Each image's `LabelSummary`, or None from a file that has none.
    """

    settings: Protocol = field(repr=False)
    by_certainty: dict[float, Scores] = field(repr=False)
    crisp: Scores | None = field(repr=False)
    average_crispness: float | None = field(repr=False)
    names: tuple[str, ...] = field(repr=False)
    counts: NDArray[np.int64] = field(repr=False, compare=False)
    crisp_counts: NDArray[np.int64] | None = field(default=None, repr=False, compare=False)
    certainty_counts: NDArray[np.int64] | None = field(default=None, repr=False, compare=False)
    labels: dict[str, LabelSummary] | None = field(default=None, repr=False, compare=False)

    @cached_property
    def images(self) -> dict[str, Point]:
        """Each image's own best threshold, with its recall, precision and F."""
        points = (best_point(*recall_precision(each)) for each in self.counts)
        return dict(zip(self.names, points, strict=True))

    def describe(self, thins_labels: bool = False) -> str:
        """What was scored, and by which protocol."""
        images = f"{len(self.names)} image{'s' * (len(self.names) > 1)}"
        if self.labels:
            counts = [each.annotators for each in self.labels.values()]
            span = " to ".join(map(str, sorted({min(counts), max(counts)})))
            images += f", {span} annotator{'s' * (span != '1')} each ({sum(counts)} in all)"
        return f"{images}, {self.settings.describe()}" + thins_labels * ", any thick labels thinned"

    def as_crisp(self) -> "Result":
        """The crisp scores as a result of their own, such as for `compare`."""
        if self.crisp is None or self.crisp_counts is None:
            raise ValueError("the result has no crisp counts; score the maps with --crisp")
        settings = self.settings.for_crisp_scores()
        return replace(self, **vars(self.crisp), settings=settings, counts=self.crisp_counts)

    def at_certainty(self, level: float) -> "Result":
        """The scores at one of `by_certainty`'s levels, as a result of their own."""
        if level not in self.by_certainty or self.certainty_counts is None:
            raise ValueError(f"the result has no counts at certainty {level}; see --by-certainty")
        counts = self.certainty_counts[:, CERTAINTY_LEVELS.index(level)]
        return replace(self, **vars(self.by_certainty[level]), counts=counts)


def check_same_benchmark(first: Result, second: Result) -> None:
    """Refuse results of different images, labels or tolerances."""
    if alone := sorted(set(first.names) ^ set(second.names)):
        raise ValueError(f"the results are of different images: only one has {alone[0]}")
    check_same_settings(first, second, "max_dist")
    places = {name: place for place, name in enumerate(second.names)}
    for own, name in enumerate(first.names):
        other = places[name]
        if first.counts[own, 1, 0] != second.counts[other, 1, 0] or (
            first.labels and second.labels and first.labels[name] != second.labels[name]
        ):
            raise ValueError(f"the results were scored against different labels, as for {name}")


def check_same_settings(first: Result, second: Result, *names: str) -> None:
    """Refuse results that differ in these fields of their protocols."""
    for name in names:
        values = getattr(first.settings, name), getattr(second.settings, name)
        if values[0] != values[1]:
            raise ValueError(f"the results differ in {name}: {values[0]} and {values[1]}")


def pool(records: Sequence[Record], protocol: Protocol) -> Result:
    """Join the records of a dataset's images."""
    scores = summarize(record.counts for record in records)
    by_certainty = [record.by_certainty for record in records if record.by_certainty]
    by_level = zip(*by_certainty, strict=True)
    crisp = [record.crisp for record in records if record.crisp is not None]
    crispness = [record.crispness for record in records if record.crispness is not None]
    return Result(
        **vars(scores),
        settings=protocol.for_map(is_thin=not any(record.suppressed for record in records)),
        by_certainty=dict(zip(CERTAINTY_LEVELS, map(summarize, by_level), strict=False)),
        crisp=summarize(crisp) if crisp else None,
        average_crispness=statistics.fmean(crispness) if crispness else None,
        names=tuple(record.name for record in records),
        counts=np.stack([record.counts for record in records]),
        crisp_counts=np.array(crisp) if crisp else None,
        certainty_counts=np.array(by_certainty) if by_certainty else None,
        labels={record.name: record.labels for record in records},
    )
