"""The factors by which a config's test pipeline resizes its images."""

from collections.abc import Sequence

_KEEP_THE_IMAGE = (
    *("LoadPhoto", "LoadImageFromFile", "LoadImageFromNDArray", "StackHHA"),
    *("LoadEdgeAnnotations", "PackEdgeInputs"),
)


def with_own_scale(model: dict, pipeline: Sequence[dict]) -> dict:
    """A model's config, with the factor of a test pipeline that does nothing else to its images."""
    rest, scales = split_scales(pipeline)
    if other := [step for step in rest if step["type"] not in _KEEP_THE_IMAGE]:
        raise ValueError(f"its test pipeline may resize by a factor, but has {other[0]!r:.80}")
    return with_scale(model, scales[0]) if scales else model


def with_scale(model: dict, scale: float) -> dict:
    """A model's config with this `test_cfg.scale`."""
    return {**model, "test_cfg": {**(model.get("test_cfg") or {}), "scale": scale}}


def split_scales(pipeline: Sequence[dict]) -> tuple[list[dict], list[float]]:
    """A pipeline without its resizing by factors, and the factor of each view that it made.

    >>> split_scales([{"type": "LoadPhoto"}, {"type": "Resize", "scale_factor": 2}])
    ([{'type': 'LoadPhoto'}], [2.0])
    """
    rest: list[dict] = []
    scales: list[float] = []
    for step in pipeline:
        stages = step["transforms"] if step["type"] == "TestTimeAug" else [[step]]
        if not all(len(stage) == 1 or all(map(_factor, stage)) for stage in stages):
            return list(pipeline), []
        for stage in stages:
            if _factor(stage[0]):
                scales = [scale * _factor(each) for scale in scales or [1.0] for each in stage]
            else:
                rest.append(stage[0])
    return rest, scales


def _factor(step: dict) -> float:
    is_plain = step["type"] == "Resize" and set(step) <= {"type", "scale_factor", "keep_ratio"}
    factor = step.get("scale_factor")
    return factor if is_plain and isinstance(factor, int | float) else 0
