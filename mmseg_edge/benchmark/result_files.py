"""Results as JSON."""

import json
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import numpy as np

from ..io import decoding, naming
from ..io.files import normalized
from ..io.writing import check_replaceable, write_whole
from .bootstrap import intervals
from .protocol import Protocol
from .records import LabelSummary
from .results import Result
from .scores import Scores

FORMAT_VERSION = 1
_MORE_COUNTS = ("crisp_counts", "certainty_counts")


def check_result_path(path: str | Path) -> None:
    """Refuse to replace any file but an earlier result."""
    check_replaceable(Path(path), '"max_recall":', "result")


def write_result(path: str | Path, result: Result) -> None:
    """Write a result with its intervals and each image's scores, creating the folder."""
    check_result_path(path)
    images = zip(result.images.items(), result.counts.tolist(), strict=True)
    contents = {
        "format_version": FORMAT_VERSION,
        **{each.name: getattr(result, each.name) for each in fields(Scores)},
        "intervals": {name: [each.low, each.high] for name, each in intervals(result).items()},
        "settings": asdict(result.settings),
        "by_certainty": [{"level": c, **asdict(each)} for c, each in result.by_certainty.items()],
        "crisp": asdict(result.crisp) if result.crisp else None,
        "average_crispness": result.average_crispness,
        "images": [{"name": name, **best._asdict(), "counts": n} for (name, best), n in images],
    }
    if result.labels:
        contents["labels"] = [result.labels[name]._asdict() for name in result.names]
    for name in _MORE_COUNTS:
        if (counts := getattr(result, name)) is not None:
            contents[name] = counts.tolist()
    # A line for each key keeps the scores readable above the long lists.
    lines = ",\n".join(f' "{key}": {json.dumps(value)}' for key, value in contents.items())
    write_whole(Path(path).resolve(), f"{{\n{lines}\n}}\n".encode())


def read_result(path: str | Path) -> Result:
    """Read what `write_result` wrote."""
    with naming(path):
        with decoding():
            contents = json.loads(Path(path).read_bytes())
        if not isinstance(contents, dict) or "format_version" not in contents:
            raise ValueError("is not a result of `mmseg-edge eval --json`")
        if contents["format_version"] != FORMAT_VERSION:
            raise ValueError(f"has format {contents['format_version']}; upgrade mmseg-edge")
        with decoding():
            further: Any = {key: np.array(contents[key]) for key in _MORE_COUNTS if key in contents}
            names = tuple(normalized(image["name"]) for image in contents["images"])
            if "labels" in contents:
                labels = (LabelSummary(**each) for each in contents["labels"])
                further["labels"] = dict(zip(names, labels, strict=True))
            return Result(
                **vars(_scores(contents)),
                settings=Protocol(**contents["settings"]),
                by_certainty={each["level"]: _scores(each) for each in contents["by_certainty"]},
                crisp=_scores(contents["crisp"]) if contents["crisp"] else None,
                average_crispness=contents["average_crispness"],
                names=names,
                counts=np.array([image["counts"] for image in contents["images"]], np.int64),
                **further,
            )


def _scores(contents: dict[str, Any]) -> Scores:
    values = {each.name: contents[each.name] for each in fields(Scores)}
    for curve in "recall", "precision":
        values[curve] = tuple(values[curve])
    return Scores(**values)
